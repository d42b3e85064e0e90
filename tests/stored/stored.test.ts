import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unzipSync } from "fflate";
import { expect, onTestFinished, test } from "vitest";
import { packagePath } from "../../src/cli/package-path.ts";
import { itemwise } from "../support/cli.ts";
import { Server, settled } from "../support/server.ts";
import { BANKS, contentsOf } from "./contents.ts";

const folder = packagePath("tests/fixtures/stored");

/** A later model may read the same evidence a little differently, but counts and text must be exact. */
function nearly(json: string) {
  return JSON.parse(json, (_, value) =>
    typeof value === "number" && !Number.isInteger(value)
      ? expect.closeTo(value, 1 - Math.max(0, Math.log10(Math.abs(value))))
      : value,
  );
}

test.each(readdirSync(folder))("the data folder and the backups in %s open whole, and go on working", async (name) => {
  const server = new Server();
  onTestFinished(() => server.remove());
  for (const [file, bytes] of Object.entries(unzipSync(readFileSync(join(folder, name))))) {
    mkdirSync(dirname(join(server.data, file)), { recursive: true });
    writeFileSync(join(server.data, file), bytes);
  }
  const expected = nearly(readFileSync(join(server.data, "expected.json"), "utf8"));
  const client = (await server.start()).client();
  expect(await server.client(expected.key).banks()).toEqual(["exam"]);
  expect(await client.bank("practice").webhooks.list()).toMatchObject([{ id: expected.webhook }]);

  for (const origin of ["the folder", "backups"]) {
    for (const bank of BANKS) {
      if (origin === "backups") {
        await client.bank(bank).delete();
        expect((await itemwise(["restore", join(server.data, `${bank}.gz`)], { env: server.env })).code).toBe(0);
      }
      expect(await contentsOf(client.bank(bank)), `${bank} from ${origin}`).toMatchObject(expected.banks[bank]);
    }
    const practice = client.bank("practice");
    expect(await practice.respond(expected.sent)).toEqual({
      accepted: 0,
      duplicates: expected.sent.length,
      rejected: [],
    });
    await practice.next({ learner: "keen", response: { item: "traced", answer: "42" } });
    expect((await settled(practice)).responses).toBe(expected.sent.length + 1);
    const open = expected.banks.exam.sessions.find(({ session }: { session: string }) => session === "open");
    expect((await client.bank("exam").next({ learner: "ben" })).items[0].id).toBe(open.items.at(-1).id);
  }
});
