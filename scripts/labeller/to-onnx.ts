// onnxruntime-web ships ONNX's protobuf classes but does not export them. Its version is pinned.
import protobuf from "../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";
import type { onnx as Onnx } from "../../node_modules/onnxruntime-web/lib/onnxjs/ort-schema/protobuf/onnx.js";
import { CLASSES, MEMORY, WIDTH, type Network } from "./network.ts";

const { onnx } = protobuf;
const { FLOAT, INT8, INT32, INT64 } = onnx.TensorProto.DataType;
const { INT, INTS, STRING } = onnx.AttributeProto.AttributeType;

type Values = Float32Array | Int8Array | BigInt64Array;

function tensor(name: string, values: Values, dims: number[]): Onnx.ITensorProto {
  const dataType = values instanceof Float32Array ? FLOAT : values instanceof Int8Array ? INT8 : INT64;
  return { name, dims, dataType, rawData: new Uint8Array(values.buffer) };
}

function attribute([name, value]: [string, number | number[] | string]): Onnx.IAttributeProto {
  if (typeof value === "string") return { name, type: STRING, s: new TextEncoder().encode(value) };
  return typeof value === "number" ? { name, type: INT, i: value } : { name, type: INTS, ints: value };
}

function port(name: string, elemType: number, dims: (string | number)[]): Onnx.IValueInfoProto {
  const dim = dims.map((size) => (typeof size === "string" ? { dimParam: size } : { dimValue: size }));
  return { name, type: { tensorType: { elemType, shape: { dim } } } };
}

/** Collects a graph. Each call gives the name of its result. */
class Graph {
  readonly node: Onnx.INodeProto[] = [];
  readonly initializer: Onnx.ITensorProto[] = [];

  constant(values: Values, dims = [values.length]): string {
    const name = `constant${this.initializer.length}`;
    this.initializer.push(tensor(name, values, dims));
    return name;
  }

  integers(...values: number[]): string {
    return this.constant(BigInt64Array.from(values, BigInt));
  }

  op(opType: string, input: string[], attributes: Record<string, number | number[] | string> = {}, name = ""): string {
    const output = name || `${opType}${this.node.length}`;
    const domain = opType === "LabelEncoder" ? "ai.onnx.ml" : "";
    this.node.push({ opType, domain, input, output: [output], attribute: Object.entries(attributes).map(attribute) });
    return output;
  }
}

const joined = (arrays: ArrayLike<number>[]): Float32Array =>
  Float32Array.from(arrays.flatMap((array) => Array.from(array)));

/**
 * The networks' tables side by side, with a last row of zeros. The file holds them in int8, with a scale for each row
 * of each network, and the runtime multiplies that out once, as it loads.
 */
function featureTable(graph: Graph, networks: Network[]): string {
  const rows = networks[0].table.length / WIDTH + 1;
  const table = new Int8Array(rows * networks.length * WIDTH);
  const scales = new Float32Array(rows * networks.length);
  for (let row = 0; row < rows - 1; row++) {
    networks.forEach((network, index) => {
      const at = row * networks.length + index;
      const values = network.table.subarray(row * WIDTH, (row + 1) * WIDTH);
      scales[at] = Math.max(1e-9, ...values.map(Math.abs)) / 127;
      table.set(
        values.map((value) => Math.round(value / scales[at])),
        at * WIDTH,
      );
    });
  }
  const scaled = graph.op("Mul", [
    graph.op("Cast", [graph.constant(table, [scales.length, WIDTH])], { to: FLOAT }),
    graph.constant(scales, [scales.length, 1]),
  ]);
  return graph.op("Reshape", [scaled, graph.integers(rows, -1)]);
}

/** Each sentence's weighted sum of rows: the running total of the blocks at its end, less that at the end before. */
function sentenceSums(graph: Graph, rows: string, table: string): string {
  const blocks = graph.op("Flatten", [graph.op("MatMul", ["weights", graph.op("Gather", [table, rows])])]);
  const running = graph.op("CumSum", [blocks, graph.constant(new BigInt64Array(1), [])]);
  const totals = graph.op("Gather", [running, "ends"]);
  const earlier = graph.op("Slice", [totals, graph.integers(0), graph.integers(-1)]);
  return graph.op("Sub", [totals, graph.op("Pad", [earlier, graph.integers(1, 0, 0, 0)])]);
}

function episodeScores(graph: Graph, sums: string, network: Network): string {
  const { directions, output } = network;
  const gates = 3 * MEMORY;
  const states = graph.op(
    "GRU",
    [
      graph.op("Unsqueeze", [sums, graph.integers(1)]),
      graph.constant(joined(directions.map((gru) => gru.input.values)), [2, gates, WIDTH]),
      graph.constant(joined(directions.map((gru) => gru.recurrent.values)), [2, gates, MEMORY]),
      graph.constant(joined(directions.flatMap((gru) => [gru.bias.values, new Float32Array(gates)])), [2, 2 * gates]),
    ],
    { direction: "bidirectional", hidden_size: MEMORY, linear_before_reset: 1 },
  );
  return graph.op(
    "Gemm",
    [
      graph.op("Flatten", [states]),
      graph.constant(output.values, [CLASSES, 2 * MEMORY]),
      graph.op("Slice", [sums, graph.integers(0), graph.integers(CLASSES), graph.integers(1)]),
    ],
    { transB: 1 },
  );
}

/** An ONNX file that adds up the networks' scores. `keys` are the hashes of their tables' rows. */
export function toOnnx(keys: number[], networks: Network[]): Uint8Array {
  const graph = new Graph();
  const rows = graph.op("LabelEncoder", [graph.op("Cast", ["keys"], { to: INT64 })], {
    keys_int64s: keys,
    values_int64s: keys.map((_, row) => row),
    default_int64: keys.length,
  });
  const sums = sentenceSums(graph, rows, featureTable(graph, networks));
  const each = networks.map((network, at) => {
    const columns = [at * WIDTH, (at + 1) * WIDTH, 1].map((value) => graph.integers(value));
    return episodeScores(graph, graph.op("Slice", [sums, ...columns]), network);
  });
  const scores = graph.op("Sum", each);
  graph.op("Cast", [graph.op("ArgMax", [scores], { axis: 1, keepdims: 0 })], { to: INT32 }, "episode");
  return onnx.ModelProto.encode({
    irVersion: 8,
    producerName: "itemwise",
    opsetImport: [{ version: 17 }, { domain: "ai.onnx.ml", version: 2 }],
    graph: {
      name: "episode-labeller",
      node: graph.node,
      initializer: graph.initializer,
      input: [
        port("keys", INT32, ["blocks", "block"]),
        port("weights", FLOAT, ["blocks", 1, "block"]),
        port("ends", INT32, ["sentences"]),
      ],
      output: [port("episode", INT32, ["sentences"])],
    },
  }).finish();
}
