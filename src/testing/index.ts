export type { ApiUsage } from "./messages.ts";
export { billedInput } from "./prefix-cache.ts";
export type { Action, Reply } from "./replies.ts";
export { answer, apiError, bash, edit, read, say, stall, steps, tool, usageLimit, write } from "./replies.ts";
export type { LoggedRequest, Script, ScriptedModel, ScriptedModelOptions } from "./server.ts";
export { startScriptedModel } from "./server.ts";
export type { Turn } from "./turn.ts";
