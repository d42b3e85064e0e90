import * as runtime from "onnxruntime-web/wasm";
import compiled from "../../../node_modules/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm";
import type { Ort } from "../../inference/ort.ts";

/**
 * A Worker may not compile WebAssembly, only import it, while onnxruntime-web wants bytes to compile. So it is given
 * this marker for its bytes, and instantiating the marker instantiates the imported module.
 * That leans on the runtime's internals: its version is pinned, and a test runs this on workerd.
 */
const MARKER = new Uint8Array(1);
const instantiate = WebAssembly.instantiate.bind(WebAssembly);
let memory: WebAssembly.Memory | undefined;

async function instantiateRuntime(imports: WebAssembly.Imports = {}): Promise<unknown> {
  const provided = Object.values(imports).flatMap((module) => Object.values(module));
  memory = provided.find((value) => value instanceof WebAssembly.Memory);
  return { module: compiled, instance: await instantiate(compiled, imports) };
}

Object.assign(WebAssembly, {
  instantiate: (source: WebAssembly.Module, imports?: WebAssembly.Imports) =>
    source instanceof Uint8Array && source.length === MARKER.length
      ? instantiateRuntime(imports)
      : instantiate(source, imports),
});
runtime.env.wasm.wasmBinary = MARKER;
runtime.env.wasm.numThreads = 1;

/** onnxruntime-web, ready for `createLabeller` and `createEmbedder` inside a Worker. */
export const ort: Ort = runtime;

/** The size of the runtime's heap, which counts towards the isolate's 128 MB and never shrinks. */
export function wasmMemoryBytes(): number {
  return memory?.buffer.byteLength ?? 0;
}
