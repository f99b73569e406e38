import type { QaInput } from "../../operations/qa/open.ts";
import { sit } from "../sit.ts";
import type { SittingFlags } from "../surface/flags.ts";

export function qa(flags: SittingFlags & QaInput): Promise<number> {
  const { spec, featureId, regression } = flags;
  const findings = {};
  return sit(
    flags,
    async (orchestrator, options) => {
      const outcome = await orchestrator.qa({ spec, featureId, regression }, options);
      Object.assign(findings, outcome, { state: undefined });
      return outcome;
    },
    findings,
  );
}
