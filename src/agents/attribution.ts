import type { AgentRequest } from "./provider.ts";

/** Printable ASCII stays as it is, and the rest is percent-encoded. */
function headerValue(text: string): string {
  return text
    .slice(0, 200)
    .replace(/[^ -$&-~]/gu, (character) => Buffer.from(character).toString("hex").replace(/../g, "%$&"));
}

/** The headers by which a gateway can tell what a model request is for. */
export function attribution({ role, task }: Pick<AgentRequest, "role" | "task">): Record<string, string> {
  return { "x-slipway-role": headerValue(role), ...(task ? { "x-slipway-task": headerValue(task) } : {}) };
}
