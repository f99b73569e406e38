// An index of many projects, with their quick wins ranked across all of them.
import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Output } from "../../agents/outputs.ts";
import { fenced, section } from "../../core/prompt-parts.ts";
import type { RunState } from "../../core/state.ts";
import { doneAtHead } from "../../engine/keyed-run.ts";
import { findRoadmap } from "../../sources/roadmap-file.ts";
import { writeOwnFile } from "../../store/own-file.ts";
import { openRepo } from "../../workspace/git/repo.ts";
import type { SittingOptions } from "../orchestrator.ts";
import { informed, type Material, roadmapErrand, summaryOf } from "../roadmap.ts";
import { type Across, type AcrossOptions, acrossProjects, type Visit } from "./across.ts";
import { renderPortfolio } from "./portfolio-page.ts";

export type Entry = Output<"entry">;
export type QuickWin = Entry["quickWins"][number] & { project: string };

/** With no entry, the run says why. */
export type Surveyed = Pick<RunState, "status" | "reasons"> & { entry?: Entry };

export interface Portfolio extends Across<Surveyed> {
  /** The best first. */
  quickWins: QuickWin[];
  path: string;
}

export interface PortfolioOptions extends AcrossOptions, Pick<SittingOptions, "model" | "timeoutMinutes"> {
  /** As `--provider` gives it. */
  providerName?: string;
  /** The index is written under this folder's `.slipway/`. By default, `scan`, or else the current one. */
  dir?: string;
  agentsDir?: string;
}

const TITLE = "Portfolio entry";
const WORTH = { high: 9, medium: 3, low: 1 };
const COST = { minutes: 1, hours: 2.5, days: 8 };

export async function portfolio(options: PortfolioOptions): Promise<Portfolio> {
  const across = await acrossProjects(options, (visit) => survey(visit, options));
  const value = ({ impact, effort }: QuickWin): number => WORTH[impact] / COST[effort];
  const quickWins = across.projects
    .flatMap(({ name, result }) => result?.entry?.quickWins.map((win) => ({ project: name, ...win })) ?? [])
    .sort((a, b) => value(b) - value(a));
  const dir = resolve(options.dir ?? options.scan ?? ".");
  writeOwnFile(dir, "portfolio.md", renderPortfolio(across.projects, quickWins));
  return { ...across, quickWins, path: join(dir, ".slipway", "portfolio.md") };
}

async function survey({ root, orchestrator, signal }: Visit, options: PortfolioOptions): Promise<Surveyed> {
  const repo = await openRepo(root);
  const map = findRoadmap(root);
  const last = await doneAtHead(repo, { title: TITLE });
  if (last && map && Math.floor(statSync(join(root, map.file)).mtimeMs) <= last.updatedAt) return surveyed(last);

  const summary = await summaryOf(repo);
  const roadmap: Material = map
    ? { errands: [], text: section("The roadmap", fenced(map.text)) }
    : { errands: [roadmapErrand(root, summary)] };
  const entry = { id: "entry", role: "portfolio", prompt: "Write this project's entry.", file: "portfolio-entry.md" };
  const errands = [...summary.errands, ...roadmap.errands, informed(entry, [summary, roadmap])];
  const { providerName: provider, model, timeoutMinutes, agentsDir } = options;
  const { state } = await orchestrator.errands(
    { title: TITLE, errands, agentsDir },
    { provider, model, timeoutMinutes, signal },
  );
  return surveyed(state);
}

function surveyed({ status, reasons, errands }: RunState): Surveyed {
  return { status, reasons, entry: errands.get("entry")?.result?.answer as Entry | undefined };
}
