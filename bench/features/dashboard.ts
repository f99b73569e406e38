import { hashOf } from "../../src/store/hash.ts";
import { launchChromium, linkOf } from "../../test/support/browser.ts";
import { milliseconds } from "../engine/shared.ts";
import { pageTime } from "../page-time.ts";
import { SLIPWAY_CLI } from "../race/contenders.ts";
import { type Cost, PROBED_NODE, type Row } from "./measure.ts";

/** A page's place in the address, and an element that shows that its data has been drawn. */
type Pages = Record<string, [fragment: string, selector: string]>;

/**
 * One launch of the real server. A route costs the server's own processor time, and the first pays for reading the
 * journals. A page costs that of the browser's main thread. PROJECT stands for the project's id.
 */
export function dashboard(routes: string[], pages: Pages): Row {
  return {
    name: "dashboard",
    async *measure(project) {
      const placed = (text: string): string => text.replace("PROJECT", hashOf(project.dir).slice(0, 8));
      const command = [...PROBED_NODE, SLIPWAY_CLI, "dashboard", "--no-open", "--port", "0", "--json"];
      const server = project.run(command, { ipc: true, reject: false });
      let usedMs = 0;
      const costOf = async (work: () => Promise<unknown>): Promise<Cost> => {
        const [before, clockMs] = [usedMs, await milliseconds(work)];
        const [usage] = await Promise.all([server.getOneMessage(), server.sendMessage("usage")]);
        const { userCPUTime, systemCPUTime, maxRSS } = usage as NodeJS.ResourceUsage;
        usedMs = (userCPUTime + systemCPUTime) / 1000;
        return { cpuMs: usedMs - before, clockMs, megabytes: maxRSS / 1024 };
      };
      try {
        const link = linkOf(server);
        yield ["`dashboard`", await costOf(() => link)];
        for (const route of routes) {
          const name = `GET \`${route.replace(/^runs\/PROJECT\/[^/]+/, "…")}\``;
          yield [name, await costOf(async () => get(await link, placed(route)))];
        }
        yield* pageCosts(await link, pages, placed);
      } finally {
        server.kill();
        await server;
      }
    },
  };
}

async function get(link: string, route: string): Promise<void> {
  const authorization = `Bearer ${new URL(link).searchParams.get("token")}`;
  const response = await fetch(new URL(`/api/${route}`, link), { headers: { authorization } });
  const text = await response.text();
  if (!response.ok) throw new Error(`${route}: ${text}`);
}

async function* pageCosts(link: string, pages: Pages, placed: (text: string) => string): AsyncIterable<[string, Cost]> {
  const browser = await launchChromium();
  try {
    for (const [name, [fragment, selector]] of Object.entries(pages)) {
      const page = await browser.newPage();
      await page.goto(link.replace(/\?.*/, ""));
      const busy = await pageTime(page);
      const clockMs = await milliseconds(async () => {
        await page.goto(`${link}#${placed(fragment)}`, { waitUntil: "commit" });
        await page.waitForFunction((shown) => document.querySelector(shown), selector, { timeout: 120_000 });
      });
      yield [`page: ${name}`, { cpuMs: await busy(), clockMs }];
      await page.close();
    }
  } finally {
    await browser.close();
  }
}
