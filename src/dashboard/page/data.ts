// Where the views get their data: from the server, or from the snapshot inside a report.
import { useEffect, useReducer, useState } from "preact/hooks";
import type { Action } from "../steering.ts";
import { request, server, withToken } from "./connection.ts";
import { here } from "./place.ts";

export interface Resource<Data> {
  data?: Data;
  problem?: string;
}

const POLL_MS = 600;
/** A request that failed is worked out in full each time, so it is repeated less often. */
const RETRY_MS = 3_000;
const embedded = document.getElementById("snapshot")?.textContent;
const snapshot: Record<string, unknown> | undefined = embedded ? JSON.parse(embedded) : undefined;

export const isReport = snapshot !== undefined;

/** `path` is under the open run, unless it begins with a slash. It is kept up to date while it is on show. */
export function useResource<Data>(path: string): Resource<Data> {
  const url = urlOf(path);
  const [loaded, setLoaded] = useState<Resource<Data> & { url?: string }>({});
  useEffect(() => (snapshot ? undefined : poll<Data>(url, (resource) => setLoaded({ ...resource, url }))), [url]);
  if (snapshot) return { data: snapshot[path] as Data | undefined };
  return loaded.url === url ? loaded : {};
}

/** Renders again whenever `target` fires the event. */
export function useEvent(target: EventTarget, name: string): void {
  const [, render] = useReducer((count: number, _: unknown) => count + 1, 0);
  useEffect(() => {
    target.addEventListener(name, render);
    // It may have fired between the first render and now.
    render(undefined);
    return () => target.removeEventListener(name, render);
  }, [target, name]);
}

export function useNow(ticking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    const timer = ticking ? setInterval(() => setTick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [ticking]);
  return Date.now();
}

export function screenshotUrl(name: string): string | undefined {
  if (snapshot) return snapshot[`screenshot/${name}`] as string | undefined;
  return withToken(urlOf(`screenshot?name=${encodeURIComponent(name)}`));
}

export async function act(action: Action): Promise<{ ok: boolean; message: string }> {
  const response = await request(urlOf("actions"), { method: "POST", body: JSON.stringify(action) });
  server.dispatchEvent(new Event("acted"));
  if (response) return { ok: response.ok, message: await response.text() };
  return { ok: false, message: "The dashboard did not answer. See where the run stands before you try again." };
}

function urlOf(path: string): string {
  const { project = "", run = "" } = here();
  return path.startsWith("/") ? path : `/api/runs/${encodeURIComponent(project)}/${encodeURIComponent(run)}/${path}`;
}

/** Each answer is whole, so after any gap one request brings the page up to date. */
function poll<Data>(url: string, show: (resource: Resource<Data>) => void): () => void {
  const stop = new AbortController();
  let [etag, delay, wake] = ["", POLL_MS, (): void => {}];
  server.addEventListener("acted", () => wake(), { signal: stop.signal });
  const ask = async (): Promise<void> => {
    const response = await request(url, { headers: { "If-None-Match": etag } });
    if (!response || response.status === 304) return;
    const resource = response.ok ? { data: (await response.json()) as Data } : { problem: await response.text() };
    etag = response.headers.get("ETag") ?? "";
    delay = response.ok ? POLL_MS : RETRY_MS;
    if (!stop.signal.aborted) show(resource);
  };
  void (async () => {
    while (!stop.signal.aborted) {
      // An answer that breaks off is asked for again.
      await ask().catch(() => {});
      await new Promise<void>((resolve) => {
        wake = resolve;
        setTimeout(resolve, delay);
      });
    }
  })();
  return () => stop.abort();
}
