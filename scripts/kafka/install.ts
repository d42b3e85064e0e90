/** Fetches the broker before the tests start, as two of them would otherwise run Maven on the same folder at once. */
import { installBroker } from "./broker.ts";

await installBroker();
