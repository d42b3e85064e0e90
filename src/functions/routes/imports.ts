import { importNoteSchema, importPageSchema, importViewSchema, undoneSchema } from "../../api/imports.ts";
import { pageQuerySchema } from "../../api/page.ts";
import { bankPart } from "../bank/parts.ts";
import { route } from "../http/route.ts";
import { undoImport } from "./correct.ts";

const path = "/v1/banks/{bank}/imports";

export const importRoutes = [
  route({
    method: "get",
    path,
    summary: "List imports, newest first",
    access: "read",
    query: pageQuerySchema,
    reply: importPageSchema,
    handle: ({ env, bank, query }) =>
      bankPart(env, bank.uid, "imports").list(Number(query.cursor) || Number.MAX_SAFE_INTEGER, query.limit),
  }),
  route({
    method: "put",
    path: `${path}/{id}`,
    summary: "Begin an import under an id of your own, or say how it ended. Send its records with `?import={id}`",
    access: "write",
    body: importNoteSchema,
    reply: importViewSchema,
    handle: ({ env, bank, params, body }) => bankPart(env, bank.uid, "imports").note(params.id, body),
  }),
  route({
    method: "post",
    path: `${path}/{id}/undo`,
    summary: "Take back an import's responses, its learners and its changes to items. It is safe to send again",
    access: "write",
    act: "import.undone",
    reply: undoneSchema,
    handle: (call) => undoImport(call, call.params.id),
  }),
];
