import leven from "leven";

const plain = (name: string): string => name.toLowerCase().replace(/[-_]/g, "");
const leaf = (name: string): string => plain(name.slice(name.lastIndexOf(".") + 1));

/** The known name that `name` most likely meant. Dotted names also match by their last part, as when misplaced. */
export function nearest(name: string, known: string[]): string | undefined {
  const typed = leaf(name);
  const scored = known.map((candidate) => {
    const other = leaf(candidate);
    const partial = Math.min(typed.length, other.length) >= 4 && (other.includes(typed) || typed.includes(other));
    const distance = Math.min(leven(typed, other, { maxDistance: 4 }), partial ? 2.5 : 4);
    return { candidate, distance, tieBreak: leven(plain(name), plain(candidate), { maxDistance: 30 }) };
  });
  scored.sort((a, b) => a.distance - b.distance || a.tieBreak - b.tieBreak);
  const [best] = scored;
  return best && best.distance <= Math.min(3, Math.ceil(typed.length / 2)) ? best.candidate : undefined;
}

/** "unknown setting …", with the nearest right one, or else all of those in `beside`. */
export function unknownSetting(name: string, known: string[], beside: string[] = known): string {
  const meant = nearest(name, known);
  const advice = meant ? `Did you mean "${meant}"?` : `The settings here are ${beside.join(", ")}.`;
  return `unknown setting ${JSON.stringify(name)}. ${advice}`;
}
