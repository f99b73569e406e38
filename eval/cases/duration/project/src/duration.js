const SECONDS = { h: 3600, m: 60, s: 1 };

export function toSeconds(text) {
  const [, amount, unit] = /(\d+)([hms])/.exec(text);
  return amount * SECONDS[unit];
}
