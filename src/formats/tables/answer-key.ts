import { quoted, RecordFault } from "../files/reading.ts";
import type { Option } from "../questions/naming.ts";

type Lookup = (options: Option[], answer: string) => Option | undefined;

const bare = (answer: string): string =>
  answer
    .replace(/^(?:option|choice)[ _]?|^\(|[).]$/gi, "")
    .trim()
    .toUpperCase();

const byKey: Lookup = (options, answer) => options.find(({ key }) => bare(String(key)) === bare(answer));
const byText: Lookup = (options, answer) =>
  options.find(({ text }) => text === answer) ??
  options.find(({ text }) => String(text).toLowerCase() === answer.toLowerCase());
const byLetter: Lookup = (options, answer) =>
  bare(answer).length === 1 ? options[bare(answer).charCodeAt(0) - 65] : undefined;
const byPlace: Lookup = (options, answer) => options[Number(bare(answer)) - 1];
const byIndex: Lookup = (options, answer) => options[Number(answer)];

/**
 * Turns an author's answers into keys. "2" may be an option's key, text or place, so the reading that fits every one of
 * the sheet's first answers is tried first.
 */
export function answerKeyReader(
  sample: { options: Option[]; answer?: string }[],
  fromJson: boolean,
): (options: Option[], answer: string) => string {
  const keyed = sample.filter(({ options, answer }) => options.length > 0 && answer);
  const fits = (lookup: Lookup): boolean => keyed.every(({ options, answer }) => lookup(options, answer!));
  const usual = [byKey, byText, byLetter, byPlace, byIndex].find(fits) ?? byKey;
  // Programs count from 0 and people from 1.
  if (fromJson && usual === byPlace && fits(byIndex))
    throw new RecordFault("the answers may count the options from 0 or from 1. Give each option's letter or text.");

  return (options, answer) => {
    const option = usual(options, answer) ?? byKey(options, answer) ?? byText(options, answer);
    const several = option ? [option] : answer.split(/[,;|]/).map((part) => byKey(options, part.trim()));
    if (!several.includes(undefined))
      return options
        .filter((each) => several.includes(each))
        .map(({ key }) => key)
        .join(",");
    const keys = options.map(({ key }) => key).join(", ");
    throw new RecordFault(`answer is ${quoted(answer)}, which is none of the options (${keys}).`);
  };
}
