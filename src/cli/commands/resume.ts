import type { Instruction } from "../../core/instructions.ts";
import { sit } from "../sit.ts";
import type { SittingFlags } from "../surface/flags.ts";

interface ResumeFlags extends SittingFlags {
  answer?: string[];
  task?: string;
  retry?: boolean;
  skip?: string[];
}

export function resume(run: string | undefined, flags: ResumeFlags): Promise<number> {
  const { answer, task, retry, skip = [] } = flags;
  const instructions: Instruction[] = skip.map((id) => ({ kind: "skip", task: id }));
  if (answer) instructions.push({ kind: "answer", answers: answer, task });
  if (retry) instructions.push({ kind: "retry", task });
  return sit(flags, (orchestrator, options) => orchestrator.resume({ ...options, run, instructions }));
}

export function revise(text: string, run: string | undefined, flags: SittingFlags): Promise<number> {
  return sit(flags, (orchestrator, options) => orchestrator.revise(text, { ...options, run }));
}
