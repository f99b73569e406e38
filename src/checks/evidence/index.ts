export { takeBaseline } from "./baseline.ts";
export { judgeBatch } from "./judge.ts";
export { findPassingTest, proveCommands } from "./prove.ts";
export { remarksOn } from "./remarks.ts";
export type { Batch, Bench, Entry, Judgement } from "./types.ts";
