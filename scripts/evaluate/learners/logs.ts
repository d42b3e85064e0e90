import { readResponseFile } from "../../../src/cli/read-file.ts";
import type { LearnerResponse } from "../../../src/records/response.ts";

export type Row = LearnerResponse & { score: number; split?: string };

export async function readLog(data: string, name: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const batch of readResponseFile(`${data}/logs/${name}.csv.gz`, {}).batches) rows.push(...(batch as Row[]));
  return rows;
}
