export { demoFiles } from "./files.ts";
export { demoScript } from "./script.ts";
export { type DemoOptions, type DemoStage, stageDemo } from "./stage.ts";
export { DEMO_REQUEST } from "./work.ts";
