import { child, childrenNamed, htmlText, rawText, type Element } from "./markup.ts";
import { choiceKey, numberKey, shortAnswerKey, topicsOf, trueFalseKey } from "./question.ts";
import type { Key, Question, Unit, Weighted } from "./question.ts";

const textIn = (element: Element | undefined): string => rawText(child(element, "text"));

function shownText(element: Element | undefined): string {
  const plain = ["plain_text", "markdown"].includes(element?.attributes.get("format") ?? "");
  return plain ? textIn(element) : htmlText(textIn(element));
}

function withTolerance(answer: Element): string {
  return `${textIn(answer)}:${rawText(child(answer, "tolerance")) || 0}`;
}

const isSet = (question: Element, name: string): boolean => /^(?:[1-9]|true)$/i.test(rawText(child(question, name)));

/** The units that an answer may have. It may have none unless the question grades them. */
function unitsOf(question: Element): Unit[] {
  const units = childrenNamed(child(question, "units"), "unit").map((unit): Unit => {
    const name = rawText(child(unit, "unit_name"));
    return {
      write: (number) => (isSet(question, "unitsleft") ? name + number : `${number} ${name}`),
      multiplier: Number(rawText(child(unit, "multiplier")) || 1),
    };
  });
  return units.length > 0 && isSet(question, "unitgradingtype") ? units : [{ write: String, multiplier: 1 }, ...units];
}

function keyOf(question: Element, type: string): Key | undefined {
  const answers = (text: (answer: Element) => string): Weighted[] =>
    childrenNamed(question, "answer").map((answer) => ({
      text: text(answer),
      credit: Number(answer.attributes.get("fraction") ?? 0) / 100,
    }));
  switch (type) {
    case "multichoice":
      return choiceKey(answers(shownText), !/^(?:false|0)$/i.test(rawText(child(question, "single"))));
    case "truefalse":
      return trueFalseKey(answers(textIn).some(({ text, credit }) => credit > 0 && /^true$/i.test(text)));
    case "shortanswer":
      return { ...shortAnswerKey(answers(textIn)), case_sensitive: isSet(question, "usecase") || undefined };
    case "numerical":
      return numberKey(answers(withTolerance), unitsOf(question));
    default:
      return undefined;
  }
}

/** Reads the questions of a Moodle XML <quiz>. */
export function moodleQuestions(quiz: Element): Question[] {
  let category: string[] = [];
  return childrenNamed(quiz, "question").flatMap((question) => {
    const type = question.attributes.get("type") ?? "untyped";
    if (type === "category") {
      category = topicsOf(textIn(child(question, "category")));
      return [];
    }
    const key = keyOf(question, type);
    const topics = [...new Set([...category, ...childrenNamed(child(question, "tags"), "tag").map(textIn)])];
    return {
      line: question.line,
      id: rawText(child(question, "idnumber")) || undefined,
      title: textIn(child(question, "name")) || undefined,
      content: key ? { stem: shownText(child(question, "questiontext")), ...key, topics } : type,
    };
  });
}
