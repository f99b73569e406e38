// What the engine and the host program in the sandbox say to each other.
import type { StoryResult, StoryStep } from "../../core/evidence.ts";
import type { AppConfig } from "../../store/config/types.ts";

/** How long a step waits for the page to show what it names. */
export const STEP_WAIT_MS = 6000;

/** The first line on the host's standard input, which it reads before any of the project's code runs. */
export interface Greeting {
  key: string;
  app: AppConfig;
  port: number;
  tmp: string;
  ownNetwork: boolean;
}

export interface Trouble {
  status: "failed" | "unverified";
  problem: string;
}

export interface Outcome extends Omit<StoryResult, "id" | "screenshots"> {
  /** Counted from 0, like `step` below. */
  failedStep?: number;
  /** In base64. */
  screenshots: { step: number; png: string }[];
}

export interface HostApi {
  /** Ends the app if it is running, starts it, and waits until it answers. */
  startApp(command: string): Promise<{ ports: number[]; problem?: string }>;
  stopApp(): Promise<void>;
  /** The end of what the app printed since its last start. */
  appLog(): Promise<string>;
  saveFiles(): Promise<void>;
  restoreFiles(): Promise<void>;
  /** In a browser context of its own, with a screenshot for each step. */
  play(steps: StoryStep[], waitMs: number): Promise<Outcome>;
  /** For an agent: the page stays open, and `view` says what the steps led to. */
  browse(steps: StoryStep[], options: { resume: boolean; screenshot: boolean }): Promise<Outcome & { view: string }>;
}
