import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clockTime } from "../../report/time.ts";
import type { LogLine, LogPage } from "../log.ts";
import { useResource } from "./data.ts";
import type { Head } from "./head.ts";
import { Card, Empty, Pending, Search } from "./parts/basics.tsx";
import { link } from "./place.ts";

export function Activity({ head }: { head: Head }): JSX.Element {
  const [role, setRole] = useState("");
  const [text, setText] = useState("");
  const tools = (
    <div class="tools">
      <select aria-label="Role" onChange={(event) => setRole(event.currentTarget.value)}>
        <option value="">Everyone</option>
        {["engine", ...head.roles].map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
      <Search label="Find a task or words" onChange={setText} />
    </div>
  );
  return (
    <Card title="Activity" tools={tools}>
      <LogLines key={`${role} ${text}`} query={{ role, text }} />
    </Card>
  );
}

/** One page of the log at a time, the newest first. */
export function LogLines({ query }: { query: Record<string, string> }): JSX.Element {
  const [pages, setPages] = useState<number[]>([]);
  const resource = useResource<LogPage>(`log?${new URLSearchParams({ ...query, before: `${pages.at(-1) ?? ""}` })}`);
  if (!resource.data) return <Pending of={resource} />;
  const { lines, more } = resource.data;
  if (lines.length === 0) return <Empty>Nothing here yet.</Empty>;
  return (
    <>
      <Lines lines={lines} namesTask={!query.task} />
      {(more || pages.length > 0) && (
        <div class="pager">
          <button type="button" disabled={pages.length === 0} onClick={() => setPages(pages.slice(0, -1))}>
            Newer
          </button>
          <button type="button" disabled={!more} onClick={() => setPages([...pages, lines.at(-1)?.number ?? 0])}>
            Older
          </button>
        </div>
      )}
    </>
  );
}

function Lines({ lines, namesTask }: { lines: LogLine[]; namesTask?: boolean }): JSX.Element {
  return (
    <ol class={namesTask ? "log with-tasks" : "log"}>
      {lines.map(({ number, at, role, task, text }) => (
        <li key={number} class={role ? "agent" : undefined}>
          <time>{clockTime(at)}</time>
          <span class="muted clipped">{role ?? "engine"}</span>
          {namesTask && <span class="clipped">{task && <a href={link({ task })}>{task}</a>}</span>}
          <span class="prose">{text}</span>
        </li>
      ))}
    </ol>
  );
}
