import type { Context } from "./context.ts";

/** Where a message that could not be used lies, and why. It holds nothing of the message. */
export interface DeadLetter {
  topic: string;
  partition: number;
  offset: string;
  cause: string;
}

/** A fault quotes text in the form `FIELD is "…", but …`. */
const QUOTATION = / is ["[{].*, but/s;

export async function sendDeadLetters({ send, names, metrics }: Context, letters: DeadLetter[]): Promise<void> {
  await send(
    letters.map(({ topic, partition, offset, cause }) => ({
      topic: names.deadLetters,
      key: `${topic}/${partition}/${offset}`,
      value: JSON.stringify({
        topic,
        partition,
        offset: Number(offset),
        cause: cause.replace(QUOTATION, " is unreadable:"),
      }),
    })),
  );
  for (const { topic } of letters) metrics.deadLetters.inc({ topic });
}
