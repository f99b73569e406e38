import { relative } from "node:path";
import type { CheckSummary } from "../core/evidence.ts";
import type { Label } from "../core/gate.ts";
import { paragraphs } from "../core/prompt-parts.ts";
import { count, short } from "../core/text.ts";
import type { CriterionEvidence, FindingRecord, KindEvidence, TaskRecord } from "./evidence.ts";
import type { Fix } from "./fixes.ts";
import { code, lines, table, text } from "./markdown-text.ts";
import type { Report } from "./report.ts";
import { describeSpend } from "./usage-text.ts";

export interface MarkdownOptions {
  /** The folder that the text will be read from. Screenshots are linked only when it is given. */
  from?: string;
  /** In characters. Lists are cut, the least urgent entries first, until it fits. */
  maxLength?: number;
}

const WORST_FIRST: Label[] = ["failed", "unverified", "attested", "imported", "proved"];
const BAR = 20;

export function renderReport(
  report: Report,
  { from, maxLength = Number.POSITIVE_INFINITY }: MarkdownOptions = {},
): string {
  let page = render(report, Number.POSITIVE_INFINITY, from);
  for (let most = 256; page.length > maxLength && most >= 1; most /= 2) page = render(report, most, from);
  return page.slice(0, maxLength);
}

/** One criterion, with the checks and the fixes that bear on it. */
export function renderCriterion(report: Report, criterion: CriterionEvidence, { from }: MarkdownOptions = {}): string {
  const fixes = report.fixes.filter(({ criteria }) => criteria.length === 0 || criteria.includes(criterion.id));
  return `${paragraphs(
    `# ${text(report.title)}: criterion ${text(criterion.id)}`,
    `- ${criterionItem(criterion, from)}`,
    part("Steps", criterion.steps.map((step, index) => `${index + 1}. ${text(step)}`).join("\n")),
    part("Fixes, the most urgent first", fixes.map((fix) => `- ${fixItem(fix)}`).join("\n")),
    part("Checks", checksTable(report.checks)),
  )}\n`;
}

function render(report: Report, most: number, from: string | undefined): string {
  const list = <Item>(items: Item[], item: (one: Item) => string): string => {
    const rest = items.length > most ? [`and ${items.length - most} more, in \`slipway report\``] : [];
    return [...items.slice(0, most).map(item), ...rest].map((line) => `- ${line}`).join("\n");
  };
  const criteria = report.criteria.toSorted((a, b) => WORST_FIRST.indexOf(a.label) - WORST_FIRST.indexOf(b.label));
  const attention = report.attention.flatMap(({ title, items }) => [
    `### ${title}`,
    list(
      items,
      ({ subject, task, detail }) =>
        `${code(subject)}${task ? ` (${text(task)})` : ""}${detail ? `: ${text(detail)}` : ""}`,
    ),
  ]);
  return `${paragraphs(
    `# ${text(report.title)}`,
    `**${report.status.toUpperCase()}**${report.ended ? `, and ${report.ended}` : ""}: ${code(report.branch)} at ${short(report.tip)}, from ${short(report.base)}`,
    list(report.reasons, (reason) => text(reason)),
    table(
      ["Release summary", ""],
      report.summary.map((row) => row.map((cell) => text(cell))),
    ),
    report.passRate !== undefined && `Pass rate: ${bar(report.passRate)} ${percent(report.passRate)}`,
    part("Fixes, the most urgent first", list(report.fixes, fixItem)),
    part("Needs a human eye", paragraphs(...attention)),
    part(
      "Criteria",
      list(criteria, (criterion) => criterionItem(criterion, from)),
    ),
    part("Checks", paragraphs(checksTable(report.checks), statisticsTable(report))),
    part("Tasks", list(report.tasks, taskItem)),
    part(
      "Mended findings",
      list(
        report.findings.filter(({ status }) => status === "closed"),
        findingItem,
      ),
    ),
    report.trend.length > 1 && part("Trend", trendTable(report)),
  )}\n`;
}

const part = (title: string, body: string): string => body && `## ${title}\n\n${body}`;
const nested = (head: string, ...lines: Array<string | false | undefined>): string =>
  [head, ...lines.filter(Boolean)].join("\n  - ");
