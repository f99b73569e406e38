export { takeBaseline } from "./baseline.ts";
export { judgeBatch } from "./judge.ts";
export { findPassingTest, proveCommand, proveCommands } from "./prove.ts";
export { remarksOn } from "./remarks.ts";
export type { Baseline, Batch, Bench, CommandProof, Entry, Judgement, TaskEvidence } from "./types.ts";
