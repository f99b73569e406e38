// What is on show is in the address's fragment, so links, reloading and the back button all work.
export type Place = Partial<Record<"project" | "run" | "tab" | "task" | "criterion" | "change" | "file", string>>;

export function here(): Place {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value !== undefined))}`;
}

/** From here, with whatever was open on top closed. */
export function link(change: Place): string {
  return linkTo({ ...here(), task: undefined, change: undefined, file: undefined, ...change });
}
