import { nodeTest } from "./node-test.ts";
import type { Call } from "./support/calls.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = [nodeTest];

export const toolOf = (call: Call): Tool | undefined => TOOLS.find((tool) => tool.matches(call.program, call.args));
