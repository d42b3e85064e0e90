// A Worker with a small bank for each pupil. POST /NAME with {} to begin, and then with {"item": ..., "answer": ...}.
// It asks for no key, so put your own sign-in before it.
import { DurableObject } from "cloudflare:workers";
import { ItemwiseError } from "itemwise/core";
import { openBank } from "./tables.js";

export class Pupil extends DurableObject {
  bank = openBank(this.ctx.storage.kv.get("bank"));

  async fetch(request) {
    const { item, answer } = await request.json();
    try {
      const reply = this.bank.next({ learner: "me", response: item && { item, answer }, content: true });
      this.ctx.storage.kv.put("bank", JSON.stringify(this.bank.snapshot()));
      return Response.json(reply);
    } catch (error) {
      if (!(error instanceof ItemwiseError)) throw error;
      return new Response(error.message, { status: error.status });
    }
  }
}

export default {
  fetch: (request, env) => env.PUPILS.getByName(new URL(request.url).pathname).fetch(request),
};
