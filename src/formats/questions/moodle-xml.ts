import { child, childrenNamed, htmlText, rawText, type Element } from "./markup.ts";
import { choiceKey, numberKey, shortAnswerKey, topicsOf, trueFalseKey } from "./question.ts";
import type { Key, Question, Weighted } from "./question.ts";

const textIn = (element: Element | undefined): string => rawText(child(element, "text"));

function shownText(element: Element | undefined): string {
  const plain = ["plain_text", "markdown"].includes(element?.attributes.get("format") ?? "");
  return plain ? textIn(element) : htmlText(textIn(element));
}

function withTolerance(answer: Element): string {
  return `${textIn(answer)}:${rawText(child(answer, "tolerance")) || 0}`;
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
      return shortAnswerKey(answers(textIn));
    case "numerical":
      return numberKey(answers(withTolerance));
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
