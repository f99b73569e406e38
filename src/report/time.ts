export function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

/** For a running clock, whose width should stay put: "9s", "4m 00s", "3h 15m". */
export function elapsed(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (amount: number): string => String(amount % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${two(seconds)}s` : `${Math.floor(minutes / 60)}h ${two(minutes)}m`;
}

/** For a measured length: "0.3s", "4m", "4m 02s". */
export function duration(ms: number): string {
  if (ms < 9_950) return `${Number((Math.max(0, ms) / 1000).toFixed(1))}s`;
  return elapsed(Math.round(ms / 1000) * 1000).replace(/ 00[sm]$/, "");
}

/** No finer than a guess deserves. */
export function roughly(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return "under a minute";
  return minutes < 60 ? `about ${minutes}m` : `about ${elapsed(Math.round(minutes / 5) * 300_000)}`;
}

export function ago(ms: number): string {
  if (ms < 60_000) return "just now";
  return `${ms < 2 * 86_400_000 ? elapsed(ms).split(" ")[0] : `${Math.floor(ms / 86_400_000)}d`} ago`;
}
