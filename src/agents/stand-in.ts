import type { TakenFallback } from "../core/team.ts";
import type { AgentRequest, AgentResult } from "./provider.ts";

/** Runs a fallback, and says so with its first sign of life: one that is refused too has not been taken. */
export async function standIn(
  taken: TakenFallback,
  request: AgentRequest,
  run: (request: AgentRequest) => Promise<AgentResult>,
): Promise<AgentResult> {
  let isSaid = false;
  const say = (): void => {
    if (!isSaid) request.onEvent({ type: "fallback", ...taken });
    isSaid = true;
  };
  const result = await run({
    ...request,
    onEvent(event) {
      if (event.type === "session") say();
      request.onEvent(event);
    },
  });
  say();
  return result;
}
