export { linearAdapter as adapter } from "./adapter.ts";
export { linearSource as source } from "./source.ts";
