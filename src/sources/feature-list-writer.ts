import { parse } from "jsonc-parser";
import { UsageError } from "../core/errors.ts";
import type { Criterion } from "../core/work.ts";
import { Document } from "./document.ts";
import { featureContainer, featureNodes } from "./formats/feature-list.ts";
import { firstError, inspect } from "./inspect.ts";
import { append } from "./json/edits.ts";
import { jsonOf } from "./json/tree.ts";
import { Damage } from "./limits.ts";

const NAME = "feature_list.json";
const HINT = "Mend it or move it away, then run the same command again.";

/** A new `feature_list.json`, or the existing one with the criteria that it lacks at its end. */
export function renderFeatureList(criteria: Criterion[], existing?: Uint8Array): Uint8Array {
  if (!existing?.length) return listOf(criteria.map(featureOf));
  const { document, list, known } = open(existing);
  const missing = criteria.filter(({ id }) => !known.has(id));
  if (missing.length === 0) return existing;
  const unit = /^[ \t]+(?=\S)/m.exec(document.text)?.[0] ?? "  ";
  const render = (gap: string) =>
    missing.map((criterion) => {
      const json = JSON.stringify(featureOf(criterion), null, /[\r\n]/.test(gap) ? unit : undefined);
      return (list.type === "object" ? `${JSON.stringify(criterion.id)}: ` : "") + json.replaceAll("\n", gap);
    });
  return document.edited([append(document, list, render)]);
}

/** Only from a list that is still laid out as it was written here. One that a person has reshaped stays as it is. */
export function withoutFeatures(bytes: Uint8Array, ids: string[]): Uint8Array {
  if (ids.length === 0) return bytes;
  const features: unknown = parse(Buffer.from(bytes).toString());
  if (!Array.isArray(features) || !listOf(features).equals(bytes)) return bytes;
  const gone = new Set(ids);
  return listOf(features.filter((feature) => !gone.has(String(feature?.id))));
}

function listOf(features: unknown[]): Buffer {
  return Buffer.from(`${JSON.stringify(features, null, 2)}\n`);
}

function open(bytes: Uint8Array) {
  const { backlog, entries } = inspect(bytes, NAME);
  const error = firstError(backlog);
  const refusal = (cause: string) =>
    new UsageError(`Cannot add to ${NAME}${error?.line ? `, line ${error.line}` : ""}. ${cause}`, HINT);
  try {
    const document = new Document(bytes, NAME);
    const root = jsonOf(document);
    const nodes = root && featureNodes(root);
    const parent = nodes?.at(-1)?.parent;
    const list = parent?.type === "property" ? parent.parent : (parent ?? (root && featureContainer(root)));
    const usable = nodes?.length === 0 || (!error && backlog.entry === "plan");
    if (!list || !usable) throw refusal(error?.message ?? `It is in another format: ${backlog.format}.`);
    return { document, list, known: new Set(entries.map(({ id }) => id)) };
  } catch (thrown) {
    throw thrown instanceof Damage ? refusal(thrown.message) : thrown;
  }
}

function featureOf({ id, text, priority, category, steps, depends, timeoutMinutes, imported }: Criterion): object {
  // Other tools that read this file expect a number where the id is one.
  const written = (one: string) => (/^[1-9]\d{0,8}$/.test(one) ? Number(one) : one);
  return {
    id: written(id),
    description: text,
    priority,
    category,
    test_steps: steps ?? [],
    dependencies: depends?.map(written),
    timeout_minutes: timeoutMinutes,
    passes: imported ?? false,
    qa_validated: false,
  };
}
