// Which issue each of a spec's features has already, even if its words have changed since. Pure.
import { firstLine } from "../../../core/text.ts";
import type { Criterion } from "../../../core/work.ts";
import { slug } from "../../ids.ts";
import { titleOf } from "../text.ts";
import type { Issue } from "../types.ts";
import { isOwn } from "./ids.ts";

/** The share of their runs of three letters that two wordings of one feature have in common. */
const ALIKE = 0.6;
/** A spec keeps its order, so a feature is compared only with the next few issues that have lost theirs. */
const NEARBY = 50;

export interface Filing {
  issues: Map<string, Issue>;
  /** By feature: the id that its words give. */
  ids: Map<string, string>;
  /** By such an id: the issue that has those words from a spec now. */
  wordings: Map<string, Issue>;
  /** The issues that the project was made with, in order. */
  founding: Set<string>;
}

/**
 * By feature. A whole spec stands for all of its issues. A further one may use a title again for something else, and so
 * must be close in its words too.
 */
export function matchFeatures(features: Criterion[], filing: Filing, isWhole: boolean): Map<string, Issue> {
  const matches = new Map<string, Issue>();
  const free = new Set(filing.issues.values());
  const matchBy = (find: (feature: Criterion) => Issue | undefined): void => {
    for (const feature of features) {
      const issue = matches.has(feature.id) ? undefined : find(feature);
      if (issue && free.delete(issue)) matches.set(feature.id, issue);
    }
  };
  matchBy(({ id }) => filing.wordings.get(filing.ids.get(id) ?? ""));
  matchBy(({ id }) => filing.issues.get(filing.ids.get(id) ?? ""));

  const [featureTitles, issueTitles] = [byOwnTitle(features), byOwnTitle([...filing.issues.values()])];
  matchBy((feature) => {
    const title = slug(titleOf(feature));
    const issue = featureTitles.get(title) && issueTitles.get(title);
    if (!issue || !(isWhole || isOwn(issue.id))) return undefined;
    // In a person's "API: rate limits", what comes before the colon is only an area.
    const titleSuffices = isWhole && (isOwn(issue.id) || slug(firstLine(issue.text)) === title);
    return titleSuffices || likeness(runsIn(feature), runsIn(issue)) >= ALIKE ? issue : undefined;
  });

  // Only the spec that the project was made from shows which issues have lost their feature.
  if (!isWhole || ![...matches.values()].some(({ id }) => filing.founding.has(id))) return matches;
  const lost = [...free].filter(({ id }) => filing.founding.has(id)).map((issue) => ({ issue, runs: runsIn(issue) }));
  matchBy((feature) => {
    const runs = runsIn(feature);
    const scores = lost.slice(0, NEARBY).map((one) => likeness(runs, one.runs));
    const best = Math.max(...scores);
    return best >= ALIKE ? lost.splice(scores.indexOf(best), 1)[0]?.issue : undefined;
  });
  return matches;
}

/** A title that several share, such as "API", names none of them. */
function byOwnTitle<Item extends Pick<Criterion, "text">>(items: Item[]): Map<string, Item | undefined> {
  const titled = new Map<string, Item | undefined>();
  for (const item of items) {
    const title = slug(titleOf(item));
    titled.set(title, titled.has(title) ? undefined : item);
  }
  return titled;
}

function runsIn({ text, steps = [] }: Pick<Criterion, "text" | "steps">): Set<string> {
  const letters = slug([text, ...steps].join(" "));
  return new Set(Array.from({ length: letters.length - 2 }, (_, index) => letters.slice(index, index + 3)));
}

function likeness(a: Set<string>, b: Set<string>): number {
  return (2 * [...a].filter((run) => b.has(run)).length) / (a.size + b.size || 1);
}
