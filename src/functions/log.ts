/** Writes one line of JSON to the server's log. Give it nothing that names a learner. */
export function log(fields: { event: string } & Record<string, unknown>, level: "info" | "error" = "info"): void {
  console[level](JSON.stringify({ at: new Date().toISOString(), ...fields }));
}
