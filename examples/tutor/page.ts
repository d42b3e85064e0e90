/** A tutor's page. Its token can ask for an item, answer it and read its own progress, and never sees the key. */
import { Itemwise, ItemwiseError, type BankClient, type NextReply, type NextRequest } from "itemwise/client";

const form = document.querySelector("form")!;
const fieldset = form.querySelector("fieldset")!;
const feedback = document.querySelector("output")!;
const progress = document.querySelector("ul")!;

let learner = "";

async function connect(): Promise<BankClient> {
  const reply = await fetch("/token", { method: "POST" });
  if (!reply.ok) throw new Error(await reply.text());
  const { url, bank, token, learner: id } = (await reply.json()) as Record<string, string>;
  learner = id;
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

async function showProgress(): Promise<void> {
  const { topics } = await bank!.learner(learner);
  progress.replaceChildren(
    ...topics.map(({ topic, p_mastered, state }) =>
      element(
        "li",
        {},
        element("span", {}, topic),
        element("progress", { value: p_mastered, ariaLabel: topic }),
        state,
      ),
    ),
  );
}

function show({ items: [item], response, mastered, reason, next_review_at }: NextReply): void {
  // Only a reply in practice has `mastered`, and only then may a token read its progress.
  if (mastered || reason === "all_mastered") showProgress().catch(console.error);
  // In a test, a token is not told the score.
  const verdict = response?.score === undefined ? "" : response.score === 1 ? "Right!" : "Not quite.";
  const news = mastered?.map((topic) => `You have mastered ${topic}.`) ?? [];
  const review = next_review_at && `Come back on ${new Date(next_review_at).toLocaleDateString()} for a review.`;
  feedback.value = [verdict, ...news, !item && "That is all for now.", review].filter(Boolean).join(" ");
  form.hidden = !item;
  if (!item) return;
  const input = (properties: object): HTMLElement => element("input", { name: "answer", ...properties });
  const choice = item.multiple ? { type: "checkbox" } : { type: "radio", required: true };
  const lines = [item.passage, item.stem ?? item.id, item.multiple && "Choose all that apply."];
  fieldset.replaceChildren(
    element("legend", {}, lines.filter(Boolean).join("\n\n")),
    ...(item.options?.map(({ key, text }) => element("label", {}, input({ ...choice, value: key }), text)) ?? [
      input({ ariaLabel: "Your answer", autocomplete: "off", required: true }),
    ]),
  );
  fieldset.querySelector("input")!.focus();
  // One id for each item shown, so that an answer that is sent again after an error counts once.
  const [id, shownAt] = [crypto.randomUUID(), performance.now()];
  form.onsubmit = (event) => {
    event.preventDefault();
    const answer = (new FormData(form).getAll("answer") as string[]).join(",");
    if (answer !== "") step({ id, item: item.id, answer, time_ms: Math.round(performance.now() - shownAt) });
  };
}

let waiting = false;

/** One call at a time, so that a double click sends one answer. */
function step(response?: NextRequest["response"]): void {
  if (waiting) return;
  waiting = true;
  next(response)
    .then(show, async (error: Error) => {
      // An answer that is refused, as when its item has lost its key meanwhile, would be refused again.
      if (!(response && error instanceof ItemwiseError && [403, 409, 422].includes(error.status))) throw error;
      show(await next(undefined));
      feedback.value = `That answer could not be marked. ${feedback.value}`;
    })
    .catch((error: Error) => (feedback.value = explain(error)))
    .finally(() => (waiting = false));
}

/** A browser does not tell a page whether a call failed for the network or for CORS. */
function explain(error: Error): string {
  if (!(error instanceof ItemwiseError && error.status === 0)) return error.message;
  return `${error.message} If it is running, add ${location.origin} to the bank's cors_origins.`;
}

step();
