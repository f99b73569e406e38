// The spec-reviewer's opinion of a file, with no run and no repository.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { loadGuidance } from "../agents/guidance.ts";
import { OUTPUTS } from "../agents/outputs.ts";
import { type Provider, ProviderError } from "../agents/provider.ts";
import { loadRoles } from "../agents/roles.ts";
import { choose } from "../agents/routing.ts";
import { describeTask, paragraphs, section } from "../core/prompt-parts.ts";
import type { Role } from "../core/role.ts";
import { dollars } from "../core/text.ts";
import { totalTokens } from "../core/usage.ts";
import type { Finding } from "../core/work.ts";
import type { Backlog } from "../sources/types.ts";
import { describeCriteria } from "../steps/intake-prompts.ts";
import type { Config } from "../store/config/types.ts";

const ROLE = "spec-reviewer";
const BRIEF =
  "A person wrote this spec and asks for your review before building it. There is no earlier request to compare it " +
  "with, and no repository to read: judge it as it stands. Where it is prose, criteria will be made of it later, so " +
  "name the section in place of an id.";

export interface SpecReviewer {
  root: string;
  config: Config;
  provider: Provider;
}

export async function reviewSource(
  backlog: Backlog,
  { root, config, provider }: SpecReviewer,
): Promise<{ findings: Finding[]; costUsd: number; unpricedTokens: number }> {
  const role = loadRoles(root)[ROLE] as Role;
  const stop = new AbortController();
  const dir = await mkdtemp(join(tmpdir(), "slipway-review-"));
  const refuse = (): string => "All that you need is in the message.";
  let spent = 0;
  let unpricedTokens = 0;
  try {
    const { output, costUsd } = await provider.run({
      role: ROLE,
      name: `slipway/${basename(root)}/${ROLE}`,
      system: paragraphs(role.prompt, loadGuidance(root)),
      prompt: paragraphs(`Working directory: ${dir}`, BRIEF, describeSource(backlog)),
      cwd: dir,
      // With no tools, it needs no sandbox.
      tools: [],
      extraTools: [],
      confinement: {
        shell: "/usr/bin/false",
        tmp: dir,
        quarters: () => Promise.reject(new Error("It runs only in a sandbox, and this review has none.")),
        refuseRead: refuse,
        refuseWrite: refuse,
        refuseCommand: refuse,
      },
      schema: OUTPUTS.review,
      ...choose(config, role),
      maxTurns: role.maxTurns ?? config.maxTurns,
      timeoutSeconds: 60 * config.timeoutMinutes,
      stallSeconds: config.stallSeconds,
      signal: stop.signal,
      onEvent(event) {
        if (event.type !== "usage") return;
        spent += event.usage.costUsd;
        if (event.usage.unpriced) unpricedTokens += totalTokens(event.usage);
        if (unpricedTokens > config.unpricedTokens)
          stop.abort(new ProviderError("turns", `It reached the cap of ${config.unpricedTokens} unpriced tokens.`));
        if (spent > config.budgetUsd)
          stop.abort(new ProviderError("turns", `It reached the cap of ${dollars(config.budgetUsd)}.`));
      },
    });
    const review = OUTPUTS.review.safeParse(output);
    if (!review.success) throw new ProviderError("output", "It gave no valid answer.");
    return { findings: review.data.findings, costUsd, unpricedTokens };
  } finally {
    await rm(dir, { recursive: true, force: true });
  }
}

function describeSource({ context, sections, criteria, tasks }: Backlog): string {
  const open = tasks.filter(({ imported }) => !imported);
  return paragraphs(
    section("Context", context, 100_000),
    section("The spec", sections.map(({ text }) => text).join("\n\n"), 300_000),
    section("Tasks", open.map(describeTask), 120_000),
    describeCriteria(criteria.filter(({ imported }) => !imported)),
  );
}
