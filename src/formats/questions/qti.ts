import { child, childrenNamed, descendants, rawText, visibleText, type Element } from "./markup.ts";
import { acceptedKey, numberKey, patternKey, type Key, type Question } from "./question.ts";

const GAP = "_____";

/** The values that earn marks: those declared right, and for a single answer any other that is mapped to as many. */
function rightValues(declaration: Element | undefined, several: boolean): string[] {
  const declared = childrenNamed(child(declaration, "correctresponse"), "value").map(rawText);
  const mapped = childrenNamed(child(declaration, "mapping"), "mapentry").map(({ attributes }) => ({
    value: attributes.get("mapkey") ?? "",
    marks: Number(attributes.get("mappedvalue")),
  }));
  if (several && declared.length > 0) return declared;
  const best = mapped.reduce((most, { marks }) => Math.max(most, marks), 0);
  const earning = mapped.filter(({ marks }) => marks > 0 && (several || marks === best));
  return [...new Set([...declared, ...earning.map(({ value }) => value)])];
}

/** The right texts, with the exact case or the tolerance that the item asks for. */
function typedKey(item: Element, right: string[]): Key {
  const [loose, ...others] = descendants(
    child(item, "responseprocessing"),
    /^(?:equal|equalrounded|patternmatch)$/,
  ).filter(({ name, attributes }) => name !== "equal" || (attributes.get("tolerancemode") ?? "exact") !== "exact");
  if (!loose) {
    const exact = descendants(item, /^(?:mapentry|stringmatch)$/).some(
      ({ attributes }) => attributes.get("casesensitive") === "true",
    );
    return { ...acceptedKey(right), case_sensitive: exact || undefined };
  }
  const [below, above = below] = (loose.attributes.get("tolerance") ?? "none").trim().split(/\s+/).map(Number);
  if (others.length > 0 || below !== above) return patternKey(right);
  // A relative tolerance is a percentage.
  const reach = (value: string): number =>
    loose.attributes.get("tolerancemode") === "relative" ? (below * Number(value)) / 100 : below;
  return numberKey(right.map((value) => ({ text: `${value}:${reach(value)}`, credit: 1 })));
}

function keyOf(item: Element, interaction: Element): Key {
  const declarations = childrenNamed(item, "responsedeclaration");
  const name = interaction.attributes.get("responseidentifier");
  const declaration = declarations.find(({ attributes }) => attributes.get("identifier") === name);
  const several = declaration?.attributes.get("cardinality") === "multiple";
  const right = rightValues(declaration, several);
  if (interaction.name === "textentryinteraction") return typedKey(item, right);
  const options = descendants(interaction, /^(?:simple|inline)choice$/).map((choice) => ({
    key: choice.attributes.get("identifier") ?? "",
    text: visibleText(choice),
  }));
  const keys = options.map(({ key }) => key).filter((key) => right.includes(key));
  return { options, ...(several ? { answer: keys.join(",") || undefined } : acceptedKey(keys)) };
}

function contentOf(item: Element): Question["content"] {
  const body = child(item, "itembody");
  const interactions = descendants(body, /interaction$/);
  if (interactions.length !== 1) return interactions.length === 0 ? "description" : "multi-part";
  if (child(item, "templatedeclaration")) return "templated";
  const [interaction] = interactions;
  const type = interaction.name.replace(/interaction$/, "");
  if (!["choice", "inlinechoice", "textentry"].includes(type)) return type;
  const inPlace = type === "choice" ? `\n${visibleText(child(interaction, "prompt"))}\n` : GAP;
  return {
    stem: visibleText(body, (element) => (element === interaction ? inPlace : undefined)),
    ...keyOf(item, interaction),
  };
}

/** Reads a QTI 2.x or 3 assessment item. */
export function qtiQuestion(item: Element): Question {
  return { line: item.line, id: item.attributes.get("identifier"), content: contentOf(item) };
}
