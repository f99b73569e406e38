import * as all from "./all.ts";
import type { Call } from "./support/calls.ts";
import type { Tool } from "./tool.ts";

export const TOOLS: Tool[] = Object.values(all);

export const toolOf = (call: Call): Tool | undefined => TOOLS.find((tool) => tool.matches?.(call.program, call.args));
