import { type Check, type CheckSummary, isTestCheck } from "../../core/evidence.ts";
import { affectedStories } from "../stories/affected.ts";
import { excuse, isAccepted } from "./declarations.ts";
import { type Fault, Unverified } from "./faults.ts";
import { judgeSegment } from "./judge-segment.ts";
import { Lab } from "./lab.ts";
import { fingerprintOf, reportOf } from "./report.ts";
import { firstSegment } from "./segments.ts";
import { judgeStories, type StoryVerdict } from "./stories.ts";
import { settled } from "./together.ts";
import type { Batch, Bench, Entry, Judgement, TaskEvidence } from "./types.ts";
import { readWork, type Work } from "./work.ts";

/** Decides whether a chain of commits may land. With no entries, it checks the base itself. */
export async function judgeBatch(bench: Bench, batch: Batch): Promise<Judgement> {
  const idle: Entry = {
    task: "",
    commit: batch.base,
    kind: "engine",
    depends: [],
    covers: [],
    testChanges: [],
    proofs: [],
    accepted: [],
  };
  const entries = batch.entries.length > 0 ? batch.entries : [idle];
  try {
    const works = await settled(
      entries.map((entry, index) =>
        readWork(bench.repo, entries[index - 1]?.commit ?? batch.base, entry, batch.checks),
      ),
    );
    const [chain, stories] = await settled([judgeChain(bench, works, batch.checks), replay(bench, batch, works)]);
    return conclude(batch.entries, chain, stories);
  } catch (error) {
    if (error instanceof Unverified) return { verdict: "unverified", cause: error.message };
    throw error;
  }
}

interface Chain {
  checks: Check[];
  summaries: CheckSummary[];
  tasks: Map<string, TaskEvidence>;
  /** Each with its owner, where that is known. */
  faults: Fault[];
}

/** Segment by segment, each on the one before, until one is red. */
async function judgeChain(bench: Bench, works: Work[], checks: Check[]): Promise<Chain> {
  const chain: Chain = { checks, summaries: [], tasks: new Map(), faults: [] };
  for (let done = 0; done < works.length; ) {
    const alone = !bench.config.checks && !chain.checks.some(isTestCheck);
    const segment = firstSegment(works.slice(done) as [Work, ...Work[]], alone);
    const found = await judgeSegment(bench, segment, chain.checks);
    const entries = segment.works.map(({ entry }) => entry);
    const sole = entries.length === 1 ? entries[0]?.task : undefined;
    const faults = found.faults.map((fault) => ({ ...fault, owner: fault.owner ?? sole }));
    chain.checks = found.checks;
    chain.summaries = found.summaries;
    chain.faults = chain.faults.concat(faults);
    for (const [task, evidence] of found.tasks) chain.tasks.set(task, evidence);
    if (unexcused(entries, faults).length > 0) break;
    done += entries.length;
  }
  return chain;
}

function replay(bench: Bench, batch: Batch, works: Work[]): Promise<StoryVerdict> | undefined {
  const paths = works.flatMap(({ files }) => files.map(({ path }) => path));
  const stories = batch.allStories ? batch.stories : affectedStories(batch.stories, paths);
  if (stories.length === 0 || bench.config.waive.includes("stories")) return undefined;
  return judgeStories(new Lab(bench, batch.checks), batch.base, batch.entries.at(-1)?.commit ?? batch.base, stories);
}

const ownedBy = (entry: Entry, faults: Fault[]) => faults.filter(({ owner }) => owner === entry.task);

/** The first entry's that has any, or else those that no entry is known to have caused. */
function unexcused(entries: Entry[], faults: Fault[]): Fault[] {
  const owned = entries
    .map((entry) => excuse(entry, ownedBy(entry, faults)).unexcused)
    .find(({ length }) => length > 0);
  return owned ?? faults.filter(({ owner }) => !entries.some(({ task }) => task === owner));
}

function conclude(entries: Entry[], chain: Chain, stories: StoryVerdict | undefined): Judgement {
  const ownerOf = (fault: Fault) =>
    entries.length === 1 ? entries[0] : entries.find((entry) => excuse(entry, [fault]).unexcused.length === 0);
  const broken = (stories?.faults ?? []).map((fault) => ({ ...fault, owner: ownerOf(fault)?.task }));
  const faults = [...chain.faults, ...broken];
  const red = unexcused(entries, faults);
  if (red.length > 0) {
    const summaries = [...chain.summaries, ...(stories ? [stories.summary] : [])];
    return {
      verdict: "red",
      summaries,
      culprit: red[0]?.owner,
      report: reportOf(red),
      fingerprint: fingerprintOf(red),
    };
  }
  const tasks: [string, TaskEvidence][] = [];
  for (const entry of entries) {
    const { exceptions } = excuse(entry, ownedBy(entry, faults));
    const waiting = exceptions.filter((exception) => !isAccepted(entry, exception));
    if (waiting.length > 0) return { verdict: "exceptions", culprit: entry.task, exceptions: waiting };
    tasks.push([entry.task, { ...(chain.tasks.get(entry.task) as TaskEvidence), exceptions }]);
  }
  const summaries = [...chain.summaries, ...(stories ? [stories.withoutBroken] : [])];
  const staleStories = broken.map(({ subject }) => subject);
  return { verdict: "green", summaries, checks: chain.checks, tasks: Object.fromEntries(tasks), staleStories };
}
