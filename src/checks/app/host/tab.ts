import { setTimeout as sleep } from "node:timers/promises";
import type { BrowserContext, Page, Request } from "playwright-core";

const MAX_NOTES = 20;
/** A long poll never ends, so waiting for quiet is bounded. */
const SETTLE_MS = 2000;
const SCREENSHOT_MS = 10_000;

/** What went wrong around a story without failing it. */
export class Notes {
  readonly consoleErrors: Set<string> = new Set();
  readonly failedRequests: Set<string> = new Set();

  add(kind: "consoleErrors" | "failedRequests", text: string): void {
    if (this[kind].size < MAX_NOTES) this[kind].add(text.replace(/http:\/\/localhost:\d+/g, "").slice(0, 300));
  }
}

/** A browser context, and the page in front. */
export class Tab {
  readonly context: BrowserContext;
  readonly #pending = new Set<Request>();
  #lastTraffic = 0;

  constructor(context: BrowserContext, notes: Notes) {
    this.context = context;
    const failed = (request: Request, why: unknown) => {
      if (request.url().endsWith("/favicon.ico") || why === "net::ERR_ABORTED") return;
      notes.add("failedRequests", `${request.method()} ${request.url()}: ${why}`);
    };
    const ended = (request: Request) => {
      if (this.#pending.delete(request)) this.#lastTraffic = performance.now();
    };
    context.on("request", (request) => {
      if (["document", "script", "fetch", "xhr"].includes(request.resourceType())) this.#pending.add(request);
    });
    context.on("requestfinished", ended);
    context.on("requestfailed", (request) => {
      ended(request);
      failed(request, request.failure()?.errorText);
    });
    context.on("response", (response) => {
      if (response.status() < 400) return;
      // A page seldom reads the body of an error, and until it does the request counts as unfinished.
      ended(response.request());
      failed(response.request(), response.status());
    });
    context.on("console", (message) => {
      const isError = message.type() === "error" && !message.text().startsWith("Failed to load resource");
      if (isError) notes.add("consoleErrors", message.text());
    });
    context.on("weberror", (error) => notes.add("consoleErrors", `Uncaught ${error.error()}`));
    context.on("dialog", (dialog) => dialog.accept(dialog.defaultValue()).catch(() => {}));
  }

  /** The newest, so that a story follows a link that opens another tab. */
  get page(): Page {
    const page = this.context.pages().at(-1);
    if (!page) throw new Error("the page was closed");
    return page;
  }

  /** Waits until the page's own requests are answered, and none has followed for `quietMs`. */
  async settle(quietMs: number): Promise<void> {
    const began = performance.now();
    const isBusy = () => this.#pending.size > 0 || performance.now() - Math.max(began, this.#lastTraffic) < quietMs;
    while (isBusy() && performance.now() - began < SETTLE_MS) await sleep(10);
    this.#pending.clear();
  }

  /** In base64. A page that is navigating or hung gives none. */
  screenshot(): Promise<string | undefined> {
    return Promise.race([this.#capture().catch(() => undefined), sleep(SCREENSHOT_MS, undefined, { ref: false })]);
  }

  /** Playwright's own screenshot prepares the page first, and takes twice as long. */
  async #capture(): Promise<string> {
    const session = await this.context.newCDPSession(this.page);
    const { data } = await session.send("Page.captureScreenshot", { optimizeForSpeed: true });
    await session.detach();
    return data;
  }
}
