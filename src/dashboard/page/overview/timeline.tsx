import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { duration } from "../../../report/time.ts";
import type { Span, Work } from "../../timeline.ts";
import type { Overview } from "../../views/overview.ts";
import { px } from "../format.ts";
import { type Head, useClock } from "../head.ts";
import { Card, Empty } from "../parts/basics.tsx";
import { useSight } from "../parts/windowed.tsx";
import { link } from "../place.ts";

const WORKS: Work[] = ["planning", "building", "checking", "reviewing", "waiting"];
const [AXIS, ROW, BAR] = [24, 26, 18];
/** A narrower bar has no room for words, so it is drawn with the others in one path. */
const LABELLED = 14;
const MOST_ZOOM = 1024;
const TICKS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21_600, 86_400];

export function Timeline({ head, overview }: { head: Head; overview: Overview }): JSX.Element {
  const [zoom, setZoom] = useState(1);
  const clock = Math.max(useClock(head), overview.spans.at(-1)?.start ?? 0, 1);
  const onPath = overview.criticalPath.map((index) => overview.spans[index] as Span);
  const paused = overview.pauses.reduce((sum, { ms }) => sum + ms, 0);
  const tools = (
    <div class="tools">
      <button type="button" aria-label="Zoom out" disabled={zoom === 1} onClick={() => setZoom(zoom / 2)}>
        −
      </button>
      <button type="button" aria-label="Zoom in" disabled={zoom === MOST_ZOOM} onClick={() => setZoom(zoom * 2)}>
        +
      </button>
    </div>
  );
  if (overview.spans.length === 0)
    return (
      <Card title="Timeline">
        <Empty>No step has started yet.</Empty>
      </Card>
    );
  return (
    <Card title="Timeline" tools={tools}>
      <Lanes overview={overview} clock={clock} zoom={zoom} />
      <p class="legend">
        <span>
          <strong>Critical path</strong>, in solid colour
        </span>
        {WORKS.map((work) => {
          const ms = onPath.reduce((sum, span) => sum + (span.work === work ? (span.end ?? clock) - span.start : 0), 0);
          return ms >= 50 ? <span key={work} class={`state ${work}`}>{`${work} ${duration(ms)}`}</span> : null;
        })}
        {overview.spans.some(({ failed }) => failed) && <span class="state bad">failed</span>}
        {paused > 0 && <span>paused {duration(paused)}, at the dashed lines</span>}
      </p>
    </Card>
  );
}

function Lanes({ overview, clock, zoom }: { overview: Overview; clock: number; zoom: number }): JSX.Element {
  const { spans, criticalPath, pauses } = overview;
  const [ref, sight] = useSight();
  const tracks = useMemo(() => tracksOf(spans, clock), [spans, clock]);
  const critical = useMemo(() => new Set(criticalPath), [criticalPath]);
  const earlierZoom = useRef(zoom);
  useLayoutEffect(() => {
    ref.current?.scrollTo(((sight.left + sight.width / 2) * zoom) / earlierZoom.current - sight.width / 2, 0);
    earlierZoom.current = zoom;
  }, [zoom]);

  const [width, height] = [sight.width * zoom, AXIS + tracks.size * ROW + 4];
  const scale = width / clock;
  const [from, to] = [sight.left - 200, sight.left + sight.width + 200];
  const slivers = new Map<string, string>();
  const drawnTo = new Map<string, number>();
  const bars: JSX.Element[] = [];
  for (const [index, span] of spans.entries()) {
    const [x, right] = [span.start * scale, (span.end ?? clock) * scale];
    const row = tracks.get(span.track);
    if (row === undefined || right < from || x > to) continue;
    const y = AXIS + row * ROW + (ROW - BAR) / 2;
    const look = `${span.failed ? "bad" : span.work}${critical.has(index) ? " critical" : ""}`;
    if (right - x < LABELLED) {
      // Of many that fall in one pixel, one is drawn.
      if (right < (drawnTo.get(`${row} ${look}`) ?? 0)) continue;
      drawnTo.set(`${row} ${look}`, x + 1);
      slivers.set(
        look,
        `${slivers.get(look) ?? ""}M${x.toFixed(1)} ${y}h${Math.max(1, right - x - 1).toFixed(1)}v${BAR}H${x.toFixed(1)}z`,
      );
      continue;
    }
    const title = `${span.label}: ${duration((span.end ?? clock) - span.start)}${span.failed ? ", failed" : ""}${critical.has(index) ? ", on the critical path" : ""}`;
    const shared = { class: `span ${look}`, title, style: { left: px(x), top: px(y), width: px(right - x - 1) } };
    const words = right - x > Math.min(60, 12 + 6 * span.label.length) ? span.label : "";
    bars.push(
      span.task ? (
        <a key={index} {...shared} href={link({ task: span.task })}>
          {words}
        </a>
      ) : (
        <span key={index} {...shared}>
          {words}
        </span>
      ),
    );
  }
  const tick = 1000 * (TICKS_S.find((seconds) => seconds * 1000 * scale >= 90) ?? clock);
  const ticks: number[] = [];
  for (let at = Math.max(0, Math.ceil(from / scale / tick)) * tick; at * scale < Math.min(to, width - 40); at += tick)
    ticks.push(at);
  return (
    <div class="timeline">
      <ul aria-label="Tracks">
        {[...tracks.keys()].map((track) => (
          <li key={track}>{track}</li>
        ))}
      </ul>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and may hold no link to reach by keyboard. */}
      <div ref={ref} tabIndex={0}>
        <div style={{ width: px(width), height: px(height) }}>
          <svg width={width} height={height} aria-hidden="true">
            <path class="rule" d={ticks.map((at) => `M${Math.round(at * scale) + 0.5} 6V${height}`).join("")} />
            {ticks.map((at) => (
              <text key={at} x={at * scale + 6} y={16}>
                {duration(at)}
              </text>
            ))}
            {[...slivers].map(([look, path]) => (
              <path key={look} class={`slivers ${look}`} d={path} />
            ))}
            <path class="pause" d={pauses.map(({ at }) => `M${at * scale} ${AXIS}V${height}`).join("")} />
          </svg>
          {bars}
        </div>
      </div>
    </div>
  );
}

/** Each track's row. One with only moments of bookkeeping in it gets none. */
function tracksOf(spans: Span[], clock: number): Map<string, number> {
  const telling = spans.filter(
    ({ work, start, end = clock }) => work === "building" || end - start >= Math.min(clock / 100, 5_000),
  );
  const works = new Map(telling.map(({ track, work }) => [track, WORKS.indexOf(work)]));
  const sorted = [...works].sort(
    ([a, workA], [b, workB]) => workA - workB || a.localeCompare(b, "en", { numeric: true }),
  );
  return new Map(sorted.map(([track], row) => [track, row]));
}
