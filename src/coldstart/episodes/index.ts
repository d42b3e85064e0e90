export * from "./episode.ts";
export { labelTrace } from "./label-trace.ts";
export { splitSentences } from "./split-sentences.ts";
