// The dashboard's evidence view as one file, which needs no server and loads nothing.
import pLimit from "p-limit";
import type { RunState } from "../core/state.ts";
import { pickRun, runDir } from "../store/runs.ts";
import { openRepo } from "../workspace/git/repo.ts";
import { asItStands } from "../workspace/standing.ts";
import { pageDocument } from "./document.ts";
import { type EvidenceView, evidenceView, type Patch, patchOf, readScreenshot } from "./views/evidence.ts";

/** So that the file can still be sent by mail. The page says where something was left out. */
const PATCH_BYTES = 8 * 2 ** 20;
const SCREENSHOT_BYTES = 10 * 2 ** 20;

export async function renderHtmlReport(root: string, run: string): Promise<string> {
  const state = await asItStands(root, pickRun(root, run));
  const evidence = evidenceView(state);
  const resources = {
    evidence,
    ...(await patches(root, state)),
    ...screenshots(runDir(root, state.charter.run), evidence),
  };
  return pageDocument({ title: `${evidence.title} · Slipway`, plainText: inPlainText(evidence), resources }).html;
}

async function patches(root: string, state: RunState): Promise<Record<string, Patch>> {
  const repo = await openRepo(root);
  const leftOut = { text: "", problem: "This diff is left out, to keep the file small. `slipway diff` shows it." };
  let room = PATCH_BYTES;
  const entry = async (landing: number): Promise<[string, Patch]> => {
    const patch = (room > 0 && (await patchOf(repo, state, landing))) || leftOut;
    room -= patch.text.length;
    return [`patch/${landing}`, patch];
  };
  const limit = pLimit(4);
  return Object.fromEntries(await Promise.all(state.history.map((_, landing) => limit(entry, landing))));
}

/** Every story's last screenshot comes before any of the earlier ones. */
function screenshots(dir: string, { criteria }: EvidenceView): Record<string, string> {
  const lists = criteria.map((criterion) => criterion.screenshots);
  const found: Record<string, string> = {};
  let room = SCREENSHOT_BYTES;
  for (const name of [...lists.flatMap((list) => list.slice(-1)), ...lists.flatMap((list) => list.slice(0, -1))]) {
    const png = room > 0 ? readScreenshot(dir, name) : undefined;
    room -= png?.length ?? 0;
    if (png) found[`screenshot/${name}`] = `data:image/png;base64,${png.toString("base64")}`;
  }
  return found;
}

function inPlainText({ title, status, reasons, summary, attention, criteria }: EvidenceView): string {
  return [
    [`${title}: ${status}`, ...reasons],
    summary.map(([name, text]) => `${name}: ${text}`),
    ...attention.map((group) => [group.title, ...group.items.map(({ subject }) => `- ${subject}`)]),
    criteria.map(({ id, label, text }) => `[${label}] ${id}: ${text}`),
  ]
    .map((lines) => lines.join("\n"))
    .join("\n\n");
}
