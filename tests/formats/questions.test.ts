import { describe, expect, test } from "vitest";
import { htmlText } from "../../src/formats/questions/markup.ts";
import { lettered } from "../../src/formats/questions/naming.ts";
import { lines, read, zip } from "./reading.ts";

describe("GIFT", () => {
  test("choice, true-false, short-answer, gap and number questions become items", async () => {
    const { items, summary } = await read(
      lines(
        "$CATEGORY: $course$/top/Sums",
        "",
        "// [id:s-1] [tag:year 2]",
        "::Set\\: one::Is \\{1\\} \\= 1?{",
        "  ~yes#Not so.",
        "  =no \\~ never#Right.",
        "  ####Sets are not numbers.",
        "}",
        "",
        "$CATEGORY: $course$/top",
        "::tf::[html]<p>2<sup>3</sup> &gt; 7</p>{T}",
        "",
        "::gap::If a<b, b is {=larger =%100%greater =%50%big} than a.",
        "",
        "::two::Even?{~%50%2 ~%-100%3 ~%50%4}",
        "",
        "::exact::6 x 7?{#42}",
        "",
        "::near::Pi?{#3.14:0.01}",
        "",
        "::pairs::Match.{=a -> 1 =b -> 2}",
        "",
        "Discuss.{}",
      ).replaceAll("\n", "\r\n"),
    );
    expect(items).toEqual([
      {
        id: "s-1",
        stem: "Is {1} = 1?",
        options: lettered(["yes", "no ~ never"]),
        answer: "B",
        topics: ["Sums", "year 2"],
      },
      { id: "tf", stem: "2^3 > 7", options: lettered(["True", "False"]), answer: "A" },
      { id: "gap", stem: "If a<b, b is _____ than a.", answer: "larger", also_accept: ["greater"] },
      { id: "two", stem: "Even?", options: lettered(["2", "3", "4"]), answer: "A,C" },
      { id: "exact", stem: "6 x 7?", answer: "42" },
      { id: "near", stem: "Pi?", answer: "3.14", tolerance: 0.01, metadata: { accepts: ["3.14:0.01"] } },
    ]);
    expect(summary.skipped).toEqual([
      { reason: "matching questions are not supported", count: 1, examples: ['"pairs" at line 21'] },
      { reason: "essay questions are not supported", count: 1, examples: ["line 23"] },
    ]);
  });

  test("two questions with one text are two items", async () => {
    expect((await read("How many? {#1}\n\nHow many? {#2}")).items).toMatchObject([{ answer: "1" }, { answer: "2" }]);
  });

  test("questions that share a name keep their ids in any order", async () => {
    const ids = async (text: string) => (await read(text)).items.map(({ id }) => id);
    const forward = await ids("::Q::One?{T}\n\n::Q::Two?{F}");
    expect(new Set(forward).size).toBe(2);
    expect(await ids("::Q::Two?{F}\n\n::Q::One?{T}")).toEqual(forward.toReversed());
  });

  test.each(["::a::One?{T}\n\n::b::Two?{=x ~y", "::a::One?{T}\n\n::b::Two?{T}\n::c::Three?{F}"])(
    "broken braces are named with their line: %#",
    (text) => expect(read(text)).rejects.toThrow(/line 3: a question needs one pair of braces/),
  );
});

describe("Aiken", () => {
  test("text stays text, and a question may begin like an option", async () => {
    const { items } = await read(
      lines(
        "A. Lincoln wrote <b>what</b>?",
        "A) A speech",
        "B) A very",
        "long book",
        "ANSWER: A",
        "Which?",
        "a. x",
        "b. y",
        "Answer: b",
      ),
    );
    expect(items).toMatchObject([
      { stem: "A. Lincoln wrote <b>what</b>?", options: lettered(["A speech", "A very long book"]), answer: "A" },
      { stem: "Which?", options: lettered(["x", "y"]), answer: "B" },
    ]);
  });

  test.each([
    ["One?\nA) x\nB) y\n\nTwo?\nA) x\nB) y\nANSWER: A", /line 1: the question has no ANSWER line/],
    ["One?\nA) x\nB) y\nANSWER: C", /line 4: ANSWER must be one letter, from A to B/],
    ["One?\nA) x\nC) y\nANSWER: A", /line 3: option B should come next/],
  ])("a fault is named with its line: %#", (text, message) => expect(read(text)).rejects.toThrow(message));
});

