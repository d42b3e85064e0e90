import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { Counter, Gauge, Registry } from "prom-client";

/** What one process has done, for Prometheus. */
export class Metrics {
  private readonly registry = new Registry();
  readonly relayed = this.counter("relayed", "Rows of evidence sent from the shards to Kafka");
  readonly folded = this.counter("folded", "Rows of evidence folded");
  readonly estimates = this.counter("estimates", "Messages written to the estimates topic");
  readonly adopted = this.counter("lanes_adopted", "Lanes taken over from a bank, as at the start of an epoch");
  readonly gaps = this.counter("gaps", "Times that evidence was missing from Kafka, and was asked for again");
  readonly bridged = this.counter("bridged", "Messages read by the bridge", "outcome");
  readonly deadLetters = this.counter("dead_letters", "Messages that could not be used", "topic");
  readonly assignments = this.counter("assignments", "Times that this process was given its partitions", "topic");
  readonly restarts = this.counter("restarts", "Times that a connection to Kafka failed and was made again");
  readonly lag = this.gauge(
    "lag",
    "Messages yet to be read, in each partition that this process holds",
    "topic",
    "partition",
  );
  readonly pending = this.gauge(
    "pending",
    "Responses not yet in the estimates, in each active bank that it relays",
    "bank",
  );

  /** Serves them at /metrics. */
  async serve(port: number, host: string): Promise<Server> {
    const server = createServer((request, response) => {
      if (request.url?.split("?")[0] !== "/metrics") return void response.writeHead(404).end();
      void this.registry
        .metrics()
        .then((text) => response.writeHead(200, { "content-type": this.registry.contentType }).end(text));
    });
    await once(server.listen(port, host), "listening");
    return server;
  }

  private counter(name: string, help: string, ...labelNames: string[]): Counter {
    return new Counter({ name: `itemwise_stream_${name}_total`, help, labelNames, registers: [this.registry] });
  }

  private gauge(name: string, help: string, ...labelNames: string[]): Gauge {
    return new Gauge({ name: `itemwise_stream_${name}`, help, labelNames, registers: [this.registry] });
  }
}
