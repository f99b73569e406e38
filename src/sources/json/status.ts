import type { Node } from "jsonc-parser";
import { type Fields, fieldsOf, pickText, plainKey, textOf } from "./fields.ts";

const FLAGS = ["passes", "passed", "passing", "complete", "completed", "done", "implemented"];
const STATUSES = ["status", "state"];
const DONE = /^(done|completed?|pass(ed|es|ing)?|implemented|finished|verified|closed|shipped|已?完成)$/;
const OPEN = /^(pending|todo|notstarted|open|failing)$/;
const DROPPED = /^(cancell?ed|deferred|obsolete|wontfix|wontdo|dropped|skipped|removed|superseded|deprecated)$/;

const statusOf = (fields: Fields) => pickText(fields, STATUSES) ?? "";

/** `completed` may hold a date instead, and is then no flag. */
function flagOf(fields: Fields): string | undefined {
  return FLAGS.find((key) => /^(true|false|yes|no|1|0)$/i.test(textOf(fields.get(key))));
}

/** A flag such as `passes` outranks a status. */
export function isDone(fields: Fields): boolean {
  const flag = flagOf(fields);
  return flag ? /^(true|yes|1)$/i.test(textOf(fields.get(flag))) : DONE.test(plainKey(statusOf(fields)));
}

/** The status of an item that its owner does not want built. */
export function droppedAs(fields: Fields): string | undefined {
  return !isDone(fields) && DROPPED.test(plainKey(statusOf(fields))) ? statusOf(fields) : undefined;
}

/** Returns the function that gives the fields which mark an item, in the words that this file already uses. */
export function statusMarker(objects: Node[]): (object: Node, done: boolean) => Record<string, string | boolean> {
  const used = objects.map((object) => statusOf(fieldsOf(object)));
  const word = (pattern: RegExp) => used.find((status) => pattern.test(plainKey(status)));
  const open = word(OPEN) ?? "pending";
  const finished = word(DONE) ?? (/^(failing|not.?started)$/.test(open) ? "passing" : "done");
  return (object, done) => {
    const fields = fieldsOf(object);
    const status = STATUSES.find((key) => fields.get(key)?.type === "string");
    const flag = flagOf(fields) ?? (status ? undefined : "passes");
    const stale = status && DONE.test(plainKey(statusOf(fields))) !== done;
    return { ...(flag && { [flag]: done }), ...(stale && { [status]: done ? finished : open }) };
  };
}
