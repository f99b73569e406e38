import pLimit from "p-limit";
import * as z from "zod";
import { storySteps } from "../../agents/outputs.ts";
import type { AgentTool } from "../../agents/provider.ts";
import { messageOf } from "../../core/errors.ts";
import type { AppConfig } from "../../store/config/types.ts";
import type { Place } from "../../workspace/types.ts";
import { isAssertion, needsApp, readsOpenPage } from "../stories/steps.ts";
import { stepsProblem, storyProblem } from "../stories/validate.ts";
import { Stage } from "./stage.ts";

type Answer = Awaited<ReturnType<AgentTool["call"]>>;

/** An app on a shared, fixed port is stopped after this long unused, so that other lanes get their turn. */
const IDLE_MS = 20_000;

const appInput = z.object({ action: z.enum(["restart", "logs", "stop"]) });
const browseInput = z.object({ steps: storySteps, resume: z.boolean().optional(), screenshot: z.boolean().optional() });

const APP = "Restart the app (needed after editing server code), read its log, or stop it. Bash cannot reach it.";
const BROWSE =
  "Play steps on the app, starting it if needed; returns the page's accessibility snapshot or the last reply. " +
  "Each call has a new browser, unless resume. target is a path (goto, expectUrl), `POST /path` (request; value is " +
  'the body), a command (run), or an element: `button "Save"`, a label, text or CSS. value is what to type or expect.';

/** The developer's and QA's way to the app. Nothing starts until a tool is called. */
export function appTools(place: Place, { app }: { app: AppConfig }): { tools: AgentTool[]; close(): Promise<void> } {
  const stage = new Stage(place, { app, browser: true });
  const inTurn = pLimit(1);
  let idle: NodeJS.Timeout | undefined;

  function tool<Input extends z.ZodObject>(
    name: string,
    description: string,
    input: Input,
    use: (stage: Stage, input: z.infer<Input>) => Promise<Answer>,
  ): AgentTool {
    const call = async (given: unknown): Promise<Answer> => {
      clearTimeout(idle);
      try {
        const parsed = input.safeParse(given);
        return parsed.success ? await use(stage, parsed.data) : refusal(z.prettifyError(parsed.error));
      } catch (error) {
        return refusal(messageOf(error));
      } finally {
        // A host that fails to stop the app is reported by the next call.
        if (stage.holdsTurn) idle = setTimeout(() => inTurn(() => stage.stopApp()).catch(() => {}), IDLE_MS).unref();
      }
    };
    return { name, description, input, call: (given) => inTurn(call, given) };
  }

  return {
    tools: [tool("app", APP, appInput, control), tool("browse", BROWSE, browseInput, browse)],
    close() {
      clearTimeout(idle);
      return stage.close();
    },
  };
}

const refusal = (text: string): Answer => ({ text, isError: true });

async function control(stage: Stage, { action }: z.infer<typeof appInput>): Promise<Answer> {
  if (action === "logs") return { text: (await (await stage.host()).appLog()) || "The app has printed nothing." };
  if (action === "stop") {
    await stage.stopApp();
    return { text: "The app is stopped." };
  }
  const trouble = await stage.startApp();
  return trouble ? refusal(trouble.problem) : { text: `The app is running, on port ${stage.ports.join(" and ")}.` };
}

async function browse(stage: Stage, input: z.infer<typeof browseInput>): Promise<Answer> {
  const { steps, screenshot = false } = input;
  const malformed = stepsProblem(steps);
  if (malformed) return refusal(malformed);
  // Steps that open nothing can only mean the page that is open.
  const resume = input.resume ?? (steps[0] === undefined || readsOpenPage(steps[0]) || isAssertion(steps[0]));
  const host = await stage.host();
  if (stage.ports.length === 0 && (needsApp(steps) || steps.some(readsOpenPage))) {
    const trouble = await stage.startApp();
    if (trouble) return refusal(trouble.problem);
  }

  const outcome = await host.browse(steps, { resume, screenshot });
  const weakness = !resume && steps.some(isAssertion) ? storyProblem(steps) : undefined;
  const list = (title: string, items: string[]) => items.length > 0 && `${title}:\n- ${items.join("\n- ")}`;
  const parts = [
    outcome.problem ?? "All steps passed.",
    weakness && `Not valid as a story: ${weakness}`,
    list("Console errors", outcome.consoleErrors),
    list("Failed requests", outcome.failedRequests),
    outcome.view,
  ];
  const png = outcome.screenshots.at(-1)?.png;
  return {
    text: parts.filter(Boolean).join("\n"),
    png: png === undefined ? undefined : Buffer.from(png, "base64"),
    isError: outcome.status !== "passed",
  };
}
