import * as z from "zod";
import manifest from "../../../package.json" with { type: "json" };
import { idSchema } from "../../records/fields.ts";
import type { Route } from "./route.ts";

const problemSchema = z.object({ type: z.string(), title: z.string(), status: z.int(), detail: z.string() });

function jsonSchema(schema: z.ZodType, io: "input" | "output"): z.core.JSONSchema.BaseSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io });
  return rest;
}

function operation(route: Route): object {
  const body = route.documentedBody ?? route.body;
  const query = route.query && jsonSchema(route.query, "input");
  const path = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name);
  return {
    summary: route.summary,
    "x-access": route.access,
    parameters: [
      ...path.map((name) => ({ name, in: "path", required: true, schema: jsonSchema(idSchema, "input") })),
      ...Object.entries(query?.properties ?? {}).map(([name, schema]) => ({
        name,
        in: "query",
        required: query?.required?.includes(name) ?? false,
        schema,
      })),
    ],
    requestBody: body && { content: { "application/json": { schema: jsonSchema(body, "input") } } },
    responses: {
      ...(route.reply
        ? {
            200: {
              description: "Done",
              content: { "application/json": { schema: jsonSchema(route.reply, "output") } },
            },
          }
        : { "2XX": { description: "Done" } }),
      default: { $ref: "#/components/responses/Problem" },
    },
  };
}

/** The OpenAPI 3.1 document of these routes, from the schemas that check their requests. */
export function openApiDocument(routes: Route[]): object {
  const paths = [...Map.groupBy(routes, (route) => route.path)].map(([path, alike]) => [
    path,
    Object.fromEntries(alike.map((route) => [route.method, operation(route)])),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Itemwise", version: manifest.version, description: manifest.description },
    security: [{ key: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
      responses: {
        Problem: {
          description: "Why the request was refused, and the fix (RFC 9457)",
          content: { "application/problem+json": { schema: jsonSchema(problemSchema, "output") } },
        },
      },
    },
  };
}
