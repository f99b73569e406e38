// Reads an execution manifest. Nothing ever writes one.
import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import picomatch from "picomatch";
import { UsageError } from "../core/errors.ts";
import { FOLLOW_UP_KINDS, type Scope, type Seat, SPECIALISTS, type Team, usualTeam } from "../core/team.ts";
import { clip } from "../core/text.ts";
import { DEFAULT_PROVIDER } from "../store/config/defaults.ts";
import type { Warn } from "../store/config/layer.ts";
import { problemsIn } from "../store/config/problems.ts";
import { isShareable } from "../store/inside.ts";
import { readTextFile } from "../store/read-file.ts";
import { type Manifest, type ManifestAgent, manifestSchema } from "./manifest-schema.ts";

const MAX_LENGTH = 1_000_000;
const PROBLEMS_SHOWN = 10;
const NOTES_LIMIT = 8000;
const MODES = { inherit: undefined, autopilot: "auto", step_by_step: "step" } as const;

type Hosted = Manifest & { host: string };

/** `warn` is told of each thing that the file asks for and does not get. */
export function readManifest(root: string, path: string, warn: Warn, usualHost = DEFAULT_PROVIDER): Team {
  const name = relative(root, path).startsWith("..") ? path : relative(root, path);
  const given = parseManifest(name, readTextFile(path));
  const manifest = { ...given, host: given.host ?? usualHost };
  const note: Warn = (message) => warn(`${name}: ${message}`);
  const { agents, cycle_limits: limits, orchestration } = manifest;
  const enabled = SPECIALISTS.filter((specialist) => agents[specialist]?.enabled);
  for (const key of ["dev", "qa"] as const)
    if (agents[key]?.enabled === false) note(`${key} cannot be disabled, so it runs.`);
  const seats: Team["seats"] = {};
  for (const key of (["dev", "qa", ...SPECIALISTS] as const).filter((key) => agents[key] || given.host)) {
    const seat = seatOf(manifest, key, agents[key], note);
    for (const role of key === "dev" ? ["developer", "fixer"] : [key]) seats[role] = seat;
  }
  const { dev_qa: qa, tester, pentester, validator } = limits;
  return {
    manifest: name,
    enabled,
    seats,
    scopes: scopesOf(root, manifest, note),
    owners: ownersOf(manifest, enabled),
    cycleLimits: Object.fromEntries(
      Object.entries({ qa, tester, pentester, validator }).filter(([, limit]) => limit !== undefined),
    ) as Team["cycleLimits"],
    mode: MODES[orchestration?.mode ?? "inherit"],
    maxCheckpoints: orchestration?.max_checkpoints,
  };
}

function parseManifest(name: string, text: string): Manifest {
  if (text.length > MAX_LENGTH)
    throw new UsageError(`${name} is too long for a manifest: over ${MAX_LENGTH} characters.`);
  const errors: ParseError[] = [];
  let data: unknown;
  try {
    data = parse(text, errors, { allowTrailingComma: true });
  } catch {
    throw new UsageError(`${name} is nested too deeply for a manifest.`);
  }
  const [error] = errors;
  if (error) {
    const cause = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    const line = text.slice(0, error.offset).split("\n").length;
    throw new UsageError(`${name}:${line}: the file is not valid JSON: ${cause.toLowerCase()}.`);
  }
  const problems = problemsIn(data, manifestSchema).slice(0, PROBLEMS_SHOWN);
  if (problems.length === 0) return manifestSchema.parse(data);
  throw new UsageError(problems.map(({ message }) => `${name}: ${clip(message, 300)}`).join("\n"));
}

function seatOf(manifest: Hosted, name: string, agent: ManifestAgent | undefined, note: Warn): Seat {
  const { strategy, allow_cross_host: mayCross } = manifest.capacity_policy;
  const host = agent?.host ?? manifest.host;
  const effort = agent?.reasoning_effort;
  const declared = (agent?.fallbacks ?? []).map((fallback) => ({
    host: fallback.host ?? host,
    model: modelOf(fallback.model),
    effort: (fallback.host ?? host) === host ? effort : undefined,
    on: fallback.on,
  }));
  const fallbacks = declared.filter((fallback) => strategy === "fallback" && (mayCross || fallback.host === host));
  if (agent?.enabled) {
    const needs = strategy === "fallback" ? "allow_cross_host" : 'the strategy "fallback"';
    if (fallbacks.length < declared.length)
      note(`a fallback of ${name} is not used without ${needs} in capacity_policy.`);
    if (agent.writable_roots.length > 0) note(`the writable_roots of ${name} do not widen the sandbox.`);
  }
  return { name, host, model: modelOf(agent?.model), effort, fallbacks };
}

function modelOf(model: string | undefined): string | undefined {
  return model === "configured-default" ? undefined : model;
}

function scopesOf(root: string, manifest: Hosted, note: Warn): Scope[] {
  const { strategy, lanes = {} } = manifest.development_lanes ?? {};
  const enabled = Object.entries(lanes).filter(([, lane]) => lane.enabled);
  if (strategy === "single") {
    if (enabled.length > 0) note('its lanes are not used without the strategy "split".');
    return [];
  }
  return enabled.map(([name, lane]) => {
    const prompt = lane.prompt && join(root, lane.prompt);
    const notes = prompt && existsSync(prompt) && isShareable(root, prompt) ? readTextFile(prompt) : "";
    return {
      ...seatOf(manifest, name, lane, note),
      writePaths: lane.write_paths,
      pattern: patternOf(lane.write_paths),
      notes: clip(notes, NOTES_LIMIT),
    };
  });
}

/** A folder holds all that is below it. Parentheses are plain text, as in a route group's name. */
function patternOf(paths: string[]): string {
  const globs = paths.flatMap((path) => (path.endsWith("*") ? [path] : [path, `${path}/**`]));
  return globs.map((glob) => picomatch.makeRe(glob.replace(/[()]/g, "\\$&"), { dot: true }).source).join("|");
}

function ownersOf({ chain_work_policy: policy }: Manifest, enabled: Team["enabled"]): Team["owners"] {
  if (policy?.enabled === false) return {};
  const wanted = { ...usualTeam().owners, ...policy?.owner_by_kind };
  const standIn = enabled.find((name) => name === policy?.fallback_owner);
  const owners: Team["owners"] = {};
  for (const kind of FOLLOW_UP_KINDS) {
    const owner = wanted[kind];
    if (owner && owner !== "dev") owners[kind] = enabled.includes(owner) ? owner : (standIn ?? owner);
  }
  return owners;
}
