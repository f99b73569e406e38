import { resolve } from "node:path";
import { ClaudeCodeProvider } from "../../agents/claude/provider.ts";
import { ProviderError } from "../../agents/provider.ts";
import { dollars } from "../../core/caps.ts";
import { UsageError } from "../../core/errors.ts";
import { count } from "../../core/text.ts";
import { reviewSource } from "../../engine/spec-review.ts";
import { describeSpend } from "../../report/usage-text.ts";
import type { Backlog, Problem } from "../../sources/types.ts";
import { loadConfig } from "../../store/config/load.ts";
import { projectRoot } from "../../store/runs.ts";
import { tell } from "../output.ts";

/** The spec-reviewer's findings, as warnings: a model's opinion does not stop a build. */
export async function deepProblems(
  backlog: Backlog,
  { projectDir = ".", envFile }: { projectDir?: string; envFile?: string },
): Promise<{ problems: Problem[]; costUsd: number }> {
  const root = projectRoot(projectDir);
  const config = loadConfig(root);
  const provider = new ClaudeCodeProvider({ root, envFile: envFile && resolve(envFile), prices: config.prices });
  try {
    const { payer, model, notional } = await provider.account();
    const shown = config.models["spec-reviewer"] ?? config.model ?? model ?? "the runtime's default";
    tell(
      `Asking the spec-reviewer, in one session. Model: ${shown}. Paid by: ${payer}. Cap: ${dollars(config.budgetUsd)}.`,
    );
    const { findings, costUsd, unpricedTokens } = await reviewSource(backlog, { root, config, provider });
    tell(
      `${count(findings.length, "finding")}, for ${describeSpend({ usd: costUsd, unpricedTokens })}${notional ? " (notional)" : ""}.`,
    );
    const problems = findings.map(
      ({ severity, title, detail }): Problem => ({
        severity: "warning",
        message: `The spec-reviewer (${severity}): ${title}\n${detail}`,
      }),
    );
    return { problems, costUsd };
  } catch (error) {
    if (!(error instanceof ProviderError)) throw error;
    throw new UsageError(`The spec-reviewer gave no review. ${error.message}`, "Without --deep, no model is needed.");
  }
}