describe("Moodle XML", () => {
  const question = (type: string, name: string, rest: string) =>
    `<question type="${type}"><name><text>${name}</text></name>
      <questiontext format="html"><text><![CDATA[<p>Is 1 &lt; 2?</p>]]></text></questiontext>${rest}</question>`;
  const answer = (fraction: number, text: string, rest = "") =>
    `<answer fraction="${fraction}"><text>${text}</text>${rest}</answer>`;
  const quiz = lines(
    '<?xml version="1.0"?><quiz>',
    '<question type="category"><category><text>$course$/top/Order</text></category></question>',
    question(
      "multichoice",
      "a",
      `<idnumber>007</idnumber><single>true</single>${answer(50, "&lt;b&gt;no&lt;/b&gt;")}${answer(100, "yes")}`,
    ),
    question("truefalse", "b", `${answer(0, "true")}${answer(100, "false")}<tags><tag><text>logic</text></tag></tags>`),
    question("shortanswer", "c", answer(100, "yes") + answer(100, "1e3") + answer(0, "*")),
    question("numerical", "d", answer(100, "1.0", "<tolerance>0</tolerance>")),
    question("ddwtos", "e", ""),
    "</quiz>",
  );

  test("four types become items, and the others are listed", async () => {
    const { items, summary } = await read(quiz);
    const shared = { stem: "Is 1 < 2?", topics: ["Order"] };
    expect(items).toEqual([
      { ...shared, id: "007", options: lettered(["no", "yes"]), answer: "B" },
      { ...shared, id: "b", options: lettered(["True", "False"]), answer: "B", topics: ["Order", "logic"] },
      { ...shared, id: "c", answer: "yes", also_accept: ["1e3"] },
      { ...shared, id: "d", answer: "1.0" },
    ]);
    expect(summary.skipped).toEqual([
      { reason: "ddwtos questions are not supported", count: 1, examples: ['"e" at line 11'] },
    ]);
  });

  test("exact case and units are kept", async () => {
    const unit = (name: string, multiplier: number) =>
      `<unit><multiplier>${multiplier}</multiplier><unit_name>${name}</unit_name></unit>`;
    const units = `<units>${unit("kg", 1)}${unit("g", 1000)}</units>`;
    const { items } = await read(
      `<quiz>${question("shortanswer", "a", `<usecase>1</usecase>${answer(100, "mW")}`)}
      ${question("numerical", "b", answer(100, "1.1") + units)}
      ${question("numerical", "c", answer(100, "1.1", "<tolerance>0.1</tolerance>") + units)}</quiz>`,
    );
    expect(items).toMatchObject([
      { case_sensitive: true },
      { answer: "1.1", also_accept: ["1.1 kg", "1100 g"] },
      { id: "c" },
    ]);
    expect(items[2].answer).toBeUndefined();
  });

  test("a file that is cut short is refused", () =>
    expect(read(quiz.slice(0, 600))).rejects.toThrow(/not well-formed XML/));
});

describe("QTI", () => {
  const qti2 = (id: string, declared: string, body: string) =>
    `<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="${id}">
      <responseDeclaration identifier="R" cardinality="single">${declared}</responseDeclaration>
      <itemBody>${body}</itemBody></assessmentItem>`;
  const hyphenated = (name: string) => name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
  const qti3 = (xml: string) =>
    xml
      .replace(/(<\/?)([a-z]+[A-Z]\w+|value|prompt|mapping)/g, (_, open, name) => `${open}qti-${hyphenated(name)}`)
      .replace(/ \w+=/g, hyphenated);
  const choice = qti2(
    "c1",
    "<correctResponse><value>n</value></correctResponse>",
    `<p>See <img src="a.png" alt="a cat"/></p><choiceInteraction responseIdentifier="R"><prompt>A dog?</prompt>
      <simpleChoice identifier="y">Yes<feedbackInline>Look again.</feedbackInline></simpleChoice>
      <simpleChoice identifier="n">No</simpleChoice></choiceInteraction>`,
  );
  const entry = qti2(
    "t1",
    `<correctResponse><value>grey</value></correctResponse>
      <mapping><mapEntry mapKey="gray" mappedValue="1"/><mapEntry mapKey="dark" mappedValue="0.5"/></mapping>`,
    '<p>Black and white make <textEntryInteraction responseIdentifier="R"/>.</p>',
  );
  const items = [
    {
      id: "c1",
      stem: "See [image: a cat]\nA dog?",
      options: [
        { key: "y", text: "Yes" },
        { key: "n", text: "No" },
      ],
      answer: "n",
    },
    { id: "t1", stem: "Black and white make _____.", answer: "grey", also_accept: ["gray"] },
  ];

  test.each([...[choice, entry].entries()])("versions 2 and 3 give the same item: %#", async (index, xml) => {
    expect((await read(xml)).items).toEqual([items[index]]);
    expect((await read(qti3(xml))).items).toEqual([items[index]]);
  });

  test("a package gives its items, and lists those of other types", async () => {
    const order = qti2("o1", "", '<orderInteraction responseIdentifier="R"/>');
    const file = await read(
      zip({ "imsmanifest.xml": "<manifest/>", "a/c.xml": choice, "a/t.xml": entry, "o.xml": order }),
    );
    expect(file).toMatchObject({
      items,
      skipped: { "order questions are not supported": 1 },
      summary: { format: "QTI" },
    });
  });
});

test("HTML keeps its meaning as text", () => {
  expect(htmlText("<math><mfrac><mn>1</mn> <mrow>x+1</mrow></mfrac></math> H<sub>2</sub>O<script>x</script>")).toBe(
    "1/(x+1) H_2O",
  );
  expect(htmlText("<p>Run</p><pre>if x:\n  y</pre>")).toBe("Run\nif x:\n  y");
});
