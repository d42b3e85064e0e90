import { predictorSchema, type Predictor } from "../../coldstart/predictors/model.ts";
import { WHOLE_FILE_BYTES } from "../../formats/files/source.ts";
import { peekFile } from "../read-file.ts";

/** A model file that `train` wrote. */
export async function readModel(path: string): Promise<Predictor> {
  const { start, reading } = await peekFile(path, WHOLE_FILE_BYTES);
  const fault = (cause: string): Error => reading.fault(`this is not a model from \`itemwise train\`: ${cause}.`);
  let json: unknown;
  try {
    json = JSON.parse(start);
  } catch {
    throw fault("it is not JSON");
  }
  const { data, error } = predictorSchema.safeParse(json);
  if (data) return data;
  throw fault([error.issues[0].path.join("."), error.issues[0].message].filter(Boolean).join(": "));
}
