import * as z from "zod";
import { STORY_ACTIONS } from "../core/evidence.ts";
import { FOLLOW_UP_KINDS, SPECIALISTS } from "../core/team.ts";
import { PLANNED_KINDS, SIZES } from "../core/work.ts";

// Descriptions live in the role prompts. These schemas travel with every request, so they stay bare.
const texts = z.array(z.string());

const finding = z.object({
  severity: z.enum(["critical", "high", "medium", "low"]),
  title: z.string(),
  detail: z.string(),
  file: z.string().optional(),
  line: z.number().optional(),
  /** The id of an earlier finding that is still not mended. */
  repeats: z.string().optional(),
});

const spec = z.object({
  size: z.enum(SIZES),
  criteria: z.array(
    z.object({
      id: z.string(),
      text: z.string(),
      steps: texts.optional(),
      priority: z.number().optional(),
      category: z.string().optional(),
    }),
  ),
  questions: z.array(z.object({ question: z.string(), default: z.string() })),
  requirements: texts.optional(),
  edgeCases: texts.optional(),
  risks: texts.optional(),
  kind: z.enum(PLANNED_KINDS).optional(),
});

const plan = z.object({
  tasks: z.array(
    z.object({
      id: z.string(),
      detail: z.string(),
      depends: texts,
      covers: texts,
      kind: z.enum(PLANNED_KINDS).optional(),
      paths: texts.optional(),
    }),
  ),
  context: z.string().optional(),
});

const judgement = z.object({ ready: z.boolean(), feedback: z.string().optional() });

const work = z.object({
  outcome: z.enum(["done", "blocked"]),
  summary: z.string(),
  question: z.string().optional(),
  testChanges: z.array(z.object({ test: z.string(), reason: z.string() })).optional(),
  noRedReason: z.string().optional(),
  proofs: z.array(z.object({ criterion: z.string(), test: z.string() })).optional(),
});

export const storySteps = z.array(
  z.object({ action: z.enum(STORY_ACTIONS), target: z.string().optional(), value: z.string().optional() }),
);

const qa = z.object({
  criteria: z.array(
    z.object({
      id: z.string(),
      result: z.enum(["pass", "fail", "unverified"]),
      evidence: z.string(),
      command: z.string().optional(),
      test: z.string().optional(),
      story: storySteps.optional(),
    }),
  ),
  findings: z.array(finding),
});

const review = z.object({
  findings: z.array(finding),
  lessons: texts.optional(),
  acceptedExceptions: texts.optional(),
});

const followUp = finding.extend({ kind: z.enum(FOLLOW_UP_KINDS).optional(), allowed_fix_paths: texts.optional() });

const inspection = z.object({ findings: z.array(followUp) });

/** QA's, only in a run that has specialists. */
export const qaWithCalls = qa.extend({ findings: z.array(followUp.extend({ call: z.enum(SPECIALISTS).optional() })) });

const advice = z.object({ advice: z.string() });

const roadmap = z.object({
  title: z.string(),
  goal: z.enum(["launch", "publish", "complete"]),
  archetype: z.string(),
  target: z.string(),
  validate: texts,
  phases: z.array(z.object({ title: z.string(), steps: texts })),
  success: texts,
});

const evaluation = z.object({
  met: z.boolean(),
  reason: z.string(),
  remaining: texts.optional(),
  progressed: z.boolean().optional(),
  needsPerson: z.boolean().optional(),
});

const entry = z.object({
  goal: z.string(),
  stack: texts,
  state: z.string(),
  quickWins: z.array(
    z.object({
      title: z.string(),
      impact: z.enum(["high", "medium", "low"]),
      effort: z.enum(["minutes", "hours", "days"]),
    }),
  ),
});

/** The kinds of output that a role can name in its frontmatter. */
export const OUTPUTS = { spec, plan, judgement, work, qa, review, inspection, advice, roadmap, evaluation, entry };

export type OutputKind = keyof typeof OUTPUTS;
export type Output<Kind extends OutputKind> = z.infer<(typeof OUTPUTS)[Kind]>;
