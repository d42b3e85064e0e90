import type { Item } from "../../records/item.ts";
import type { LearnerResponse } from "../../records/response.ts";
import type { Account } from "../events/account.ts";

/** A valid response, with its line in the file (in a JSON document, its place in the list). */
export type FileResponse = LearnerResponse & { line: number; split?: string; account?: Account };
export type FileItem = Item & { fold?: number };

export interface FileLearner {
  learner: string;
  ability: { mean: number; sd: number };
}

export interface ResponseContents {
  kind: "responses";
  batches: AsyncIterable<FileResponse[]>;
  /** What the file says about its items besides their ids. Complete once the batches end. */
  items: Item[];
  /** The ids of the xAPI statements that the file voids. Complete once the batches end. */
  voids?: string[];
  /** Set for one quiz's results, whose names for its questions may mean nothing outside it. */
  quiz?: boolean;
}

export type Contents =
  ResponseContents | { kind: "items"; items: FileItem[] } | { kind: "learners"; learners: FileLearner[] };
