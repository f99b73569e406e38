// Slipway names what it creates, so that a call which is made twice creates nothing twice.
import type { Criterion } from "../../../core/work.ts";
import { hashOf } from "../../../store/hash.ts";
import { fingerprint } from "../../ids.ts";

/** The key is a person's own, so only the id tells Slipway's comments from theirs. */
const OWN = "511b3a70";

/** In the form of a version 4 UUID, which is all that Linear takes. */
export function idFor(...parts: unknown[]): string {
  const hex = hashOf(JSON.stringify(parts), 22);
  return [OWN, hex.slice(0, 4), `4${hex.slice(4, 7)}`, `8${hex.slice(7, 10)}`, hex.slice(10, 22)].join("-");
}

export function isOwn(id: string): boolean {
  return id.startsWith(OWN);
}

/** By criterion: the id of its issue. It comes from the words, so a feature that a later spec repeats has the same. */
export function issueIds(project: string, criteria: Criterion[]): Map<string, string> {
  const seen = new Map<string, number>();
  return new Map(
    criteria.map((criterion) => {
      const words = fingerprint(criterion);
      seen.set(words, (seen.get(words) ?? 0) + 1);
      return [criterion.id, idFor(project, words, seen.get(words))];
    }),
  );
}
