// The page's one way to the server, which finds it again after a restart.
export type Connection = "connected" | "lost" | "locked";

/** Fires `change` when `connection` has changed, and `acted` when the run may have. */
export const server = new EventTarget();
export let connection: Connection = "connected";

let token = new URLSearchParams(location.search).get("token") ?? "";
/** For the launch that `token` belongs to. It stays in this page's memory. */
let handover: { key: string; token: string } | undefined;
let settling: Promise<void> | undefined;

export function withToken(path: string): string {
  return `${path}&token=${token}`;
}

/** Undefined when the server cannot be reached, or does not know this page. */
export async function request(path: string, init: RequestInit = {}): Promise<Response | undefined> {
  const used = token;
  const response = await send(path, used, init);
  const launch = response?.status === 401 ? response.headers.get("Slipway-Launch") : undefined;
  if (launch) await oneAtATime(() => takeOver(launch));
  if (launch && token !== used) return request(path, init);
  if (response && !launch && handover?.token !== token) await oneAtATime(fetchHandoverKey);
  setConnection(launch ? "locked" : response ? "connected" : "lost");
  return launch ? undefined : response;
}

function send(path: string, bearer: string, init: RequestInit = {}): Promise<Response | undefined> {
  return fetch(path, { ...init, headers: { ...init.headers, Authorization: `Bearer ${bearer}` } }).catch(
    () => undefined,
  );
}

function oneAtATime(work: () => Promise<void>): Promise<void> {
  settling ??= work()
    .catch(() => {})
    .finally(() => {
      settling = undefined;
    });
  return settling;
}

async function fetchHandoverKey(): Promise<void> {
  const response = await send("/api/handover-key", token);
  if (response?.ok) handover = { key: (await response.json()).key, token };
}

async function takeOver(launch: string): Promise<void> {
  if (!handover) return;
  const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);
  const key = await crypto.subtle.importKey("raw", bytes(handover.key), { name: "HMAC", hash: "SHA-256" }, false, [
    "sign",
  ]);
  const signature = await crypto.subtle.sign("HMAC", key, bytes(`${location.port}:${launch}`));
  const proof = [...new Uint8Array(signature)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  const response = await send("/api/handover", proof);
  if (!response?.ok) return;
  token = (await response.json()).token;
  history.replaceState(null, "", `?token=${token}${location.hash}`);
}

function setConnection(next: Connection): void {
  if (next === connection) return;
  connection = next;
  server.dispatchEvent(new Event("change"));
}
