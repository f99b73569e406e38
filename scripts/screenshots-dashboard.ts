// Makes the dashboard's pictures in docs/images from a real run of the demo: npx tsx scripts/screenshots-dashboard.ts
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa } from "execa";
import { stageDemo } from "../src/demo/stage.ts";
import { DEMO_REQUEST } from "../src/demo/work.ts";
import { launchChromium, linkOf } from "../test/support/browser.ts";

const root = join(import.meta.dirname, "..");
await execa(process.execPath, [join(root, "scripts/build.mjs")], { stdio: "inherit" });

const demo = await stageDemo({ delayMs: 2_000 });
const slipway = (...args: string[]) =>
  execa(process.execPath, [join(root, "dist/cli/main.js"), ...args, "-C", demo.dir], {
    env: demo.env,
    extendEnv: false,
    stdin: "ignore",
    reject: false,
  });
const dashboard = slipway("dashboard", "--no-open", "--port", "0", "--json");
const link = await linkOf(dashboard);
const build = slipway("build", DEMO_REQUEST, "--yes", "--lanes", "3", "--quiet");
build.stderr.pipe(process.stderr);
const browser = await launchChromium();
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  const shoot = (name: string) => page.screenshot({ path: join(root, "docs/images", name), fullPage: true });
  page.setDefaultTimeout(150_000);
  await page.goto(link);
  await page.locator("a.run").click();
  // Late enough for every kind of step to be on the timeline.
  await page.locator(".at-work li", { hasText: "fixer" }).filter({ hasNotText: "Starting" }).waitFor();
  await shoot("dashboard.png");

  if ((await build).exitCode !== 0) throw new Error("The demo was not approved.");
  await page.emulateMedia({ colorScheme: "dark" });
  await page.getByRole("link", { name: "the evidence" }).click();
  await page.locator(".diff").first().waitFor();
  await shoot("dashboard-evidence.png");
} finally {
  await browser.close();
  for (const child of [dashboard, build]) child.kill();
  await Promise.all([dashboard, build]);
  await demo.close();
  rmSync(dirname(demo.dir), { recursive: true, force: true });
}
