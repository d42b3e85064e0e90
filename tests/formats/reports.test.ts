import { describe, expect, test } from "vitest";
import { brief, lines, read } from "./reading.ts";

describe("a product's report gives each question's own outcome", () => {
  const expected = ["al 1", "al 0.5", "di 0", "di 1"];
  test.each(
    Object.entries({
      "Google Forms": lines(
        "Timestamp,Username,Total score,Class,Class [Score],Is ice cold?,Is ice cold? [Score],Is ice cold? [Feedback],Why?,Why? [Score]",
        "2025/01/20 8:00:00 AM EST,al,2.00 / 3,7b,-- / 0,False,1.00 / 1,,3,1.00 / 2",
        "2025/01/20 8:05:00 AM EST,di,2.00 / 3,7b,-- / 0,True,0.00 / 1,,4,2.00 / 2",
      ),
      "Microsoft Forms": lines(
        "ID,Start time,Completion time,Email,Name,Total points,Is ice cold?,Points - Is ice cold?,Feedback - Is ice cold?,Why?,Points - Why?",
        "1,1/20/25 8:00:00,1/20/25 8:01:00,al,Al A,2,Yes,1,,x,1",
        "2,1/20/25 8:00:00,1/20/25 8:02:00,di,Di D,2,No,0,,y,2",
      ),
      Gradescope: lines(
        "Name,SID,Email,Total Score,Max Points,Status,Submission ID,Submission Time,View Count,1: Ice (1.0 pts),2: Why (2.0 pts)",
        "Al A,5,al,2.0,3.0,Graded,71,2025-01-20 08:00:00 -0600,1,1.0,1.0",
        "Di D,6,di,2.0,3.0,Graded,72,2025-01-20 08:01:00 -0600,0,0.0,2.0",
        "Ed E,7,ed,,3.0,Missing",
      ),
      "Canvas New Quizzes": lines(
        "Name,ID,Submitted,Attempt,ItemID,ItemType,Is ice cold?,EarnedPoints,Status,ItemID,ItemType,Why?,EarnedPoints,Status,PointsPossible",
        "Al,al,2025-01-20 08:00:00 UTC,1,8,true-false,true,1.0,Graded,9,essay,x,1.0,Graded,3.0",
        "Di,di,2025-01-20 08:01:00 UTC,1,8,true-false,false,0.0,Graded,9,essay,y,2.0,Graded,3.0",
      ),
      ZipGrade: lines(
        "QuizName,FirstName,LastName,StudentID,Earned Points,QuizCreated,Key Version,Stu1,PriKey1,Points1,Mark1,Stu2,PriKey2,Points2,Mark2",
        "Ice,Al,A,al,2,1/2/2025 0:00,A,C,C,1,C,A,AB,1,P",
        "Ice,Di,D,di,2,1/2/2025 0:00,A,B,C,0,X,AB,AB,2,C",
      ),
      "Blackboard, by question": lines(
        "Username,Last Name,First Name,Question ID,Question,Answer,Possible Points,Auto Score,Manual Score",
        "al,A,Al,Question ID 1,<p>Is ice cold?</p>,Yes,1,1,",
        "al,A,Al,Question ID 2,Why?,x,2,0,1",
        "di,D,Di,Question ID 1,<p>Is ice cold?</p>,<Unanswered>,1,0,",
        "di,D,Di,Question ID 2,Why?,y,2,,2",
      ),
      "Blackboard, by user": lines(
        "Username,Question ID 1,Question 1,Answer 1,Possible Points 1,Auto Score 1,Manual Score 1,Question ID 2,Question 2,Answer 2,Possible Points 2,Auto Score 2,Manual Score 2",
        "al,Question ID 1,Is ice cold?,Yes,1,1,,Question ID 2,Why?,x,2,1,",
        "di,Question ID 1,Is ice cold?,No,1,0,,Question ID 2,Why?,y,2,2,",
      ),
      Brightspace: lines(
        "Org Defined ID,Username,Attempt #,Attempt Start,Attempt End,Q #,Q Text,Answer,Answer Match,Score,Out Of",
        ...[
          ["al", 1, 1],
          ["di", 0, 2],
        ].flatMap(([name, first, second]) => [
          `,${name},1,2025-01-20 8:00,2025-01-20 8:10,1,Is ice cold?,Yes,Checked,${first},1`,
          `,${name},1,2025-01-20 8:00,2025-01-20 8:10,1,Is ice cold?,No,UnChecked,${first},1`,
          `,${name},1,2025-01-20 8:00,2025-01-20 8:10,2,Why?,,x,${second},2`,
        ]),
      ),
      "Moodle's JSON": JSON.stringify([
        [
          { lastname: "A", emailaddress: "al", state: "Finished", grade300: "2.00", q1100: "1.00", q2200: "1.00" },
          { lastname: "D", emailaddress: "di", state: "Finished", grade300: "2.00", q1100: "-", q2200: "2.00" },
        ],
      ]),
      "answers beside their marks": lines(
        "id,q1_answer,q1_score,q2_answer,q2_score",
        "al,False,1,x,1",
        "di,True,0,y,2",
      ),
      "a teacher's headings": lines("Pupil,Ice,Why (2 marks),Total (3 marks)", "al,1,1,2", "di,0,2,2"),
      "py-irt": lines(
        '{"subject_id":"al","responses":{"x":1,"y":0.5}}',
        '{"subject_id":"di","responses":{"x":0,"y":1}}',
      ),
    }),
  )("%s", async (_, file) => {
    expect((await brief(file)).map((text) => text.replace(/ .* /, " "))).toEqual(expected);
    expect(new Set((await read(file)).responses.map(({ item }) => item)).size).toBe(2);
  });
});

