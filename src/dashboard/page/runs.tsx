import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { count } from "../../core/text.ts";
import { ago } from "../../report/time.ts";
import { describeSpend } from "../../report/usage-text.ts";
import type { Project } from "../board.ts";
import { useNow, useResource } from "./data.ts";
import { standingOf } from "./format.ts";
import { Card, Pending, Pill, Some } from "./parts/basics.tsx";
import { Progress } from "./parts/progress.tsx";
import { linkTo } from "./place.ts";

export function Runs(): JSX.Element {
  const resource = useResource<Project[]>("/api/projects");
  useEffect(() => {
    document.title = "Runs · Slipway";
  }, []);
  if (!resource.data) return <Pending of={resource} />;
  const projects = resource.data.filter(({ runs }) => runs.length > 0);
  if (projects.length === 0) return <Welcome projects={resource.data} />;
  const cards = projects.flatMap(({ runs }) => runs.flatMap((run) => ("problem" in run ? [] : run)));
  const total = (kind: "usd" | "unpricedTokens"): number => cards.reduce((sum, { spend }) => sum + spend[kind], 0);
  const waiting = cards.filter(({ ended, status, needsPerson }) => !ended && (needsPerson || status !== "running"));
  return (
    <>
      <div class="title">
        <div>
          <h1>Runs</h1>
          <p class="facts">
            <span>{cards.filter(({ status }) => status === "running").length} at work</span>
            <span>{waiting.length} waiting for you</span>
            <span>{describeSpend({ usd: total("usd"), unpricedTokens: total("unpricedTokens") })} spent</span>
            {resource.data.length > 1 && <span>{count(resource.data.length, "project")} scanned</span>}
          </p>
        </div>
      </div>
      {projects.map((project) => (
        <Card key={project.id} title={project.name} tools={<span class="muted clipped">{project.root}</span>}>
          <Some items={project.runs} first={20}>
            {(runs) => (
              <ul class="runs">
                {runs.map((run) => (
                  <li key={run.run}>
                    <RunRow project={project.id} run={run} />
                  </li>
                ))}
              </ul>
            )}
          </Some>
        </Card>
      ))}
    </>
  );
}

function RunRow({ project, run }: { project: string; run: Project["runs"][number] }): JSX.Element {
  const now = useNow(true);
  if ("problem" in run)
    return (
      <div class="run">
        <Pill tone="bad">unreadable</Pill>
        <span class="name whole">
          <strong>{run.run}</strong>
          <span class="muted">{run.problem}</span>
        </span>
      </div>
    );
  const [tone, word] = standingOf(run);
  return (
    <a class="run" href={linkTo({ project, run: run.run })}>
      <Pill tone={tone}>{word}</Pill>
      <span class="name">
        <strong class="clipped">{run.title}</strong>
        <code class="muted clipped">{run.run}</code>
      </span>
      <span class="progress">
        <span class="muted">{run.total > 0 ? `${run.done} of ${count(run.total, "task")}` : "No tasks yet"}</span>
        <Progress run={run} />
      </span>
      <span class="figure spend">{describeSpend(run.spend)}</span>
      <span class="figure muted">{ago(now - run.updatedAt)}</span>
    </a>
  );
}

function Welcome({ projects }: { projects: Project[] }): JSX.Element {
  const where = projects.length === 1 ? projects[0]?.name : "a project under the scanned folder";
  return (
    <div class="welcome">
      <h1>No runs yet</h1>
      <p class="muted">Start one in {where}, and it appears here as it goes.</p>
      <pre>slipway build "Add a health check"</pre>
    </div>
  );
}
