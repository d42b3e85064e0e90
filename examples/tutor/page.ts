/** A tutor's page. Its token can ask for an item and answer it, and never sees the key. */
import { Itemwise, ItemwiseError, type BankClient, type NextReply, type NextRequest } from "itemwise/client";

const form = document.querySelector("form")!;
const fieldset = form.querySelector("fieldset")!;
const feedback = document.querySelector("output")!;

async function connect(): Promise<BankClient> {
  const reply = await fetch("/token", { method: "POST" });
  if (!reply.ok) throw new Error(await reply.text());
  const { url, bank, token } = (await reply.json()) as Record<string, string>;
  return new Itemwise({ url, key: token }).bank(bank);
}

let bank: BankClient | undefined;

/** Sends an answer and gets the next item in one call. A token that has expired is replaced. */
async function next(response: NextRequest["response"]): Promise<NextReply> {
  try {
    return await (bank ??= await connect()).next({ response });
  } catch (error) {
    if (!(error instanceof ItemwiseError && error.status === 401)) throw error;
    return (bank = await connect()).next({ response });
  }
}

/** Items' text goes in as text nodes, never as HTML. */
function element(tag: string, properties: object, ...children: (Node | string)[]): HTMLElement {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function show({ items: [item], response }: NextReply): void {
  const verdict = response?.score === undefined ? "" : response.score === 1 ? "Right!" : "Not quite.";
  feedback.value = item ? verdict : `${verdict} That is all for now.`;
  form.hidden = !item;
  if (!item) return;
  const input = (properties: object): HTMLElement =>
    element("input", { name: "answer", required: true, ...properties });
  fieldset.replaceChildren(
    element("legend", {}, [item.passage, item.stem ?? item.id].filter(Boolean).join("\n\n")),
    ...(item.options?.map(({ key, text }) => element("label", {}, input({ type: "radio", value: key }), text)) ?? [
      input({ ariaLabel: "Your answer", autocomplete: "off" }),
    ]),
  );
  fieldset.querySelector("input")!.focus();
  // One id for each item shown, so that pressing the button twice counts once.
  const [id, shownAt] = [crypto.randomUUID(), performance.now()];
  form.onsubmit = (event) => {
    event.preventDefault();
    const answer = new FormData(form).get("answer") as string;
    step({ id, item: item.id, answer, time_ms: Math.round(performance.now() - shownAt) });
  };
}

function step(response?: NextRequest["response"]): void {
  next(response).then(show, (error: Error) => (feedback.value = error.message));
}

step();
