// A picture of one of Slipway's runs, from its journal.
import type { Event } from "../../dist/core/events.js";
import { keyOf, type Step } from "../../dist/core/steps.js";

const [WIDTH, LEFT, ROW] = [960, 80, 18];
const GROUPS: Array<{ title: string; kinds: Step["kind"][]; colour: string }> = [
  { title: "lane", kinds: ["develop"], colour: "#3b6fd4" },
  { title: "checks", kinds: ["baseline", "check", "seal"], colour: "#2f9461" },
  { title: "review", kinds: ["review"], colour: "#b8741a" },
];

interface Span {
  step: Step;
  from: number;
  to: number;
}

export function timelineSvg(journal: string, boundSeconds: number): string {
  const events: Event[] = journal
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  const secondsAt = ({ at }: Event): number => (at - (events[0] as Event).at) / 1000;
  const total = secondsAt(events.at(-1) as Event);
  const x = (seconds: number): string => (LEFT + (seconds / total) * (WIDTH - LEFT - 20)).toFixed(1);
  const open = new Map<string, Span>();
  const spans: Span[] = [];
  for (const event of events) {
    if (event.type === "step.started")
      open.set(keyOf(event.step), { step: event.step, from: secondsAt(event), to: total });
    if (event.type === "step.ended") spans.push({ ...(open.get(event.key) as Span), to: secondsAt(event) });
  }

  const rows = GROUPS.flatMap((group) =>
    pack(spans.filter(({ step }) => group.kinds.includes(step.kind))).map((row, index) => ({ ...group, row, index })),
  );
  const bottom = rows.length * ROW + 24;
  const shapes = rows.flatMap(({ title, colour, row, index }, line) => {
    const y = 22 + line * ROW;
    const bars = row.map(
      ({ from, to }) =>
        `<rect x="${x(from)}" y="${y}" width="${Math.max(1, Number(x(to)) - Number(x(from)) - 1).toFixed(1)}" height="${ROW - 4}" rx="2" fill="${colour}"/>`,
    );
    return [`<text x="8" y="${y + 11}">${title}${title === "checks" ? "" : ` ${index + 1}`}</text>`, ...bars];
  });
  const ticks = Array.from(
    { length: Math.floor(total / 20) + 1 },
    (_, tick) => `<text x="${x(tick * 20)}" y="${bottom + 14}" text-anchor="middle">${tick * 20} s</text>`,
  );
  return `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${bottom + 24}" font-family="sans-serif" font-size="11" fill="#333">
<title>Developers, checks and reviews over one run</title>
<rect width="100%" height="100%" fill="#fff"/>
${[...shapes, ...ticks].join("\n")}
<path d="M${x(boundSeconds)} 16V${bottom}" stroke="#333" stroke-dasharray="3"/>
<text x="${x(boundSeconds)}" y="12" text-anchor="middle">the bound</text>
</svg>
`;
}

function pack(spans: Span[]): Span[][] {
  const rows: Span[][] = [];
  for (const span of spans.toSorted((a, b) => a.from - b.from)) {
    const row = rows.find((others) => (others.at(-1) as Span).to <= span.from);
    if (row) row.push(span);
    else rows.push([span]);
  }
  return rows;
}
