import { UsageError } from "../../core/errors.ts";

/** A key never travels in the clear beyond this machine. */
export function requireSafeAddress(variable: string, address: string): void {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  const isLocal = url?.protocol === "http:" && ["localhost", "127.0.0.1", "[::1]"].includes(url.hostname);
  if (url?.protocol !== "https:" && !isLocal) throw new UsageError(`${variable} must be an https address.`);
}
