/** Ordinary ways in which a class meets its questions. Nobody learns, except where it says so. */
export const DESIGNS = {
  shuffled: "15 items, shuffled for each of 300 learners",
  "easy-first": "The same quiz, easy items first",
  "small-class": "Easy first, a class of 30",
  "hard-first": "Hard first",
  "by-total": "400 learners, the file sorted by total score",
  "by-question": "The whole class answers one question, then the next",
  "second-year": "A second year, 1 logit abler, on a form with 10 of 30 items in common",
  chapters: "Six weekly chapters of ten items, each 0.6 harder, each its own topic",
  retries: "Retry until right, each try 0.9 easier",
  "shown-answer": "A retry after each miss, 85% of them right",
  "second-go": "The same, with the retries at the end of the quiz",
  "newest-first": "The weekly chapters, in a file with the newest row first",
  "drop-out": "40 items from easy to hard, and a learner stops after three misses in a row",
  "by-score": "The file sorted by score, with every miss first",
  "by-item": "The file sorted by item, and each item's rows by score",
  "by-score-and-item": "The file sorted by score, and then by item",
  "two-stage": "A routing test and then an easy or a hard form, in a file sorted by item",
  "ranked-drop-out": "The test that stops after three misses, in a file sorted by total score",
  "two-quizzes": "Two classes, one with an easy quiz and one with a hard, and no item in common",
  "weaker-year": "The second year again, 1 logit weaker and without dates",
  "long-course": "200 items from easy to hard, and 60 learners",
  practice: "30 items, shuffled, and learners gain 0.6 over them",
} as const;

export type DesignName = keyof typeof DESIGNS;
