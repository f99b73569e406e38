// What is left to mend, the most urgent first.
import type { CheckKind } from "../core/evidence.ts";
import { headline } from "../core/text.ts";
import type { Cause } from "../core/work.ts";
import type { Evidence, FindingRecord } from "./evidence.ts";

export interface Fix {
  /** 1 is the most urgent. */
  priority: number;
  /** A kind of check, a reviewer's role, or `task`. */
  source: string;
  message: string;
  detail?: string;
  file?: string;
  line?: number;
  /** The criteria that it holds back. Empty when it is about the whole project. */
  criteria: string[];
  /** False for what is only recorded: low findings, and what was red before the run. */
  blocks: boolean;
  cause?: Cause;
}

const PRIORITY = { critical: 1, high: 2, task: 2, medium: 3, unverified: 3, redBefore: 4, low: 5 } as const;
/** Within one priority, what the others may follow from comes first. */
const SOURCES: Array<CheckKind | string> = ["e2e", "unit", "types", "build"];

export function fixesOf({ findings, tasks, criteria, checks }: Evidence): Fix[] {
  const kinds = new Map(checks.flatMap(({ kind, checks }) => checks.map(({ name }) => [name, kind])));
  const causes = new Map(criteria.map(({ id, cause }) => [id, cause]));
  const open = findings.filter(({ status }) => status !== "closed");
  const fromFinding = ({
    severity,
    check,
    role,
    title,
    detail,
    file,
    line,
    criterion,
    status,
    cause,
  }: FindingRecord): Fix => ({
    priority: PRIORITY[severity],
    source: kinds.get(check ?? "") ?? role,
    message: title,
    detail,
    file,
    line,
    criteria: criterion === undefined ? [] : [criterion],
    blocks: status !== "noted",
    cause: cause ?? causes.get(criterion ?? ""),
  });
  const stuck = tasks
    .filter(({ status }) => status === "failed" || status === "parked")
    .map(({ id, status, reason, covers }): Fix => {
      const message = `Task ${id} ${status === "failed" ? "failed" : "needs a person"}`;
      return { priority: PRIORITY.task, source: "task", message, detail: reason, criteria: covers, blocks: true };
    });
  const unverified = criteria
    .filter(({ label, evidence }) => label === "unverified" && evidence !== undefined)
    .map(({ id, evidence: detail }): Fix => {
      const message = `Criterion ${id} could not be verified`;
      return { priority: PRIORITY.unverified, source: "qa", message, detail, criteria: [id], blocks: true };
    });
  const reported = new Set(open.map(({ check, criterion }) => (criterion === undefined ? check : "stories")));
  const redBefore = checks
    .flatMap((kind) => kind.checks)
    .filter(({ name, status }) => status === "failed" && !reported.has(name))
    .flatMap(({ name, kind, errors }) =>
      (errors.length > 0 ? errors : [{ message: "It fails." }]).map(({ message, file, line }): Fix => {
        const about = { message: `${name}: ${headline(message)}`, file, line };
        return { priority: PRIORITY.redBefore, source: kind, ...about, criteria: [], blocks: false };
      }),
    );
  return [...open.map(fromFinding), ...stuck, ...unverified, ...redBefore].sort(
    (a, b) =>
      Number(b.blocks) - Number(a.blocks) ||
      a.priority - b.priority ||
      SOURCES.indexOf(b.source) - SOURCES.indexOf(a.source),
  );
}
