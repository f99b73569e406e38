// The errands that make a project summary, research and a roadmap.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Errand } from "../core/errands.ts";
import { UsageError } from "../core/errors.ts";
import { fenced, paragraphs, section } from "../core/prompt-parts.ts";
import { clip, firstLine, slug } from "../core/text.ts";
import type { RunOptions } from "../engine/begin-run.ts";
import type { ErrandsInput } from "../engine/keyed-run.ts";
import { ROADMAP, readOwn, roadmapPath } from "../sources/roadmap-file.ts";
import { material } from "../steps/errand.ts";
import { hashOf } from "../store/hash.ts";
import type { Repo } from "../workspace/git/repo.ts";

export interface RoadmapInput extends Pick<RunOptions, "agentsDir"> {
  /** Research on the web first. */
  deep?: boolean;
  /** Write a research note on this, and no roadmap. */
  topic?: string;
  /** Throw `NothingToDo` if the same was asked before at this commit. */
  once?: boolean;
}

/** A file that later errands are shown: made by `errands`, or else there already, as `text`. */
export interface Material {
  errands: Errand[];
  text?: string;
}

const SUMMARY = "project-summary.md";
const STALE_LINES = 500;
const TELLING_FILE = /^(readme[^/]*|package\.json|pyproject\.toml|cargo\.toml|go\.mod|gemfile|pom\.xml)$/i;
const LONGEST_TOPIC = 100_000;

export async function roadmapErrands(repo: Repo, { deep, topic, agentsDir }: RoadmapInput): Promise<ErrandsInput> {
  if (topic !== undefined && !topic.trim()) throw new UsageError("The topic is empty.");
  if (topic && topic.length > LONGEST_TOPIC) throw new UsageError(`A topic is at most ${LONGEST_TOPIC} characters.`);
  const summary = await summaryOf(repo);
  if (topic) {
    const file = `research/${slug(firstLine(topic), hashOf(topic, 8))}.md`;
    const heading = `# ${clip(firstLine(topic).replace(/^#+ /, ""), 200)}`;
    const note = { prompt: section("The question", topic), file, heading };
    const errands = deep
      ? [...summary.errands, research(summary, note)]
      : [{ id: "research", role: "researcher", ...note }];
    const key = `topic:${deep ? "deep:" : ""}${hashOf(topic)}`;
    return { title: clip(`Research: ${firstLine(topic)}`, 100), key, errands, agentsDir };
  }
  const prompt = "Research this project's field, for its roadmap.";
  const field = deep ? [research(summary, { prompt, file: "research/deep.md" })] : [];
  const errands = [...summary.errands, ...field, roadmapErrand(repo.root, summary, { errands: field })];
  return { title: deep ? "Roadmap with research" : "Roadmap", errands, agentsDir };
}

/** Made when first needed, and again only once the project has moved on from it. */
export async function summaryOf(repo: Repo): Promise<Material> {
  const [file, head] = [`.slipway/${SUMMARY}`, await repo.resolve("HEAD")];
  const text = existsSync(join(repo.root, file)) ? readOwn(repo.root, file) : undefined;
  if (text && !(await isStale(repo, text, head))) return { errands: [], text: material("The summary", text) };
  const heading = `<!-- as of ${head ?? "no commit"} -->`;
  const prompt = "Write the project summary.";
  return { errands: [{ id: "summary", role: "researcher", prompt, file: SUMMARY, heading }] };
}

export function roadmapErrand(root: string, ...materials: Material[]): Errand {
  const earlier = roadmapPath(root);
  const prompt = paragraphs(
    "Write the project's roadmap.",
    earlier && section("Its roadmap until now. Keep what still holds", fenced(readOwn(root, earlier)), 100_000),
  );
  return informed({ id: "roadmap", role: "roadmap", prompt, file: ROADMAP }, materials);
}

export function informed(errand: Errand, materials: Material[]): Errand {
  return {
    ...errand,
    prompt: paragraphs(errand.prompt, ...materials.map(({ text }) => text)),
    after: materials.flatMap(({ errands }) => errands.map(({ id }) => id)),
  };
}

function research(summary: Material, errand: Omit<Errand, "id" | "role">): Errand {
  return informed({ id: "research", role: "deep-researcher", ...errand }, [summary]);
}

/** A summary with no stamp is a person's own, and is never replaced. */
async function isStale(repo: Repo, summary: string, head?: string): Promise<boolean> {
  const stamp = /^<!-- as of ([\w ]+) -->/.exec(summary)?.[1];
  if (!stamp || !head || stamp === head) return false;
  if (!(await repo.resolve(stamp))) return true;
  const changes = (await repo.changes(stamp, head)).filter(({ path }) => !path.startsWith(".slipway/"));
  const lines = changes.reduce((sum, change) => sum + change.lines, 0);
  return lines > STALE_LINES || changes.some(({ path }) => TELLING_FILE.test(path));
}
