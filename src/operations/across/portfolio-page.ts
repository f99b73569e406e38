import { paragraphs } from "../../core/prompt-parts.ts";
import { table, text } from "../../report/markdown-text.ts";
import type { Visited } from "./across.ts";
import type { QuickWin, Surveyed } from "./portfolio.ts";

export function renderPortfolio(projects: Array<Visited<Surveyed>>, quickWins: QuickWin[]): string {
  const wins = quickWins.map(({ project, title, impact, effort }, rank) => [
    rank + 1,
    text(project),
    text(title),
    impact,
    effort,
  ]);
  const entries = projects.flatMap(({ name, result }) => {
    const entry = result?.entry;
    return entry ? [[name, entry.goal, entry.stack.join(", "), entry.state].map((cell) => text(cell))] : [];
  });
  const others = projects
    .filter(({ result }) => !result?.entry)
    .map(({ name, skipped, error, result }) =>
      [name, skipped ?? error ?? result?.reasons.join(" ") ?? "It has not started."].map((cell) => text(cell)),
    );
  const part = (title: string, head: string[], rows: Array<Array<string | number>>): string =>
    rows.length > 0 ? `## ${title}\n\n${table(head, rows)}` : "";
  return `${paragraphs(
    "# Portfolio",
    part("Quick wins", ["Rank", "Project", "Change", "Impact", "Effort"], wins),
    part("Projects", ["Project", "Goal", "Stack", "State"], entries),
    part("Left out", ["Project", "Why"], others),
  )}\n`;
}
