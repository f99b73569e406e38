export function clockTime(at: number): string {
  return new Date(at).toTimeString().slice(0, 8);
}

/** "9s", "4m 02s", "3h 15m". */
export function span(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  const two = (amount: number): string => String(amount % 60).padStart(2, "0");
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${two(seconds)}s` : `${Math.floor(minutes / 60)}h ${two(minutes)}m`;
}

/** No finer than a guess deserves. */
export function roughly(ms: number): string {
  const minutes = Math.round(ms / 60_000);
  if (ms < 60_000) return "under a minute";
  return minutes < 60 ? `about ${minutes}m` : `about ${span(Math.round(minutes / 5) * 300_000)}`;
}

export function ago(ms: number): string {
  if (ms < 60_000) return "just now";
  return `${ms < 2 * 86_400_000 ? span(ms).split(" ")[0] : `${Math.floor(ms / 86_400_000)}d`} ago`;
}
