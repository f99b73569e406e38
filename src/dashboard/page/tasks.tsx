import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TaskStatus } from "../../core/state.ts";
import { count } from "../../core/text.ts";
import type { TaskDetail, TaskRow } from "../views/tasks.ts";
import { LogLines } from "./activity.tsx";
import { useResource } from "./data.ts";
import { Diff } from "./evidence/diff.tsx";
import { TASK_TONES } from "./format.ts";
import type { Head } from "./head.ts";
import { Card, Choice, Empty, mentions, Part, Pending, Search, Some, TaskLink, TaskState } from "./parts/basics.tsx";
import { Drawer } from "./parts/dialog.tsx";
import { Windowed } from "./parts/windowed.tsx";
import { link } from "./place.ts";
import { TaskControls } from "./steer/controls.tsx";

export function Tasks(): JSX.Element {
  const resource = useResource<TaskRow[]>("tasks");
  const [status, setStatus] = useState<TaskStatus | "all">("all");
  const [wanted, setWanted] = useState("");
  const tasks = resource.data;
  if (!tasks) return <Pending of={resource} />;
  const counts = (Object.keys(TASK_TONES) as TaskStatus[]).map((name): [TaskStatus, number] => [
    name,
    tasks.filter((task) => task.status === name).length,
  ]);
  const shown = tasks.filter(
    (task) => (status === "all" || task.status === status) && mentions(wanted, task.id, task.title),
  );
  const tools = (
    <div class="tools">
      <Choice<TaskStatus | "all">
        label="Status"
        options={[["all", tasks.length], ...counts]}
        value={status}
        onChange={setStatus}
      />
      <Search label="Find a task" onChange={setWanted} />
    </div>
  );
  return (
    <Card title="Tasks" tools={tools}>
      {shown.length === 0 ? (
        <Empty>{tasks.length === 0 ? "Tasks appear once there is a plan." : "No task matches."}</Empty>
      ) : (
        <Windowed items={shown} rowHeight={40} keyOf={({ id }) => id}>
          {(task) => (
            <a class="row task" href={link({ task: task.id })}>
              <TaskState status={task.status} />
              <strong class="clipped">{task.id}</strong>
              <span class="clipped muted wide-only">{task.title}</span>
              <span class="figure muted wide-only">
                {task.returns > 0 && `sent back ${count(task.returns, "time")}`}
              </span>
              <span class="figure clipped" title={task.cost}>
                {task.cost}
              </span>
            </a>
          )}
        </Windowed>
      )}
    </Card>
  );
}

export function TaskDrawer({ id, head }: { id: string; head: Head }): JSX.Element {
  const resource = useResource<TaskDetail>(`task?${new URLSearchParams({ id })}`);
  return (
    <Drawer title={`Task ${id}`}>
      {resource.data ? <Task task={resource.data} head={head} /> : <Pending of={resource} />}
    </Drawer>
  );
}

function Task({ task, head }: { task: TaskDetail; head: Head }): JSX.Element {
  const trouble = task.reason ?? task.feedback;
  const related = { "Depends on": task.depends, "Needed by": task.dependents };
  return (
    <>
      <p class="facts">
        <TaskState status={task.status} />
        <span>{task.cost}</span>
        {task.returns > 0 && <span>sent back {count(task.returns, "time")}</span>}
      </p>
      <p class="prose">{task.detail}</p>
      {trouble && (
        <Part
          title={task.status === "parked" ? "Its question" : task.reason ? "Why it stopped" : "Why it was sent back"}
        >
          <pre>{trouble}</pre>
        </Part>
      )}
      <TaskControls task={task} head={head} />
      <div class="related">
        {Object.entries(related).map(([title, ids]) =>
          ids.length > 0 ? (
            <Part key={title} title={title}>
              <Some items={ids} first={12}>
                {(shown) => shown.map((id) => <TaskLink key={id} id={id} />)}
              </Some>
            </Part>
          ) : null,
        )}
        {task.covers.length > 0 && (
          <Part title="Covers">
            {task.covers.map((criterion) => (
              <a key={criterion} class="chip" href={link({ tab: "evidence", criterion })}>
                {criterion}
              </a>
            ))}
          </Part>
        )}
      </div>
      {task.told.length > 0 && (
        <Part title="What it has been told">
          <p class="prose">{task.told.join("\n")}</p>
        </Part>
      )}
      {task.summary && (
        <Part title="Its developer says">
          <p class="prose">{task.summary}</p>
        </Part>
      )}
      {task.landing !== undefined && (
        <Part title="What landed">
          <Diff landing={task.landing} />
        </Part>
      )}
      <Part title="Activity">
        <LogLines query={{ task: task.id }} />
      </Part>
    </>
  );
}
