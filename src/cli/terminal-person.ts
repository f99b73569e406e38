import { relative } from "node:path";
import pLimit from "p-limit";
import type { Person } from "../core/person.ts";
import { count, dollars, firstLine } from "../core/text.ts";
import type { Plan } from "../core/work.ts";
import type { Progress } from "./progress.ts";
import { type Prompts, plainPrompts, richPrompts } from "./view/prompts.ts";
import { canRedraw } from "./view/terminal.ts";

const TASKS_SHOWN = 20;

/** Asks on the terminal, one prompt at a time, while the lanes that need no answer work on. */
export function terminalPerson(progress: Pick<Progress, "during">): Person {
  const prompts = canRedraw(process.stderr) ? richPrompts : plainPrompts;
  const oneAtATime = pLimit(1);
  const turn = <Answer>(signal: AbortSignal, prompt: () => Promise<Answer>): Promise<Answer | undefined> =>
    oneAtATime(() => (signal.aborted ? undefined : progress.during(prompt)));
  return {
    answer: (questions, signal) =>
      turn(signal, async () => {
        const answers: string[] = [];
        for (const { question, default: proposed } of questions) {
          const place = questions.length > 1 ? ` (${answers.length + 1} of ${questions.length})` : "";
          const answer = await prompts.line({ message: question + place, proposed }, signal);
          if (answer === undefined) return undefined;
          answers.push(answer);
        }
        return answers;
      }),
    approve: (plan, path, signal) => turn(signal, () => approve(prompts, plan, path, signal)),
    answerTask: (task, question, signal) =>
      turn(signal, () =>
        prompts.line({ message: `Task ${task} asks: ${question}`, proposed: "leave it for later" }, signal),
      ),
    raiseCap: (budgetUsd, [, high], signal) =>
      turn(signal, async () => {
        const amount = (typed: string): number => Number(typed.replace(/^\$/, ""));
        const query = {
          message: `This may cost up to ${dollars(high)}, and the run pauses at its cap. A new cap, in dollars?`,
          proposed: `keep ${dollars(budgetUsd)}`,
          complain: (typed: string) =>
            typed === "" || (Number.isFinite(amount(typed)) && amount(typed) > 0)
              ? undefined
              : "Type a number above 0.",
        };
        const typed = await prompts.line(query, signal);
        return typed ? amount(typed) : undefined;
      }),
  };
}

async function approve(
  prompts: Prompts,
  { tasks, criteria }: Plan,
  path: string,
  signal: AbortSignal,
): ReturnType<Person["approve"]> {
  const open = tasks.filter(({ imported }) => !imported);
  const lines = open.slice(0, TASKS_SHOWN).map(({ id, detail }) => `${id}: ${firstLine(detail)}`);
  if (open.length > TASKS_SHOWN) lines.push(`and ${open.length - TASKS_SHOWN} more`);
  prompts.list(`${count(open.length, "task")}, ${count(criteria.length, "criterion", "criteria")}`, lines);
  const choices = [
    { value: "approve", label: "Approve", hint: "with any edits that you have saved" },
    { value: "change", label: "Ask for changes" },
    { value: "later", label: "Decide later" },
  ];
  const choice = await prompts.choose(`Build this plan? You can edit ${relative(".", path)} first.`, choices, signal);
  if (choice !== "change") return choice === "approve" || undefined;
  const feedback = await prompts.line({ message: "What should change?", proposed: "decide later" }, signal);
  return feedback ? { feedback } : undefined;
}
