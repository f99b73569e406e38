import { relative } from "node:path";
import { isCancel, note, select, text } from "@clack/prompts";
import pLimit from "p-limit";
import { dollars } from "../core/caps.ts";
import { clip, count, firstLine } from "../core/text.ts";
import type { Plan } from "../core/work.ts";
import type { Person } from "../engine/person.ts";
import { plain } from "./output.ts";
import type { Progress } from "./progress.ts";

const TASKS_SHOWN = 20;

/** Asks on the terminal, one prompt at a time, while the lanes that need no answer work on. */
export function terminalPerson(progress: Pick<Progress, "during">): Person {
  const oneAtATime = pLimit(1);
  const turn = <Answer>(prompt: () => Promise<Answer>): Promise<Answer> => oneAtATime(() => progress.during(prompt));
  return {
    answer: (questions, signal) =>
      turn(async () => {
        const answers: string[] = [];
        for (const { question, default: proposed } of questions) {
          const answer = await line(question, proposed, signal);
          if (answer === undefined) return undefined;
          answers.push(answer);
        }
        return answers;
      }),
    approve: (plan, path, signal) => turn(() => approve(plan, path, signal)),
    answerTask: (task, question, signal) =>
      turn(() => line(`Task ${task} asks: ${question}`, "leave it for later", signal)),
    raiseCap: (budgetUsd, [, high], signal) =>
      turn(async () => {
        const message = `This may cost up to ${dollars(high)}, and the run pauses at its cap. A new cap, in dollars?`;
        const isAmount = (typed = ""): boolean => typed === "" || Number(typed.replace("$", "")) > 0;
        const typed = await line(message, `keep ${dollars(budgetUsd)}`, signal, (value) =>
          isAmount(value) ? undefined : "Type a number.",
        );
        return typed ? Number(typed.replace("$", "")) : undefined;
      }),
  };
}

async function approve({ tasks, criteria }: Plan, path: string, signal: AbortSignal): ReturnType<Person["approve"]> {
  const open = tasks.filter(({ imported }) => !imported);
  const lines = open.slice(0, TASKS_SHOWN).map(({ id, detail }) => clip(`${id}: ${firstLine(detail)}`, 70));
  if (open.length > TASKS_SHOWN) lines.push(`and ${open.length - TASKS_SHOWN} more`);
  const title = `${count(open.length, "task")}, ${count(criteria.length, "criterion", "criteria")}`;
  note(plain(lines.join("\n")), title, { output: process.stderr });
  const options = [
    { value: "approve", label: "Approve", hint: "with any edits that you have saved" },
    { value: "change", label: "Ask for changes" },
    { value: "later", label: "Decide later" },
  ];
  const message = plain(`Build this plan? You can edit ${relative(".", path)} first.`);
  const choice = answerOf(await select({ message, options, signal, output: process.stderr }), signal);
  if (choice !== "change") return choice === "approve" || undefined;
  const feedback = await line("What should change?", "", signal);
  return feedback ? { feedback } : undefined;
}

async function line(
  message: string,
  placeholder: string,
  signal: AbortSignal,
  validate?: (value: string | undefined) => string | undefined,
): Promise<string | undefined> {
  const options = {
    message: plain(message),
    placeholder: plain(placeholder),
    validate,
    signal,
    output: process.stderr,
  };
  return answerOf(await text(options), signal)?.trim();
}

/** A prompt swallows Ctrl+C, which must still interrupt the run. */
function answerOf(answer: string | symbol, signal: AbortSignal): string | undefined {
  if (!isCancel(answer)) return answer as string;
  if (!signal.aborted) process.emit("SIGINT");
  return undefined;
}
