// What was spent, summed from journals.
import { NO_TOKENS, roundUsd, type Tokens, totalTokens, type Usage } from "../core/usage.ts";
import { JournalReader } from "../store/journal-reader.ts";
import { listRuns, pickRun, projectRoot, runDir } from "../store/runs.ts";

const GROUPINGS = ["run", "role", "task", "model", "endpoint"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** `input_tokens` includes the cached ones, so `total_tokens` is input plus output. */
export interface UsageRow {
  sessions: number;
  calls: number;
  input_tokens: number;
  output_tokens: number;
  cache_read_tokens: number;
  cache_write_tokens: number;
  total_tokens: number;
  /** Of models with no known price. `cost_usd` leaves them out. */
  unpriced_tokens: number;
  cost_usd: number;
}

/** `summary` and `endpoint_breakdown` have the fields of autonomous-coding's `token-consumption-report.json`. */
export type UsageReport = {
  summary: {
    total_sessions: number;
    total_api_calls: number;
    total_input_tokens: number;
    total_output_tokens: number;
    total_cache_read_tokens: number;
    total_cache_write_tokens: number;
    total_tokens: number;
    unpriced_tokens: number;
    estimated_cost_usd: number;
    /** Some of it was under a subscription, where dollars are not billed. */
    notional: boolean;
  };
} & Record<`${Grouping}_breakdown`, Record<string, UsageRow>>;

export interface UsageScope {
  /** By default, the latest open run, or else the latest of all. */
  run?: string;
  all?: boolean;
}

interface Charge extends Record<Grouping, string> {
  session: string;
  notional: boolean;
  usage: Usage;
}

class Tally {
  readonly #sessions = new Set<string>();
  readonly #sum: Tokens = { ...NO_TOKENS };
  #calls = 0;
  #usd = 0;
  #unpriced = 0;

  add({ session, usage }: Charge): void {
    this.#sessions.add(session);
    for (const kind of Object.keys(this.#sum) as Array<keyof Tokens>) this.#sum[kind] += usage[kind];
    this.#calls += usage.calls;
    this.#usd += usage.costUsd;
    if (usage.unpriced) this.#unpriced += totalTokens(usage);
  }

  get row(): UsageRow {
    const sum = this.#sum;
    return {
      sessions: this.#sessions.size,
      calls: this.#calls,
      input_tokens: totalTokens(sum) - sum.outputTokens,
      output_tokens: sum.outputTokens,
      cache_read_tokens: sum.cacheReadTokens,
      cache_write_tokens: sum.cacheWriteTokens,
      total_tokens: totalTokens(sum),
      unpriced_tokens: this.#unpriced,
      cost_usd: roundUsd(this.#usd),
    };
  }
}

/** For the project that holds `dir`. It takes no lock, so it can read a run that is under way. */
export function usageReport(dir: string, { run, all = false }: UsageScope = {}): UsageReport {
  const root = projectRoot(dir);
  const every = listRuns(root);
  const isWhole = run === undefined && (all || every.length === 0);
  const runs = isWhole ? every : [pickRun(root, run, { orEnded: true }).charter.run];
  const total = new Tally();
  const groups = GROUPINGS.map((by) => ({ by, tallies: new Map<string, Tally>() }));
  let notional = false;
  for (const name of runs) {
    for (const charge of chargesOf(root, name, runs.length > 1)) {
      total.add(charge);
      notional ||= charge.notional;
      for (const { by, tallies } of groups) {
        const tally = tallies.get(charge[by]) ?? new Tally();
        tallies.set(charge[by], tally);
        tally.add(charge);
      }
    }
  }
  const breakdowns = groups.map(({ by, tallies }) => [
    `${by}_breakdown`,
    Object.fromEntries([...tallies].map(([name, { row }]) => [name, row])),
  ]);
  return { summary: summaryOf(total.row, notional), ...Object.fromEntries(breakdowns) };
}

function* chargesOf(root: string, run: string, amongOthers: boolean): Generator<Charge> {
  // A step's key comes round again, so each ending makes what follows under that key another session.
  const endings = new Map<string, number>();
  let sitting = 0;
  let notional = false;
  for (const event of new JournalReader(runDir(root, run)).read()) {
    if (event.type === "sitting.started") sitting += 1;
    else if (event.type === "cost.quoted") notional = event.quote.notional;
    else if (event.type === "step.ended" || event.type === "step.failed")
      endings.set(event.key, (endings.get(event.key) ?? 0) + 1);
    if (event.type !== "spent") continue;
    const { key, role, task, usage } = event;
    yield {
      run,
      role,
      task: task === undefined ? "(no task)" : amongOthers ? `${run}/${task}` : task,
      model: usage.model ?? "(unknown)",
      endpoint: usage.endpoint ?? "(unknown)",
      session: [run, sitting, endings.get(key), key].join(" "),
      notional,
      usage,
    };
  }
}

function summaryOf(total: UsageRow, notional: boolean): UsageReport["summary"] {
  return {
    total_sessions: total.sessions,
    total_api_calls: total.calls,
    total_input_tokens: total.input_tokens,
    total_output_tokens: total.output_tokens,
    total_cache_read_tokens: total.cache_read_tokens,
    total_cache_write_tokens: total.cache_write_tokens,
    total_tokens: total.total_tokens,
    unpriced_tokens: total.unpriced_tokens,
    estimated_cost_usd: total.cost_usd,
    notional,
  };
}