test.each([
  ["Nachname,Vorname,E-Mail-Adresse,Status,Begonnen,Beendet", "F", (day: number) => `${day}. Mai 2024  09:10`],
  ["Nom,Prénom,Adresse de courriel,État,Commencé,Terminé", "Q.", (day: number) => `jeudi ${day} mai 2024 09:10`],
  ["Apellido(s),Nombre,Correo,Estado,Comenzado,Finalizado", "P.", (day: number) => `${day} de mayo de 2024  09:10`],
  ["Фамилия,Имя,Почта,Состояние,Начат,Завершен", "В.", (day: number) => `${day} мая 2024  09:10`],
])("a Moodle report in another language has its learners, dates and omissions: %s", async (names, letter, date) => {
  const { responses } = await read(
    lines(
      `${names},"${letter} 1 /2,00"`,
      `A,Al,al@x.example,ok,${date(9)},${date(9)},"2,00"`,
      `A,Al,al@x.example,ok,${date(2)},${date(2)},-`,
      `D,Di,di@x.example,open,${date(3)},-,-`,
      `Mittel,,,,,,"1,00"`,
    ),
  );
  expect(responses).toMatchObject([
    { learner: "al@x.example", omitted: true, at: "2024-05-02T09:10:00.000Z" },
    { learner: "al@x.example", marks: 2, at: "2024-05-09T09:10:00.000Z" },
  ]);
});

test("Moodle's responses are graded by the right answers, and refused without them", async () => {
  const header = "Email address,State,Response 1,Right answer 1,Response 2,Right answer 2";
  const file = lines(header, "al,Finished,False,False,b; a,a; b", "di,Finished,True,False,-,a; b");
  expect(await brief(file)).toEqual(["al Q. 1 1", "al Q. 2 1", "di Q. 1 0", "di Q. 2 0"]);
  await expect(read("Email address,State,Response 1,Response 2\nal,Finished,True,False")).rejects.toThrow(
    /does not say which responses are right/,
  );
});

test("each anonymous row is a learner, and stays the same one in a later export", async () => {
  const row = (time: string) => `1,1/20/25 ${time},anonymous,,Yes,1`;
  const learners = async (...rows: string[]) =>
    (await read(lines("ID,Completion time,Email,Name,Cold?,Points - Cold?", ...rows))).responses.map(
      ({ learner }) => learner,
    );
  const later = await learners(row("8:00"), row("8:00"), row("9:00"));
  expect(new Set(later).size).toBe(3);
  expect(await learners(row("9:00"))).toEqual([later[2]]);
});

test("shuffled questions are known by their text, and two with one text stay two", async () => {
  const header = "Username,Question ID,Question,Possible Points,Auto Score";
  expect(await brief(lines(header, "al,1,Ice?,1,1", "al,2,Fire?,1,0", "di,1,Fire?,1,0"))).toEqual([
    "al Ice? 1",
    "al Fire? 0",
    "di Fire? 0",
  ]);
  expect(await brief(lines(header, "al,1,True?,1,1", "al,2,True?,1,0"))).toEqual(["al 1 True? 1", "al 2 True? 0"]);
});

test("Kahoot's points for speed are no marks, and its polls no questions", async () => {
  const { responses } = await read(
    lines(
      "Question Number,Question,Player,Correct,Score (points),Answer Time (seconds)",
      "1 Quiz,Cold?,Al,1,870,1.5",
      "2 Poll,Fun?,Al,0,0,2",
    ),
  );
  expect(responses).toEqual([{ learner: "Al", item: "Cold?", marks: 1, max_marks: 1, time_ms: 1500 }]);
});

test("in DataShop's transactions an item is a problem's step, and a hint is a miss", async () => {
  const rows = ["Anon Student Id,Problem Name,Step Name,Outcome", "s,P,one,HINT", "s,P,two,CORRECT", "s,P,,"];
  expect(await brief(lines(...rows).replaceAll(",", "\t"))).toEqual(["s P one 0", "s P two 1"]);
});

test("a column named correct may hold the key", async () => {
  expect(await brief("subject,stimulus,correct,choice,accuracy\ns,x,4,5,0\ns,y,1,1,1")).toEqual(["s x 0", "s y 1"]);
  expect(await brief("student,item,correct,choice\ns,x,B,C\ns,y,A,A")).toEqual(["s x 0", "s y 1"]);
});

test("Moodle's row of averages is no learner, even with a remark beside it", async () => {
  const report = lines(
    "Surname,First name,Email address,State,Completed,Grade/2.00,Q. 1 /1.00,Q. 2 /1.00,Remarks",
    "Lee,Ann,ann@example.org,Finished,3 March 2021 10:47 AM,1.00,1.00,0.00,late",
    "Overall average,,,,,1.00,1.00,0.00,checked",
    "Group average,,,,,1.0E+00,1.00,0.00,",
  );
  expect(await brief(report)).toEqual(["ann@example.org Q. 1 1", "ann@example.org Q. 2 0"]);
});
