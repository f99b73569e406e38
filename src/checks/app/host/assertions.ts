import type { StoryStep } from "../../../core/evidence.ts";
import { appAddress, scoped, subjectOf } from "../../stories/steps.ts";
import type { Perform } from "./actions.ts";
import { find } from "./target.ts";
import { containsText, excerpt, matchesAddress, tightJson } from "./text.ts";
import type { Reply, Visit } from "./visit.ts";
import { eventually, matches } from "./wait.ts";

/** A page that is still loading lacks everything, so absence counts only once it has been quiet for this long. */
const QUIET_MS = 250;

function insist(holds: boolean, seen: string): void {
  if (!holds) throw new Error(seen);
}

function lastReply(visit: Visit): Reply {
  if (!visit.reply) throw new Error("there is no reply yet: put a goto, request or run step first");
  return visit.reply;
}

export const describeReply = ({ from, status, output }: Reply): string =>
  `the ${from === "run" ? "exit code" : "status"} was ${status}, with ${excerpt(output, from === "run")}`;

async function expectText(visit: Visit, step: StoryStep, wanted: boolean): Promise<void> {
  const { target, value } = scoped(step);
  const judge = (text: string) =>
    insist(containsText(text.toLowerCase(), value.toLowerCase()) === wanted, `the text was ${excerpt(text)}`);
  if (!visit.tab && !target) return judge(lastReply(visit).output);
  const tab = visit.requireTab();
  if (!wanted) await tab.settle(QUIET_MS);
  await eventually(visit, async () => {
    const scope = target ? await find(tab.page, target, "any") : tab.page.locator("body");
    insist(scope !== undefined || !wanted, "nothing visible matches that target");
    judge((await scope?.allInnerTexts())?.join("\n") ?? "");
  });
}

export const ASSERTIONS: Record<Extract<StoryStep["action"], `expect${string}`>, Perform> = {
  expectText: (visit, step) => expectText(visit, step, true),
  expectNoText: (visit, step) => expectText(visit, step, false),
  expectVisible: (visit, step) => eventually(visit, () => matches(visit, subjectOf(step), "any")),
  async expectHidden(visit, step) {
    const tab = visit.requireTab();
    await tab.settle(QUIET_MS);
    await eventually(visit, async () => insist(!(await find(tab.page, subjectOf(step), "any")), "it is visible"));
  },
  expectValue: (visit, step) =>
    eventually(visit, async () => {
      const field = (await matches(visit, step.target?.trim() ?? "", "field")).first();
      const values = await field.evaluate((node: HTMLInputElement | HTMLSelectElement) => {
        if ("selectedOptions" in node) return [node.value, node.selectedOptions[0]?.label];
        const isBox = node.type === "checkbox" || node.type === "radio";
        return [isBox ? `${node.checked}` : (node.value ?? node.getAttribute("aria-checked") ?? node.textContent)];
      });
      insist(values.includes(step.value), `the value was ${excerpt(values[0] ?? "")}`);
    }),
  expectUrl: (visit, step) =>
    eventually(visit, async () => {
      const url = visit.requireTab().page.url();
      const [seen, wanted] = [url, subjectOf(step)].map((address) => appAddress(address)?.path);
      insist(seen !== undefined && matchesAddress(seen, wanted ?? ""), `the address was ${seen ?? url}`);
    }),
  async expectStatus(visit, step) {
    const reply = lastReply(visit);
    insist(reply.status === Number(scoped(step).value), describeReply(reply));
  },
  async expectOutput(visit, step) {
    const { target, value } = scoped(step);
    const { output, headers } = lastReply(visit);
    const header = /^header:\s*(\S+)$/i.exec(target ?? "")?.[1];
    const text = header ? (headers?.get(header) ?? "") : output;
    const holds =
      containsText(text, value) || (/["]\s*:/.test(value) && containsText(tightJson(text), tightJson(value)));
    insist(holds, `the ${header ? "header" : "output"} was ${excerpt(text)}`);
  },
};
