// Which project and team a new run belongs to.
import { UsageError } from "../../../core/errors.ts";
import type { LinearProject } from "../../../core/tracker.ts";
import type { Opening } from "../open.ts";
import type { Linear } from "./client.ts";
import { idFor } from "./ids.ts";
import type { Nodes } from "./operations.ts";
import { listTeams, teamNamed } from "./workflow.ts";

export type ProjectNode = Nodes["projects"];

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** The short id at the end of a project's address. */
function slugIn(name: string): string | undefined {
  return /(?:^|\/project\/[^/]*?)([\da-f]{12})(?:[/?#]|$)/.exec(name)?.[1];
}

export function isNamed({ project, name }: LinearProject, wanted: string): boolean {
  return project === wanted || name.toLowerCase() === wanted.toLowerCase();
}

export async function projectsNamed(linear: Linear, name: string): Promise<ProjectNode[]> {
  const slug = slugIn(name);
  const byName = { name: { eqIgnoreCase: name } };
  const filter = UUID.test(name) ? { id: { eq: name } } : slug ? { or: [byName, { slugId: { eq: slug } }] } : byName;
  return linear.all("projects", { filter });
}

export async function requireProject(linear: Linear, name: string): Promise<ProjectNode> {
  const [project, ...others] = (await projectsNamed(linear, name)).filter(({ trashed }) => !trashed);
  if (!project) throw new UsageError(`Linear has no project ${name} for this key.`);
  if (others.length > 0)
    throw new UsageError(`Linear has several projects named ${name}.`, "Give --project its address.");
  return project;
}

export async function chooseTeam(linear: Linear, wanted: string | undefined, { person }: Opening): Promise<string> {
  const teams = await linear.all("teams");
  const [first] = teams;
  if (wanted) return teamNamed(teams, wanted).id;
  if (!first) throw new UsageError("This Linear key is in no team.");
  if (teams.length === 1) return first.id;
  const question = { question: `Which Linear team takes the project? ${listTeams(teams)}`, default: first.key };
  const answers = await person?.answer([question], new AbortController().signal);
  if (!answers) throw new UsageError("Linear has several teams.", `Set LINEAR_TEAM_ID to one of: ${listTeams(teams)}.`);
  return teamNamed(teams, answers[0]?.trim() || first.key).id;
}

/** The same in every clone, so that a source never gets a second project, whatever became of its first run. */
export async function ownProjectId({ repo }: Opening, team: string, source: string): Promise<string> {
  const { commit } = await repo.head();
  const origin = commit ? await repo.git(["rev-list", "--max-parents=0", "--first-parent", commit]) : repo.root;
  return idFor("project", team, origin, source);
}
