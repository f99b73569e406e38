// A workspace's teams, states and labels.
import { UsageError } from "../../../core/errors.ts";
import { clip, some } from "../../../core/text.ts";
import type { IssueStatus } from "../../../core/tracker.ts";
import type { Linear } from "./client.ts";
import { idFor } from "./ids.ts";
import type { Nodes } from "./operations.ts";

export type Team = Nodes["teams"];
export type Target = Exclude<IssueStatus, "cancelled">;

const STATE_TYPES: Record<Target, string[]> = {
  todo: ["unstarted", "backlog"],
  started: ["started"],
  done: ["completed"],
};

export function listTeams(teams: Team[]): string {
  return some(
    teams.map(({ key, name }) => `${key} (${name})`),
    20,
  );
}

/** By id, key or name. */
export function teamNamed(teams: Team[], wanted: string): Team {
  const team = teams.find(({ id, key, name }) =>
    [id, key, name].some((one) => one.toLowerCase() === wanted.toLowerCase()),
  );
  if (!team)
    throw new UsageError(
      `Linear has no team ${wanted} for this key.`,
      `Set LINEAR_TEAM_ID to one of: ${listTeams(teams)}.`,
    );
  return team;
}

export class Workflow {
  readonly #linear: Linear;
  readonly #states = new Map<string, Array<Nodes["states"]>>();

  constructor(linear: Linear) {
    this.#linear = linear;
  }

  /** The team's first state of the type: In Progress comes before In Review. */
  async stateFor(team: string, target: Target): Promise<string> {
    const states = this.#states.get(team) ?? (await this.#linear.all("states", { team }));
    this.#states.set(
      team,
      states.sort((a, b) => a.position - b.position),
    );
    const [state] = STATE_TYPES[target].flatMap((wanted) => states.filter(({ type }) => type === wanted));
    if (!state) throw new UsageError(`A Linear team has no state of the type ${STATE_TYPES[target][0]}.`);
    return state.id;
  }

  /** Gives a category's label ids. A key that may not create labels goes without. */
  async labelsFor(team: string, categories: string[]): Promise<(category?: string) => string[]> {
    const nameOf = (category: string): string => clip(category, 80).toLowerCase();
    const read = async (): Promise<Map<string, string>> => {
      const labels = categories.length > 0 ? await this.#linear.all("labels") : [];
      const usable = labels.filter((label) => !label.isGroup && (label.team?.id ?? team) === team);
      return new Map(usable.map(({ id, name }) => [nameOf(name), id]));
    };
    let known = await read();
    const missing = [...new Map(categories.map((name) => [nameOf(name), name]))].filter(([name]) => !known.has(name));
    if (missing.length > 0) {
      const inputs = missing.map(([key, name]) => ({ id: idFor(team, key), teamId: team, name: clip(name, 80) }));
      await this.#linear.create("IssueLabel", inputs).catch((error) => {
        if (!(error instanceof UsageError)) throw error;
      });
      known = await read();
    }
    return (category = "") => [known.get(nameOf(category)) ?? []].flat();
  }
}
