// The ways to reach a person. Text is always an argument, a variable or JSON, and never part of a command.
import { homedir } from "node:os";
import { basename } from "node:path";
import { SECRET } from "../agents/endpoints/env-files.ts";
import type { Config } from "../store/config/types.ts";
import { spawnOwned } from "../workspace/processes.ts";
import type { Notice } from "./notice.ts";

export interface Notification extends Notice {
  /** The project's folder. */
  project: string;
  run: string;
}

/** It rejects with a reason that is safe to record. */
export type Channel = (notification: Notification, signal: AbortSignal) => Promise<void>;

const APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run";

export function channelsOf({ desktop, webhook, command }: Config["notify"]): Map<string, Channel> {
  const channels = new Map<string, Channel>();
  if (desktop) channels.set("desktop", showOnDesktop);
  if (webhook) channels.set("webhook", (notification, signal) => post(webhook, notification, signal));
  if (command) channels.set("command", (notification, signal) => run(["/bin/sh", "-c", command], notification, signal));
  return channels;
}

function titleOf({ project, run, event }: Notification): string {
  return `Slipway, ${basename(project)}/${run}: ${event === "question" ? "needs a person" : event}`;
}

/** Slack and Linux desktops both read these as markup. */
function withoutMarkup(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

function showOnDesktop(notification: Notification, signal: AbortSignal): Promise<void> {
  const [title, { message }] = [titleOf(notification), notification];
  const command =
    process.platform === "darwin"
      ? ["osascript", "-e", APPLESCRIPT, title, message]
      : ["notify-send", "--app-name=Slipway", "--", title, withoutMarkup(message).replaceAll("\\", "\\\\")];
  return run(command, notification, signal);
}

async function post(webhook: string, notification: Notification, signal: AbortSignal): Promise<void> {
  const url = new URL(webhook);
  const headers = new Headers({ "content-type": "application/json" });
  if (url.username || url.password) {
    const login = Buffer.from(decodeURIComponent(`${url.username}:${url.password}`));
    headers.set("authorization", `Basic ${login.toString("base64")}`);
    url.username = url.password = "";
  }
  const text = withoutMarkup(`${titleOf(notification)}. ${notification.message}`);
  const body = JSON.stringify({ ...notification, text });
  const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal }).catch((error) => {
    // A webhook's address is a secret, and an error's message can quote it.
    throw new Error(`it could not be reached (${error.cause?.code ?? error.name})`);
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`it answered ${response.status}`);
}

async function run([file = "", ...args]: string[], notification: Notification, signal: AbortSignal): Promise<void> {
  const env = Object.fromEntries([
    ...Object.entries(process.env).filter(([name]) => !SECRET.test(name)),
    ...Object.entries(notification).map(([name, value]) => [`SLIPWAY_${name.toUpperCase()}`, value]),
  ]);
  const { child, exited, stop } = spawnOwned(file, args, { cwd: homedir(), env });
  signal.addEventListener("abort", stop);
  child.stdout.resume();
  child.stderr.resume();
  child.stdin.end(`${JSON.stringify(notification)}\n`);
  const code = await exited;
  signal.removeEventListener("abort", stop);
  if (code === 127) throw new Error(`${file === "/bin/sh" ? "its program" : file} was not found`);
  if (code !== 0) throw new Error(code === undefined ? "it was ended" : `it exited with ${code}`);
}
