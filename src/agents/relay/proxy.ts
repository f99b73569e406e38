import { type Dispatcher, EnvHttpProxyAgent } from "undici";
import type { Env } from "../../store/home.ts";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** The way to a model, through the user's proxy unless it is on this machine. The relay keeps the deadlines. */
export function dispatcherFor(address: string, env: Env): Dispatcher {
  // An empty string keeps the library from reading this process's own variables.
  const setting = (name: string): string => env[name] ?? env[name.toLowerCase()] ?? "";
  const proxy = (name: string): string => setting(name).replace(/^(?!\w+:\/\/)(?=.)/, "http://");
  return new EnvHttpProxyAgent({
    httpProxy: proxy("HTTP_PROXY"),
    httpsProxy: proxy("HTTPS_PROXY"),
    noProxy: LOOPBACK.test(new URL(address).hostname) ? "*" : setting("NO_PROXY"),
    headersTimeout: 0,
    bodyTimeout: 0,
  });
}
