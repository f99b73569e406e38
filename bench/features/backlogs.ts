const title = (n: number): string => `Let a visitor filter list ${n} by its date`;
const steps = (n: number): string[] => [`Open /lists/${n}`, "Choose last week", "See only that week's rows"];
const bullets = (n: number): string =>
  steps(n)
    .map((step) => `- ${step}`)
    .join("\n");
/** Each item depends on one far behind it, and some on their neighbour too. */
const needs = (n: number): number[] => [n >> 1, ...(n % 3 === 0 ? [n - 1] : [])].filter((other) => other > 0);
const json = (value: unknown): string => JSON.stringify(value, null, 2);

/** By the file's name: its text, for items numbered from 1. */
export const BACKLOGS: Record<string, (items: number[]) => string> = {
  "sprint.md": (items) =>
    items
      .map((n) => {
        const depends = n > 1 ? ` [depends: ${needs(n).map((other) => `t${other}`)}]` : "";
        return `### [ ] t${n}${depends}\n\n${title(n)}.\n\n**Done**:\n\n${bullets(n)}\n`;
      })
      .join("\n"),
  "taskmaster.json": (items) =>
    json({
      tasks: items.map((id) => ({
        id,
        title: title(id),
        status: "pending",
        dependencies: needs(id),
        testStrategy: steps(id).join(". "),
      })),
    }),
  "spec-kit.md": (items) =>
    items
      .map((n) => `${n % 50 === 1 ? `\n## Phase ${n}\n\n` : ""}- [ ] T${String(n).padStart(3, "0")} [P] ${title(n)}\n`)
      .join(""),
  "prd.json": (items) =>
    json({
      userStories: items.map((n) => ({ id: `US-${n}`, title: title(n), acceptanceCriteria: steps(n), passes: false })),
    }),
  "feature_list.json": (items) => json(items.map((n) => ({ description: title(n), steps: steps(n), passes: false }))),
  "app_spec.xml": (items) => {
    const features = items.map(
      (n) => `<feature_${n}><title>${title(n)}</title><test_steps>\n${bullets(n)}\n</test_steps></feature_${n}>\n`,
    );
    return `<project_specification><core_features>\n${features.join("")}</core_features></project_specification>\n`;
  },
  "todo.md": (items) => items.map((n) => `- [ ] ${title(n)}\n`).join(""),
  "prose.md": (items) => items.map((n) => `## List ${n}\n\n${title(n)}.\n\n${bullets(n)}\n`).join("\n"),
};
