// The fields of `agent-execution-{slug}.json`. Those that its own tool requires have defaults here.
import * as z from "zod";
import { EFFORTS, FALLBACK_CAUSES, FOLLOW_UP_KINDS, SPECIALISTS } from "../core/team.ts";

const name = z.string().trim().min(1).max(200);
const unused = z.unknown().optional();
const runner = { host: name.toLowerCase().optional(), model: name.optional() };
const owner = z.enum(["dev", "tester", "pentester"]);

const innerPath = z
  .string()
  .trim()
  .overwrite((path) => path.replaceAll("\\", "/").replace(/^\.\/|(?<=.)\/$/g, ""))
  .min(1)
  .max(1000)
  .regex(/^(?![/!]|[A-Za-z]:)(?!(.*\/)?\.\.(\/|$))/, "expected a path or glob inside the repository");

const agent = z.strictObject({
  enabled: z.boolean().default(true),
  ...runner,
  // With no `on`, a fallback is for capacity alone.
  fallbacks: z
    .array(z.strictObject({ ...runner, on: z.array(z.enum(FALLBACK_CAUSES)).default(["capacity"]) }))
    .default([]),
  reasoning_effort: z.enum(EFFORTS).optional(),
  writable_roots: z.array(z.string()).default([]),
  mode: unused,
  report: unused,
});

const lane = agent
  .extend({ write_paths: z.array(innerPath).max(1000).default([]), prompt: innerPath.optional() })
  .refine(({ enabled, write_paths }) => !enabled || write_paths.length > 0, "an enabled lane needs write_paths");

const optional = <Key extends string, Value extends z.ZodType>(keys: readonly Key[], value: Value) =>
  z.strictObject(Object.fromEntries(keys.map((key) => [key, value])) as Record<Key, Value>).partial();

export const manifestSchema = z.strictObject({
  version: z.literal([1, 2], "expected 1 or 2"),
  host: runner.host,
  agents: optional(["dev", "qa", ...SPECIALISTS], agent).default({}),
  development_lanes: z
    .strictObject({
      strategy: z.enum(["single", "split"]).default("split"),
      lanes: z.record(z.string().regex(/^\w[\w-]{0,79}$/, "expected a name such as back-end"), lane),
      integration_owner: z.literal("dev").optional(),
    })
    .optional(),
  capacity_policy: z
    .strictObject({
      strategy: z.enum(["pause", "retry", "wait", "fallback"]),
      allow_cross_host: z.boolean().default(false),
      max_attempts: unused,
      backoff_ms: unused,
    })
    .default({ strategy: "fallback", allow_cross_host: true }),
  cycle_limits: z.record(z.string(), z.int().nonnegative()).default({}),
  orchestration: z
    .strictObject({
      mode: z.enum(["inherit", "autopilot", "step_by_step"]).default("inherit"),
      max_checkpoints: z.int().positive().optional(),
      stop_conditions: unused,
    })
    .optional(),
  chain_work_policy: z
    .strictObject({
      enabled: z.boolean().default(true),
      owner_by_kind: optional(FOLLOW_UP_KINDS, owner).optional(),
      fallback_owner: owner.default("dev"),
      require_enabled_owner: unused,
      qa_revalidation: unused,
      block_handoff_on_actionable: unused,
    })
    .optional(),
  $schema: unused,
  feature: unused,
  generated_at: unused,
  reporting: unused,
});

export type Manifest = z.infer<typeof manifestSchema>;
export type ManifestAgent = z.infer<typeof agent>;
