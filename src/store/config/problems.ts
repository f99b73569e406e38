import * as z from "zod";
import type { SettingPath } from "./file.ts";
import { unknownSetting } from "./nearest.ts";

export interface SettingProblem {
  path: SettingPath;
  message: string;
}

/** Says what is wrong with `data`, one setting at a time. Empty when it fits the schema. */
export function problemsIn(data: unknown, schema: z.ZodType): SettingProblem[] {
  const issues = schema.safeParse(data).error?.issues ?? [];
  return issues.flatMap((issue) => explain(issue, [], schema));
}

function explain(issue: z.core.$ZodIssue, outer: SettingPath, root: z.ZodType): SettingProblem[] {
  const path = [...outer, ...(issue.path as SettingPath)];
  if (issue.code === "unrecognized_keys") {
    const beside = tablesAt(root, path).flatMap((table) =>
      Object.keys(table.shape).map((key) => dotted([...path, key])),
    );
    const known = [...beside, ...allNames(root)];
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: unknownSetting(dotted([...path, key]), known, beside),
    }));
  }
  if (issue.code === "invalid_union") {
    // The form that the person was writing is the one whose type matched.
    const meant = issue.errors.find((form) => !form.some((i) => i.code === "invalid_type" && i.path.length === 0));
    if (meant) return meant.flatMap((inner) => explain(inner, path, root));
    const forms = issue.errors.flat().flatMap((inner) => (inner.code === "invalid_type" ? [inner.expected] : []));
    return [{ path, message: `"${dotted(path)}": expected ${forms.join(" or ")}.` }];
  }
  const { message } = (issue.code === "invalid_key" && issue.issues[0]) || issue;
  const reason = message.endsWith("received undefined") ? "it is missing" : message.replace(/^[^:]*: /, "");
  return [{ path, message: `${JSON.stringify(dotted(path))}: ${reason}.` }];
}

function dotted(path: SettingPath): string {
  return path.filter((part) => typeof part === "string").join(".");
}

function tablesAt(schema: unknown, path: SettingPath): z.ZodObject[] {
  if (schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) return tablesAt(schema.unwrap(), path);
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => tablesAt(option, path));
  const [part, ...rest] = path;
  if (schema instanceof z.ZodObject) return part === undefined ? [schema] : tablesAt(schema.shape[part], rest);
  if (schema instanceof z.ZodArray && typeof part === "number") return tablesAt(schema.element, rest);
  if (schema instanceof z.ZodRecord && typeof part === "string") return tablesAt(schema.valueType, rest);
  return [];
}

function allNames(root: z.ZodType, path: string[] = []): string[] {
  return tablesAt(root, path)
    .flatMap((table) => Object.keys(table.shape))
    .flatMap((key) => [dotted([...path, key]), ...allNames(root, [...path, key])]);
}
