import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import type { TaskRow } from "../../views/tasks.ts";
import { px, TASK_TONES } from "../format.ts";
import { TaskState } from "../parts/basics.tsx";
import { useSight } from "../parts/windowed.tsx";
import { link } from "../place.ts";
import { layOut } from "./layout.ts";

const NODE = { width: 216, height: 52 };
const STEP = { x: 272, y: 64 };
const MARGIN = 16;

export function Graph({ tasks }: { tasks: TaskRow[] }): JSX.Element {
  const [ref, sight] = useSight();
  const [pointed, setPointed] = useState<string>();
  const fit = Math.max(1, Math.floor((sight.width - 2 * MARGIN + STEP.x - NODE.width) / STEP.x));
  const { nodes, edges, width, height } = useMemo(() => placed(tasks, fit), [tasks, fit]);
  useLayoutEffect(() => {
    // A large graph opens where the work is.
    const active = nodes.find(({ task }) => ["running", "failed", "parked"].includes(task.status));
    const box = ref.current;
    if (active && box) box.scrollTo(active.x - (box.clientWidth - NODE.width) / 2, active.y - box.clientHeight / 2);
  }, []);

  const inSight = ({ x, y }: { x: number; y: number }): boolean =>
    x > sight.left - 2 * STEP.x &&
    x < sight.left + sight.width + STEP.x &&
    y > sight.top - 4 * STEP.y &&
    y < sight.top + sight.height + 3 * STEP.y;
  const shown = edges.filter(({ from, to }) => inSight(from) || inSight(to));
  const lines = (wanted: (edge: (typeof edges)[number]) => boolean): string =>
    shown
      .filter(wanted)
      .map(({ from, to }) => curve(from, to))
      .join("");
  return (
    <div class="graph" ref={ref}>
      <div style={{ width: px(width), height: px(height) }}>
        <svg width={width} height={height} aria-hidden="true">
          <path d={lines(() => true)} />
          <path class="lit" d={lines(({ from, to }) => from.task.id === pointed || to.task.id === pointed)} />
        </svg>
        {nodes.filter(inSight).map(({ task, x, y }) => (
          <a
            key={task.id}
            class={`node ${TASK_TONES[task.status]}`}
            href={link({ task: task.id })}
            style={{ left: px(x), top: px(y), width: px(NODE.width), height: px(NODE.height) }}
            onPointerEnter={() => setPointed(task.id)}
            onPointerLeave={() => setPointed(undefined)}
            onFocus={() => setPointed(task.id)}
          >
            <strong class="clipped">{task.id}</strong>
            <TaskState status={task.status} />
            <small class="clipped">{task.title}</small>
          </a>
        ))}
      </div>
    </div>
  );
}

interface Node {
  task: TaskRow;
  x: number;
  y: number;
}

function placed(
  tasks: TaskRow[],
  fit: number,
): { nodes: Node[]; edges: Array<{ from: Node; to: Node }>; width: number; height: number } {
  const byId = new Map(tasks.map((task) => [task.id, task]));
  const nodes = new Map<string, Node>();
  let [width, height] = [0, 0];
  for (const [id, { column, row }] of layOut(tasks, fit)) {
    const [x, y] = [MARGIN + column * STEP.x, MARGIN + row * STEP.y];
    nodes.set(id, { task: byId.get(id) as TaskRow, x, y });
    [width, height] = [Math.max(width, x + NODE.width + MARGIN), Math.max(height, y + NODE.height + MARGIN)];
  }
  const edges = [...nodes.values()].flatMap((to) =>
    to.task.depends.flatMap((id) => {
      const from = nodes.get(id);
      return from ? { from, to } : [];
    }),
  );
  return { nodes: [...nodes.values()], edges, width, height };
}

/** A line that skips a column runs in the gap between rows, so that it is not taken for a link to what it passes. */
function curve(from: Node, to: Node): string {
  const gap = STEP.x - NODE.width;
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x, to.y + NODE.height / 2];
  const bend = (x: number, ya: number, yb: number): string =>
    `C${x + gap / 2} ${ya} ${x + gap / 2} ${yb} ${x + gap} ${yb}`;
  if (x2 - x1 === gap) return `M${x1} ${y1}${bend(x1, y1, y2)}`;
  const between = y1 + (y2 < y1 ? -STEP.y : STEP.y) / 2;
  return `M${x1} ${y1}${bend(x1, y1, between)}H${x2 - gap}${bend(x2 - gap, between, y2)}`;
}
