import type { Env } from "../../store/home.ts";

export function pick(env: Env, wanted: (name: string) => boolean): Record<string, string> {
  const entries = Object.entries(env).filter(([name, value]) => value !== undefined && wanted(name));
  return Object.fromEntries(entries) as Record<string, string>;
}

export function withoutUrlCredentials(text: string): string {
  return text.replace(/(https?:\/\/)[^/\s]*@/gi, "$1");
}
