import { homedir } from "node:os";

/** The environment that Slipway was started with. */
export type UserEnv = Record<string, string | undefined>;

export function homeOf(env: UserEnv): string {
  return env.HOME || homedir();
}

export function pick(env: UserEnv, wanted: (name: string) => boolean): Record<string, string> {
  const entries = Object.entries(env).filter(([name, value]) => value !== undefined && wanted(name));
  return Object.fromEntries(entries) as Record<string, string>;
}

export function withoutUrlCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1");
}
