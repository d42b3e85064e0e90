import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { freePort } from "../../scripts/free-port.ts";
import { packagePath } from "../../src/cli/package-path.ts";
import { Tally, useKafka } from "./rig.ts";

const PASSWORD = "correct-horse";
const at = { SSL: "", SASL_SSL: "", SASL_PLAINTEXT: "" };
const pem = { cert: "", key: "" };

/** One self-signed certificate serves as the broker's, the client's, and the authority for both. */
const rig = useKafka(async (folder) => {
  [pem.cert, pem.key] = [join(folder, "cert.pem"), join(folder, "key.pem")];
  const request = "req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-out", pem.cert, "-keyout", pem.key], { stdio: "ignore" });
  const store = join(folder, "store.pem");
  writeFileSync(store, readFileSync(pem.key, "utf8") + readFileSync(pem.cert, "utf8"));
  for (const name of Object.keys(at) as (keyof typeof at)[]) at[name] = `127.0.0.1:${await freePort()}`;
  const modules = {
    plain: `plain.PlainLoginModule required user_ada="${PASSWORD}";`,
    "scram-sha-256": "scram.ScramLoginModule required;",
    "scram-sha-512": "scram.ScramLoginModule required;",
  };
  const logins = ["sasl_ssl", "sasl_plaintext"].flatMap((listener) =>
    Object.entries(modules).map(([mechanism, module]) => [
      `listener.name.${listener}.${mechanism}.sasl.jaas.config`,
      `org.apache.kafka.common.security.${module}`,
    ]),
  );
  return {
    topicPolicy: packagePath("tests/kafka/TopicPolicy.java"),
    listeners: Object.entries(at).map(([name, address]) => `${name}://${address}`),
    formatArguments: [256, 512].flatMap((bits) => ["--add-scram", `SCRAM-SHA-${bits}=[name=ada,password=${PASSWORD}]`]),
    properties: {
      "ssl.keystore.type": "PEM",
      "ssl.keystore.location": store,
      "ssl.truststore.type": "PEM",
      "ssl.truststore.location": pem.cert,
      "listener.name.ssl.ssl.client.auth": "required",
      "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
      ...Object.fromEntries(logins),
    },
  };
});

function variables(settings: Record<string, string>) {
  return Object.fromEntries(Object.entries(settings).map(([name, value]) => [`ITEMWISE_KAFKA_${name}`, value]));
}

const login = { USERNAME: "ada", PASSWORD };

test.each<[string, () => Record<string, string>]>([
  ["TLS with a client certificate", () => ({ BROKERS: at.SSL, CA: pem.cert, CERT: pem.cert, KEY: pem.key })],
  ["PLAIN over TLS", () => ({ BROKERS: at.SASL_SSL, CA: pem.cert, ...login })],
  ["SCRAM-SHA-256 over TLS", () => ({ BROKERS: at.SASL_SSL, CA: pem.cert, ...login, SASL: "SCRAM-SHA-256" })],
  ["SCRAM-SHA-512 without TLS", () => ({ BROKERS: at.SASL_PLAINTEXT, TLS: "false", ...login, SASL: "scram-sha-512" })],
])("streams through %s", async (_, settings) => {
  const server = await rig.server();
  const tally = new Tally(await server.bank());
  rig.stream(server, [], variables(settings()));
  await tally.send(300);
  await tally.countedOnce();
});

test.each<[string, () => Record<string, string>, string]>([
  [
    "a wrong password",
    () => variables({ BROKERS: at.SASL_SSL, CA: pem.cert, ...login, PASSWORD: "wrong-horse" }),
    "ITEMWISE_KAFKA_USERNAME",
  ],
  ["a certificate that nobody vouches for", () => variables({ BROKERS: at.SASL_SSL, ...login }), "ITEMWISE_KAFKA_CA"],
  ["a password for a port with no TLS", () => variables({ BROKERS: at.SASL_PLAINTEXT, ...login }), "_TLS=false"],
  ["a TLS port without TLS", () => variables({ BROKERS: at.SSL }), "_TLS=true"],
  ["a wrong admin key", () => ({ ITEMWISE_API_KEY: "wrong-horse" }), "ITEMWISE_API_KEY"],
])("%s ends it, with the fix", async (_, env, fix) => {
  const stream = rig.stream(await rig.server(), [], env());
  expect(await stream.exited).toBe(2);
  expect(stream.log).toContain(fix);
  expect(stream.log).not.toMatch(/horse|\n\s+at /);
});

test.each([
  ["are within Confluent Cloud's limits", "managed", "52428800"],
  ["go without a setting that the cluster does not allow", "strict", "1073741824"],
])("its topics %s", async (_, prefix, segmentBytes) => {
  const stream = rig.stream(await rig.server(), ["--prefix", prefix]);
  await stream.says("partitions 0, 1, 2.");
  const topic = { type: 2, name: `${prefix}.state`, configNames: ["cleanup.policy", "segment.bytes"] };
  const { resources } = await rig.admin((admin) =>
    admin.describeConfigs({ resources: [topic], includeSynonyms: false }),
  );
  expect(resources[0].configEntries.map(({ configValue }) => configValue).sort()).toEqual([segmentBytes, "compact"]);
});

test("a topic that the cluster's policy refuses ends it, with the fix", async () => {
  const stream = rig.stream(await rig.server(), ["--partitions", "33"]);
  expect(await stream.exited).toBe(2);
  expect(stream.log).toMatch(/evidence with partitions=33.*POLICY_VIOLATION.*--partitions/);
});
