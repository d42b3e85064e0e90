import { child, descendants, htmlText, rawText, visibleText, type Element } from "./markup.ts";
import { acceptedKey, choiceKey, numberKey, patternKey, type Key, type Question } from "./question.ts";

const RESPONSE = /^response_(?:lid|str|num|xy|grp)$/;
const TEST = /^var(?:equal|gte?|lte?|substring)$/;
/** Types that Canvas, Blackboard and Common Cartridge write like a short answer or a choice, and that are neither. */
const UNSUPPORTED = /essay|calculated|file.?upload|short response|ordering|matching|opinion/i;

/** A condition on the response, and the marks that it earns. */
interface Rule {
  tests: Element[];
  credit: number;
}

/** The text of the material in an element. Its own text is HTML, escaped. */
function materialText(element: Element | undefined): string {
  return visibleText(element, (inner) => {
    const { name, attributes } = inner;
    if (name === "render_choice") return "";
    if (name === "matimage") return attributes.get("label") ? `[image: ${attributes.get("label")}]` : "[image]";
    if (name !== "mattext" && name !== "mat_formattedtext") return undefined;
    const isHtml = name === "mat_formattedtext" || attributes.get("texttype")?.includes("html");
    const nested = inner.children.some((node) => typeof node !== "string");
    return `\n${nested ? visibleText(inner) : isHtml ? htmlText(rawText(inner)) : rawText(inner)}\n`;
  });
}

/** The conditions that earn marks. Blackboard sets no score in some, and shows the feedback named "correct". */
function rulesOf(item: Element): Rule[] {
  const rules = descendants(item, /^respcondition$/).map((condition) => {
    const setting = child(condition, "setvar");
    const value = rawText(setting).replace(/^SCORE\.max$/i, "Infinity");
    const praised = descendants(condition, /^displayfeedback$/).some(
      ({ attributes }) => attributes.get("linkrefid") === "correct",
    );
    const credit = setting
      ? Number(value) * (/subtract/i.test(setting.attributes.get("action") ?? "") ? -1 : 1)
      : praised
        ? Infinity
        : 0;
    // What lies under <not> must not be chosen.
    const tests = descendants(child(condition, "conditionvar"), /^not$|^var/).filter(
      (test) => TEST.test(test.name) && rawText(test) !== "",
    );
    return { tests, credit };
  });
  return rules.filter(({ tests, credit }) => credit > 0 && tests.length > 0);
}

function typedKey(rules: Rule[]): Key {
  const best = rules.reduce((most, { credit }) => Math.max(most, credit), 0);
  const full = rules.filter(({ credit }) => credit === best);
  const tests = full.flatMap((rule) => rule.tests);
  if (tests.some(({ name }) => name === "varsubstring")) return patternKey(tests.map(rawText));
  if (tests.every(({ name }) => name === "varequal")) {
    const exact = tests.some(({ attributes }) => /^yes$/i.test(attributes.get("case") ?? ""));
    return { ...acceptedKey(tests.map(rawText)), case_sensitive: exact || undefined };
  }
  return numberKey(
    full.map((rule) => {
      const [least, most, equal] = ["vargt", "varlt", "varequal"].map((kind) =>
        rule.tests.find(({ name }) => name.startsWith(kind)),
      );
      return { text: (least ?? most) ? `${rawText(least)}..${rawText(most)}` : rawText(equal), credit: 1 };
    }),
  );
}

function typeOf(item: Element): string {
  const field = descendants(item, /^qtimetadatafield$/).find((one) =>
    /^(?:question_type|cc_profile)$/.test(rawText(child(one, "fieldlabel"))),
  );
  const type = rawText(child(field, "fieldentry") ?? descendants(item, /^bbmd_questiontype$/)[0]);
  return type
    .replace(/^cc\.|\.v\dp\d$|_question$/g, "")
    .replaceAll("_", " ")
    .toLowerCase();
}

function contentOf(item: Element): Question["content"] {
  const presentation = child(item, "presentation");
  const responses = descendants(presentation, RESPONSE);
  const type = typeOf(item);
  if (UNSUPPORTED.test(type)) return type;
  if (responses.length !== 1) return type || (responses.length === 0 ? "description" : "multi-part");
  const [response] = responses;
  const cardinality = response.attributes.get("rcardinality")?.toLowerCase();
  const stem = materialText(presentation);
  const rules = rulesOf(item);
  if (descendants(response, /^render_fib$/).length > 0)
    return rules.length > 0 ? { stem, ...typedKey(rules) } : "essay";
  if (descendants(response, /^render_choice$/).length === 0 || cardinality === "ordered")
    return type || "graphic or ordering";
  const choices = descendants(response, /^response_label$/).map((label) => {
    const earning = rules.filter(({ tests }) => tests.some((test) => rawText(test) === label.attributes.get("ident")));
    return { text: materialText(label), credit: earning.reduce((most, { credit }) => Math.max(most, credit), 0) };
  });
  return { stem, ...choiceKey(choices, cardinality !== "multiple") };
}

/** Reads the items of a QTI 1.2 <questestinterop>, as Canvas, Blackboard and Common Cartridge write it. */
export function qti1Questions(root: Element): Question[] {
  return descendants(root, /^item$/).map((item) => ({
    line: item.line,
    id: item.attributes.get("ident") || undefined,
    title: item.attributes.get("title") || undefined,
    content: contentOf(item),
  }));
}
