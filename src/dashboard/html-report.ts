// The dashboard's evidence view as one file, which needs no server and loads nothing.
import type { RunState } from "../core/state.ts";
import { pickRun, runDir } from "../store/runs.ts";
import { openRepo } from "../workspace/git/repo.ts";
import { asItStands } from "../workspace/standing.ts";
import { pageDocument } from "./document.ts";
import { type EvidenceView, evidenceView, readScreenshot } from "./views/evidence.ts";
import { type Patch, patchesOf } from "./views/patches.ts";

/** So that the file can still be sent by mail. The page says where something was left out. */
const PATCH_BYTES = 8 * 2 ** 20;
const SCREENSHOT_BYTES = 10 * 2 ** 20;
const LANDINGS_AT_ONCE = 100;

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
  const landings = [...state.history.keys()];
  const found: Record<string, Patch> = {};
  let room = PATCH_BYTES;
  for (let first = 0; first < landings.length; first += LANDINGS_AT_ONCE) {
    const batch = landings.slice(first, first + LANDINGS_AT_ONCE);
    const read = room > 0 ? await patchesOf(repo, state, batch) : undefined;
    for (const landing of batch) {
      const patch = (room > 0 && read?.get(landing)) || leftOut;
      room -= patch.text.length;
      found[`patch/${landing}`] = patch;
    }
  }
  return found;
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
