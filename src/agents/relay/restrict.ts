// A vendor fetches what a request links to, and that would be a way around the sandbox's network rules.
import { isTable } from "../../core/json.ts";
import type { ModelRequest, Wire } from "./wires.ts";

const LEFT_OUT = "[A link to a file was left out.]";
const ADDRESS_FIELD = /(url|uri|file_?id)$/i;
/** What a tool takes and gives, which a vendor only reads. */
const TOOL_DATA = new Set(["args", "response", "tools"]);

/** The part of a request that may be passed on. */
export function restrict(wire: Wire, body: ModelRequest): object {
  const entries = Object.entries(wire.offer(body)).flatMap(([name, value]) => {
    if (wire.conversation.includes(name)) return [[name, withoutLinks(value, wire)]];
    return wire.fields.includes(name) ? [[name, value]] : [];
  });
  return Object.fromEntries(entries);
}

/** Every API has its content in lists of parts. A part with a link becomes a note. */
function withoutLinks(value: unknown, wire: Wire): unknown {
  if (Array.isArray(value))
    return value.map((part) => (hasLink(part) ? wire.textPart(LEFT_OUT) : withoutLinks(part, wire)));
  if (!isTable(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, inner]) => [name, TOOL_DATA.has(name) ? inner : withoutLinks(inner, wire)]),
  );
}

function hasLink(part: unknown): boolean {
  if (!isTable(part)) return false;
  return Object.entries(part).some(([name, value]) => {
    if (typeof value !== "string") return !TOOL_DATA.has(name) && hasLink(value);
    // `file_data` is meant for base64, which has no colon, but some gateways take an address there.
    const isAddress = ADDRESS_FIELD.test(name) || (name === "file_data" && value.includes(":"));
    return isAddress && !value.startsWith("data:");
  });
}
