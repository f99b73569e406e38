// Specs, and a team that builds their features as modules of the small Node project.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { criteriaIn } from "./team.ts";

/** One feature tag for each title. */
export function xmlSpec(titles, { name = "Kit", overview = "A library for numbers." } = {}) {
  const features = titles.map(
    (title, index) => `    <feature_${index + 1}>
      <title>${title}</title>
      <description>It offers ${title} to every caller.</description>
      <priority>${(index % 4) + 1}</priority>
      <category>core</category>
      <test_steps>
        1. Use ${title}
        2. See its answer
      </test_steps>
    </feature_${index + 1}>`,
  );
  return `<project_specification>
  <project_name>${name}</project_name>
  <overview>${overview}</overview>
  <core_features>
${features.join("\n")}
  </core_features>
</project_specification>
`;
}

/** Each part is long enough to be a section of its own. */
export function proseSpec(parts) {
  const sections = parts.map((part) => `## ${part}\n\n${`The ${part} part does its own job well. `.repeat(90)}`);
  return `# Kit\n\n## Overview\n\nA library for numbers.\n\n${sections.join("\n\n")}\n`;
}

export function featuresIn(dir) {
  return JSON.parse(readFileSync(join(dir, "feature_list.json"), "utf8"));
}

export const titlesOf = (features) => features.map(({ description }) => description.split(":")[0]);

/** A planner that gives all that it is shown to one task, with a new name each time. */
export function oneTaskPlanner() {
  let plans = 0;
  return ({ prompt }) => ({
    tasks: [{ id: `plan${++plans}`, detail: "Build it.", depends: [], covers: criteriaIn(prompt) }],
  });
}

export const notesIn = (events) =>
  events
    .filter(({ type }) => type === "note")
    .map(({ text }) => text)
    .join("\n");
