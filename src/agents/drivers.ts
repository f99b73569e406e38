// The agents that run behind the relay with no settings of their own, each under the name that config knows it by.
export { gemini, opencode } from "./acp/agents.ts";
export { codex } from "./codex/driver.ts";
