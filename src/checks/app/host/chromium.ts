import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join } from "node:path";
import type { Browser, BrowserContext, BrowserType, LaunchOptions } from "playwright-core";
import { messageOf } from "../../../core/errors.ts";

/** The story could not be tried, which says nothing about the app. */
export class NoBrowser extends Error {}

const FIX = "Install Chrome or Chromium (not as a snap), or set app.browser to its path in your config.";
const NAMES = ["google-chrome-stable", "google-chrome", "chromium", "chromium-browser", "microsoft-edge"];
const MAC_APPS = ["Google Chrome", "Chromium", "Microsoft Edge"];
const CALLS_NOTHING = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  "--disable-quic",
  "--no-first-run",
];

/**
 * The first line spares each context the address bar's own pages, which cost more than a short story.
 * Chromium reads only the last such list, so the rest repeats what matters in Playwright's.
 */
const UNWANTED_FEATURES = [
  "WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,SpareRendererForSitePerProcess",
  "OptimizationHints,NetworkTimeServiceQuerying,AimEnabled,PreconnectToSearch,MediaRouter,LensOverlay,Translate",
  "AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose,PaintHolding,ThirdPartyStoragePartitioning",
  "HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,AvoidCorsURLLoaderRestartOnRedirect,msForceBrowserSignIn",
];

/** One browser for all visits. Playwright is loaded when the first page is needed. */
export class Chromium {
  readonly #configured: string | undefined;
  #browser?: Promise<Browser>;

  constructor(configured: string | undefined) {
    this.#configured = configured;
  }

  async newContext(): Promise<BrowserContext> {
    this.#browser ??= this.#launch();
    const browser = await this.#browser;
    // The same on every machine, so that dates and numbers read the same in every replay.
    return browser.newContext({ viewport: { width: 1280, height: 720 }, locale: "en-US", reducedMotion: "reduce" });
  }

  async close(): Promise<void> {
    await (await this.#browser)?.close();
  }

  async #launch(): Promise<Browser> {
    const executablePath = findBrowser(this.#configured);
    try {
      // The sandbox's home folder may be read-only.
      const env = { ...process.env, XDG_CONFIG_HOME: process.env.TMPDIR, XDG_CACHE_HOME: process.env.TMPDIR };
      const args = [...CALLS_NOTHING, `--disable-features=${UNWANTED_FEATURES.join()}`];
      const browser = await playwright().launch({ executablePath, args, env, proxy: sandboxProxy() });
      return browser.once("disconnected", () => {
        this.#browser = undefined;
      });
    } catch (error) {
      throw new NoBrowser(`The browser at ${executablePath} could not start. ${FIX}\n${reasonOf(error)}`);
    }
  }
}

/** With `import`, Node would first search its 7 MB for exports, which doubles the wait. */
function playwright(): BrowserType {
  return createRequire(import.meta.url)("playwright-core").chromium;
}

/** Throws `NoBrowser`, with the fix. */
export function findBrowser(configured: string | undefined): string {
  const usual = [
    ...NAMES.flatMap((name) => (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name))),
    ...MAC_APPS.map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  ];
  const executablePath = configured || usual.find((path) => existsSync(path)) || playwright().executablePath();
  if (!existsSync(executablePath)) {
    throw new NoBrowser(`No browser was found${configured ? ` at ${configured}` : ""}. ${FIX}`);
  }
  return executablePath;
}

/** Pages reach allowed hosts through the sandbox's proxy, whose password Chromium does not take from the environment. */
function sandboxProxy(): LaunchOptions["proxy"] {
  const url = URL.parse(process.env.HTTPS_PROXY ?? "");
  if (!url) return undefined;
  const [username, password] = [url.username, url.password].map(decodeURIComponent);
  return { server: url.origin, username, password, bypass: "localhost,127.0.0.1,[::1]" };
}

function reasonOf(error: unknown): string {
  const [summary, ...log] = messageOf(error).split("\n");
  const printed = new Set(log.filter((line) => line.includes("[err]")).map((line) => line.split("[err]")[1]?.trim()));
  return [summary, ...printed].join("\n").slice(0, 1000);
}
