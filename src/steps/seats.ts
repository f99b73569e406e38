// Runs a session on the host and model that the manifest names. Nothing stands in for them unless it is declared.
import { BUILT_IN, takesEffort } from "../agents/catalogue.ts";
import { type AgentRequest, type AgentResult, ProviderError } from "../agents/provider.ts";
import { standIn } from "../agents/stand-in.ts";
import { messageOf, UsageError } from "../core/errors.ts";
import type { Happening } from "../core/events.ts";
import { scopeOf } from "../core/scopes.ts";
import type { RunState } from "../core/state.ts";
import type { FallbackCause, Runner, Seat } from "../core/team.ts";
import type { Config } from "../store/config/types.ts";
import type { RunContext } from "./context.ts";

const CAUSES: Partial<Record<ProviderError["kind"], FallbackCause>> = { account: "unavailable", throttled: "capacity" };

export async function runSeated(context: RunContext, request: AgentRequest): Promise<AgentResult> {
  const { state, provider } = context;
  const seat = seatFor(state, request);
  if (!seat || isOverruled(state, seat)) return provider.run(request);
  let first: ProviderError;
  try {
    return await runOn(context, seat, request);
  } catch (error) {
    first = refusal(error);
  }
  const reasons = [first.message];
  let last = first;
  for (const fallback of seat.fallbacks) {
    if (!fallback.on.includes(CAUSES[first.kind] as FallbackCause)) continue;
    const taken = { seat: seat.name, from: nameOf(seat), to: nameOf(fallback), reason: first.message };
    try {
      return await standIn(taken, request, (asked) => runOn(context, fallback, asked));
    } catch (error) {
      const refused = refusal(error);
      reasons.push(`${nameOf(fallback)}: ${refused.message}`);
      if (last.kind !== "throttled") last = refused;
    }
  }
  throw last.kind === "throttled" ? last : new ProviderError("account", unseated(state, seat, reasons.join("; ")));
}

/** Before anything is spent: says who pays for each other host, and holds the run if a seat has none that is ready. */
export async function checkSeats(context: RunContext): Promise<Happening[]> {
  const { state } = context;
  const seats = seatsInUse(state);
  const runnersOf = (seat: Seat): Runner[] => [seat, ...seat.fallbacks.filter(({ on }) => on.includes("unavailable"))];
  const faults = new Map<string, string>();
  const notes = seats
    .filter((seat) => ignoresEffort(context.config, seat))
    .map(
      ({ name, host }): Happening => ({
        type: "note",
        text: `${host} takes no reasoning_effort, so ${name} goes without.`,
      }),
    );
  const payers = new Set<string>();
  for (const runner of runnersElsewhere(context)) {
    const { host, model } = runner;
    try {
      requireHost(context.config, host);
      const account = await context.provider.account?.(model, [{ provider: host, model }]);
      if (account) payers.add(`Work on ${host} is paid by: ${account.payer}`);
    } catch (error) {
      faults.set(nameOf(runner), messageOf(error));
    }
  }
  for (const text of payers) notes.push({ type: "note", text });
  const reasons = seats
    .filter((seat) => runnersOf(seat).every((runner) => faults.has(nameOf(runner))))
    .map((seat) => unseated(state, seat, faults.get(nameOf(seat)) as string));
  return reasons.length > 0 ? [{ type: "run.held", reason: reasons.join("\n") }] : notes;
}

/** Each host and model that the manifest names, beside those of the run's own provider. */
export function runnersElsewhere({ state, config }: RunContext): Runner[] {
  const runners = seatsInUse(state).flatMap((seat): Runner[] => [seat, ...seat.fallbacks]);
  const distinct = new Map(runners.map((runner) => [nameOf(runner), runner]));
  return [...distinct.values()].filter(({ host }) => host !== config.provider);
}

function seatsInUse(state: RunState): Seat[] {
  const { team, specialists, charter } = state;
  if (charter.verifies) return [];
  const roles = ["developer", "qa", ...specialists.keys()];
  return [...roles.flatMap((role) => team.seats[role] ?? []), ...team.scopes].filter(
    (seat) => !isOverruled(state, seat),
  );
}

function seatFor({ team, tasks }: RunState, { role, task: id }: AgentRequest): Seat | undefined {
  const task = role === "developer" ? tasks.get(id ?? "")?.task : undefined;
  return (task && scopeOf(team, task)) ?? (Object.hasOwn(team.seats, role) ? team.seats[role] : undefined);
}

async function runOn(
  { provider, config, state }: RunContext,
  runner: Runner,
  request: AgentRequest,
): Promise<AgentResult> {
  const { host } = runner;
  requireHost(config, host);
  // A model from flags or config means nothing to another host.
  const model = host === request.provider ? (state.choices.model ?? runner.model ?? request.model) : runner.model;
  return provider.run({ ...request, provider: host, model, effort: runner.effort });
}

/** `--provider` is a person's word, and wins over the manifest. */
function isOverruled({ choices }: RunState, { host }: Seat): boolean {
  return choices.provider !== undefined && choices.provider !== host;
}

function ignoresEffort({ providers }: Config, { host, effort }: Seat): boolean {
  const agent = (providers[host] ?? BUILT_IN[host])?.agent;
  return effort !== undefined && agent !== undefined && !takesEffort(agent);
}

function requireHost({ providers }: Config, host: string): void {
  const hosts = Object.keys({ ...BUILT_IN, ...providers });
  if (!hosts.includes(host)) throw new UsageError(`there is no host named ${host}, only ${hosts.join(", ")}`);
}

/** Any other failure is the session's own, and no reason to change its host. */
function refusal(error: unknown): ProviderError {
  // A host that is unknown, or not installed or set up.
  if (error instanceof UsageError) return new ProviderError("account", messageOf(error));
  if (error instanceof ProviderError && CAUSES[error.kind]) return error;
  throw error;
}

function unseated({ team }: RunState, seat: Seat, why: string): string {
  return `${seat.name} cannot run on ${nameOf(seat)}: ${why.replace(/\.$/, "")}. In ${team.manifest}, name another, or declare a fallback with "on": ["unavailable"].`;
}

function nameOf({ host, model }: Runner): string {
  return model ? `${host} (${model})` : host;
}
