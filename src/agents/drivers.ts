// The agents that run behind the relay with no settings of their own, each under its name in `AGENT_KINDS`.
export { gemini, opencode } from "./acp/agents.ts";
export { codex } from "./codex/driver.ts";