const place = ({ file, line }: { file?: string; line?: number }): string =>
  file ? ` in ${code(line ? `${file}:${line}` : file)}` : "";
const seconds = (ms: number): string => `${(ms / 1000).toFixed(1)} s`;
const bar = (rate: number): string => `\`${"█".repeat(Math.floor(rate * BAR)).padEnd(BAR, "░")}\``;

/** Rounded down, so that 100% means all. */
function percent(rate: number): string {
  return `${(Math.floor(rate * 1000 + 1e-6) / 10).toFixed(1)}%`;
}

function criterionItem(criterion: CriterionEvidence, from: string | undefined): string {
  const { id, label, proof, evidence, tasks, commits, notes, screenshots } = criterion;
  const link = (path: string, index: number): string =>
    `[${index + 1}](${encodeURI(relative(from ?? "", path)).replace(/[()#?]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)})`;
  return nested(
    `**${label}** ${code(id)} ${text(criterion.text, 400)}`,
    proof && `The engine ran the ${proof.by} ${code(proof.what)}`,
    evidence && `Evidence: ${lines(evidence)}`,
    commits.length > 0 && `Built by ${text(tasks.join(", "))} in ${commits.map(short).join(", ")}`,
    ...notes.map((note) => text(note)),
    from !== undefined && screenshots.length > 0 && `Screenshots: ${screenshots.map(link).join(" ")}`,
  );
}

function fixItem(fix: Fix): string {
  const head = `**P${fix.priority}** (${text(fix.source)}${fix.blocks ? "" : ", does not block"}) ${text(fix.message)}`;
  return nested(head + place(fix), fix.detail && lines(fix.detail));
}

function taskItem({
  id,
  status,
  commit,
  lines: changed,
  returns,
  costUsd,
  unpricedTokens,
  summary,
  notes,
}: TaskRecord): string {
  const facts = [
    commit && `${short(commit)}, ${count(changed, "line")}`,
    returns > 0 && `sent back ${returns}×`,
    describeSpend({ usd: costUsd, unpricedTokens }),
  ];
  return nested(
    `**${status}** ${code(id)} (${facts.filter(Boolean).join(", ")})`,
    summary && `Its developer said: ${text(summary, 400)}`,
    ...notes.map((note) => text(note)),
  );
}

function findingItem(finding: FindingRecord): string {
  return `${finding.id} (${text(finding.role)}, ${finding.severity}) ${text(finding.title)}${place(finding)}`;
}

function checksTable(kinds: KindEvidence[]): string {
  const row = ({ kind, name, status, counts, errorCount, durationMs, toolVersion = "" }: CheckSummary): string[] => [
    kind,
    text(name),
    status === "unverified" ? "could not verify" : status,
    counts ? `${counts.passed} of ${counts.passed + counts.failed + counts.skipped}` : "",
    String(errorCount),
    seconds(durationMs),
    text(toolVersion),
  ];
  const rows = kinds.flatMap(({ kind, status, checks }) =>
    checks.length > 0 ? checks.map(row) : [[kind, "", status, "", "", "", ""]],
  );
  return table(["Kind", "Check", "Result", "Tests", "Errors", "Time", "Version"], rows);
}

function statisticsTable({ statistics }: Report): string {
  return table(
    ["Over the run", "Passed", "Failed", "Could not verify", "Errors", "Mean time"],
    statistics.map((row) => [text(row.name), row.passed, row.failed, row.unverified, row.errors, seconds(row.meanMs)]),
  );
}

function trendTable({ trend }: Report): string {
  return table(
    ["Date", "Run", "Verdict", "Pass rate", "Proved", "Failed", "Cost"],
    trend.map(({ startedAt, run, status, passRate, labels, costUsd, unpricedTokens }) => [
      new Date(startedAt).toISOString().slice(0, 10),
      text(run),
      status,
      passRate === undefined ? "" : percent(passRate),
      labels.proved,
      labels.failed,
      describeSpend({ usd: costUsd, unpricedTokens }),
    ]),
  );
}
