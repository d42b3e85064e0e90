/** `npm run kafka [-- PORT]`: a local broker, until Ctrl-C. Its data stays in .cache/kafka. */
import { packagePath } from "../../src/cli/package-path.ts";
import { Broker } from "./broker.ts";

const port = Number(process.argv[2] ?? 9092);
const broker = new Broker({ folder: packagePath(`.cache/kafka/broker-${port}`), port });
for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => void broker.stop());
await broker.start();
console.log(`Kafka is ready.\nITEMWISE_KAFKA_BROKERS=${broker.address}`);
