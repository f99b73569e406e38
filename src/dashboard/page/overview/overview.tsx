import type { JSX } from "preact";
import { firstLine } from "../../../core/text.ts";
import { clockTime, elapsed } from "../../../report/time.ts";
import type { Overview as OverviewData } from "../../views/overview.ts";
import type { TaskRow } from "../../views/tasks.ts";
import { useNow, useResource } from "../data.ts";
import type { Head } from "../head.ts";
import { Card, Empty, Pending, TaskLink } from "../parts/basics.tsx";
import { link } from "../place.ts";
import { Cost } from "./cost.tsx";
import { Graph } from "./graph.tsx";
import { Timeline } from "./timeline.tsx";

const QUEUE_SHOWN = 4;
/** The latest events take the rows that no agent needs. */
const ROWS = 7;

export function Overview({ head }: { head: Head }): JSX.Element {
  const resource = useResource<OverviewData>("overview");
  const tasks = useResource<TaskRow[]>("tasks");
  const overview = resource.data;
  if (!overview) return <Pending of={resource} />;
  return (
    <>
      <div class="columns">
        {head.status === "running" ? (
          <AtWork overview={overview} />
        ) : (
          <Card title="Latest" tools={<a href={link({ tab: "activity" })}>All activity</a>}>
            <Latest lines={overview.latest} />
          </Card>
        )}
        <Cost head={head} overview={overview} />
      </div>
      <Timeline head={head} overview={overview} />
      <Card title="Dependencies">
        {tasks.data?.length ? (
          <Graph tasks={tasks.data} />
        ) : tasks.data ? (
          <Empty>Tasks appear once there is a plan.</Empty>
        ) : (
          <Pending of={tasks} />
        )}
      </Card>
    </>
  );
}

function AtWork({ overview: { busy, queue, latest } }: { overview: OverviewData }): JSX.Element {
  const now = useNow(true);
  const tools = queue.length > 0 && (
    <span class="muted clipped">
      Merge queue{" "}
      {queue.slice(0, QUEUE_SHOWN).map((id) => (
        <TaskLink key={id} id={id} />
      ))}
      {queue.length > QUEUE_SHOWN && `and ${queue.length - QUEUE_SHOWN} more`}
    </span>
  );
  return (
    <Card title="At work" tools={tools}>
      <ul class="at-work">
        {busy.map(({ key, track, work, role, task, doing, worker, since }) => (
          <li key={key}>
            <span class={`state ${work}`}>{track}</span>
            <span class="clipped">
              {task ? (
                <a href={link({ task })}>
                  <strong>{task}</strong>
                </a>
              ) : (
                <strong>{role ?? "engine"}</strong>
              )}
              {task && <span class="muted"> {role}</span>}
            </span>
            <span class="doing clipped" title={doing}>
              {worker && <span class="muted">{worker} · </span>}
              {doing}
            </span>
            <span class="figure muted">{elapsed(now - since)}</span>
          </li>
        ))}
      </ul>
      {busy.length < ROWS && <Latest lines={latest.slice(0, ROWS - busy.length)} />}
    </Card>
  );
}

function Latest({ lines }: { lines: OverviewData["latest"] }): JSX.Element {
  return (
    <ol class="latest">
      {lines.map(({ number, at, text }) => (
        <li key={number}>
          <time class="muted figure">{clockTime(at)}</time>
          <span class="clipped" title={text}>
            {firstLine(text)}
          </span>
        </li>
      ))}
    </ol>
  );
}
