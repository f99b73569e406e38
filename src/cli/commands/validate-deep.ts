import { resolve } from "node:path";
import { ProviderError } from "../../agents/provider.ts";
import { loadRoles } from "../../agents/roles.ts";
import { choose, routerFor } from "../../agents/routing.ts";
import { UsageError } from "../../core/errors.ts";
import type { Role } from "../../core/role.ts";
import { count, dollars } from "../../core/text.ts";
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
  const chosen = choose(config, loadRoles(root)["spec-reviewer"] as Role);
  const provider = routerFor(config, { root, envFile: envFile && resolve(envFile) });
  // Other agents run only inside a lane, and this command has none.
  if ((config.providers[chosen.provider]?.agent ?? chosen.provider) !== "claude") {
    throw new UsageError(
      `--deep cannot run the spec-reviewer on ${chosen.provider}.`,
      'Set spec-reviewer = "claude" under [role_providers], or leave --deep out.',
    );
  }
  try {
    const { payer, model, notional } = await provider.account(chosen.model, [chosen]);
    const shown = model ?? "the runtime's default";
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
