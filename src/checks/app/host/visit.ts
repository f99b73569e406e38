import { randomBytes } from "node:crypto";
import { JSON_FIELD, UNIQUE } from "../../stories/steps.ts";
import type { App } from "./app.ts";
import type { Chromium } from "./chromium.ts";
import { CookieJar } from "./cookies.ts";
import type { Job } from "./job.ts";
import { Notes, Tab } from "./tab.ts";

export interface Surroundings {
  app: App;
  chromium: Chromium;
  env: NodeJS.ProcessEnv;
  waitMs: number;
}

/** What the last goto, request or run step gave. */
export interface Reply {
  from: "goto" | "request" | "run";
  status: number;
  output: string;
  headers?: Headers;
}

const VIEW_LENGTH = 8000;

/** One story's state: its browser context, cookies, replies and background commands. */
export class Visit {
  readonly around: Surroundings;
  /** Letters only, so that it is valid in most names. */
  readonly unique: string = [...randomBytes(8)].map((byte) => String.fromCharCode(97 + (byte % 26))).join("");
  readonly notes: Notes = new Notes();
  readonly cookies: CookieJar = new CookieJar();
  readonly jobs: Job[] = [];
  readonly jsonBodies: unknown[] = [];
  tab?: Tab;
  reply?: Reply;
  /** True when the page, and not a reply, was the last thing that a step touched. */
  isOnPage = false;

  constructor(around: Surroundings) {
    this.around = around;
  }

  async openTab(): Promise<Tab> {
    if (this.tab) return this.tab;
    const context = await this.around.chromium.newContext();
    context.setDefaultTimeout(this.around.waitMs);
    this.tab = new Tab(context, this.notes);
    await this.cookies.moveTo(context);
    await context.newPage();
    return this.tab;
  }

  requireTab(): Tab {
    if (!this.tab) throw new Error("no page is open: put a goto step first");
    return this.tab;
  }

  fillIn(text: string): string {
    return text.replaceAll(UNIQUE, this.unique).replace(JSON_FIELD, (placeholder, path: string) => {
      const keys = path.split(/[.[\]]+/).filter(Boolean);
      const found = this.jsonBodies
        .map((body) => keys.reduce((value, key) => (value as Record<string, unknown> | undefined)?.[key], body))
        .findLast((value) => value !== undefined);
      if (found === undefined) throw new Error(`no response so far has ${placeholder}`);
      return typeof found === "string" ? found : JSON.stringify(found);
    });
  }

  /** What an agent sees after its steps. */
  async view(): Promise<string> {
    const text = await this.#describe().catch(() => "The page could not be read.");
    // The agent then writes the placeholder in its story, and not this visit's value.
    const shown = text.replaceAll(this.unique, UNIQUE);
    return shown.length > VIEW_LENGTH
      ? `${shown.slice(0, VIEW_LENGTH)}\n… ${shown.length - VIEW_LENGTH} more characters`
      : shown;
  }

  async close(): Promise<void> {
    for (const job of this.jobs) job.stop();
    await this.tab?.context.close().catch(() => {});
  }

  async #describe(): Promise<string> {
    if (this.tab && this.isOnPage) {
      await this.tab.settle(150);
      const { page } = this.tab;
      return `Page ${page.url().replace(/^http:\/\/localhost:\d+/, "")}\n${await page.ariaSnapshot()}`;
    }
    if (!this.reply) return "";
    const { from, status, output, headers } = this.reply;
    const shown = ["content-type", "location"].filter((name) => headers?.has(name));
    const lines = shown.map((name) => `${name}: ${headers?.get(name)}`);
    return [`${from === "run" ? "Exit code" : "Status"} ${status}`, ...lines, output].join("\n");
  }
}
