/** What workerd needs to know of a bundled Worker. The build derives it from the Worker's wrangler file. */
export interface WorkerManifest {
  name: string;
  compatibilityDate: string;
  compatibilityFlags: string[];
  modules: { name: string; type: "esModule" | "wasm" | "data" | "text" }[];
  objects: { name: string; className: string }[];
}

/** What stands behind a service or assets binding on this machine: another workerd's address, or a folder to read. */
export type LocalBinding = { address: string } | { folder: string };

const quote = JSON.stringify;

/**
 * workerd's configuration for one Worker, in Cap'n Proto text. Paths and addresses are given on the command line and
 * variables through the environment, so nothing that a user typed is written here. Each namespace's `uniqueKey` names
 * its folder and seeds its object ids: changing one would orphan stored data.
 */
export function workerdConfig(
  manifest: WorkerManifest,
  variables: string[],
  local: Record<string, LocalBinding> = {},
): string {
  const modules = manifest.modules.map(
    ({ name, type }) => `(name = ${quote(name)}, ${type} = embed ${quote(`/${name}`)})`,
  );
  const namespaces = manifest.objects.map(
    ({ className }) => `(className = ${quote(className)}, uniqueKey = ${quote(className)}, enableSql = true)`,
  );
  const bindings = [
    ...manifest.objects.map(
      ({ name, className }) => `(name = ${quote(name)}, durableObjectNamespace = ${quote(className)})`,
    ),
    ...variables.map((name) => `(name = ${quote(name)}, fromEnvironment = ${quote(name)})`),
    ...Object.keys(local).map((name) => `(name = ${quote(name)}, service = ${quote(name)})`),
  ];
  const services = Object.entries(local).map(
    ([name, binding]) => `(name = ${quote(name)}, ${"folder" in binding ? "disk = ()" : "external = (http = ())"}),`,
  );
  return `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = ${quote(manifest.name)}, worker = (
      modules = [${modules.join(", ")}],
      compatibilityDate = ${quote(manifest.compatibilityDate)},
      compatibilityFlags = ${quote(manifest.compatibilityFlags)},
      durableObjectNamespaces = [${namespaces.join(", ")}],
      durableObjectStorage = (localDisk = "data"),
      bindings = [${bindings.join(", ")}],
    )),
    ${services.join(" ")}
    (name = "data", disk = (writable = true)),
    (name = "internet", network = (allow = ["public", "private", "local"], tlsOptions = (trustBrowserCas = true))),
  ],
  sockets = [(name = "http", http = (), service = ${quote(manifest.name)})],
);`;
}
