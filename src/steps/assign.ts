import { fixesToAssign } from "../core/findings.ts";
import type { Performer } from "./context.ts";

export const assign: Performer<"assign"> = async (_, { state }) =>
  fixesToAssign(state).map((fix) => ({ type: "fix.assigned", ...fix }));
