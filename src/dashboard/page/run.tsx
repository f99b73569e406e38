import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { count, dollars, thousands } from "../../core/text.ts";
import { duration } from "../../report/time.ts";
import { Activity } from "./activity.tsx";
import { useResource } from "./data.ts";
import { EvidenceTab } from "./evidence/evidence.tsx";
import { LABEL_TONES, standingOf } from "./format.ts";
import { type Head, useClock } from "./head.ts";
import { Overview } from "./overview/overview.tsx";
import { Meter, type Parent, Pending, Pill } from "./parts/basics.tsx";
import { Progress } from "./parts/progress.tsx";
import { here, link } from "./place.ts";
import { Controls } from "./steer/controls.tsx";
import { Toast } from "./steer/form.tsx";
import { Needs } from "./steer/needs.tsx";
import { TaskDrawer, Tasks } from "./tasks.tsx";

const TABS = { overview: Overview, tasks: Tasks, activity: Activity, evidence: EvidenceTab };

export function Run(): JSX.Element {
  const resource = useResource<Head>("head");
  const head = resource.data;
  const [tone, word] = head ? standingOf(head) : [];
  useEffect(() => {
    if (head) document.title = `${head.title} (${word}) · Slipway`;
  }, [head?.title, word]);
  if (!head || !tone) return <Pending of={resource} />;
  const { tab: wanted = "", task } = here();
  const tab = (Object.hasOwn(TABS, wanted) ? wanted : "overview") as keyof typeof TABS;
  const Tab = TABS[tab];
  return (
    <>
      <div class="title">
        <div>
          <h1>{head.title}</h1>
          <p class="facts">
            <span role="status" aria-label="State">
              <Pill tone={tone}>{word}</Pill>
            </span>
            {head.branch && <code>{head.branch}</code>}
            {head.quote?.model && <span>{head.quote.model}</span>}
            {head.quote && <span>paid by {head.quote.payer}</span>}
          </p>
        </div>
        {!head.ended && <Controls head={head} />}
      </div>
      {!head.ended && <Needs head={head} />}
      <Figures head={head} />
      <nav class="tabs" aria-label="Views of this run">
        {Object.keys(TABS).map((name) => (
          <a
            key={name}
            href={link({ tab: name, criterion: undefined })}
            aria-current={name === tab ? "page" : undefined}
          >
            {name[0]?.toUpperCase() + name.slice(1)}
          </a>
        ))}
      </nav>
      <Tab head={head} />
      {task !== undefined && <TaskDrawer key={task} id={task} head={head} />}
      <Toast />
    </>
  );
}

function Figures({ head }: { head: Head }): JSX.Element {
  const { labels, tasks, openFindings } = head;
  const criteria = Object.values(labels).reduce((sum, amount) => sum + amount, 0);
  const passed = labels.proved + labels.attested + labels.imported;
  const tally = Object.entries(labels).flatMap(([label, amount]) => (amount > 0 ? `${amount} ${label}` : []));
  const states = Object.entries(tasks).flatMap(([status, amount]) => (amount > 0 ? `${amount} ${status}` : []));
  const shown = (["proved", "imported", "attested", "failed"] as const).map(
    (label) => [LABEL_TONES[label], labels[label]] as const,
  );
  return (
    <dl class="figures">
      <Figure name="Tasks" {...share(head.done, head.total)} note={states.join(", ") || "no approved plan yet"}>
        <Progress run={head} />
      </Figure>
      <Figure name="Criteria" {...share(passed, criteria)} note={tally.join(", ") || "none agreed yet"}>
        <Meter total={criteria} parts={shown.map(([tone, amount]) => [tone, amount])} />
      </Figure>
      <Spend head={head} />
      <Figure name="Time at work" value={duration(useClock(head))} note={count(openFindings, "open finding")} />
    </dl>
  );
}

function Spend({ head }: { head: Head }): JSX.Element {
  const { spend, budgetUsd, estimateUsd, unpricedCap, quote, ended, status } = head;
  const { usd, unpricedTokens } = spend;
  const meter = (used: number, cap: number): JSX.Element => (
    <Meter total={cap} parts={[[used >= cap ? "warn" : "busy", used]]} />
  );
  if (usd === 0 && unpricedTokens > 0)
    return (
      <Figure name="Unpriced tokens" value={thousands(unpricedTokens)} note={`the cap is ${thousands(unpricedCap)}`}>
        {meter(unpricedTokens, unpricedCap)}
      </Figure>
    );
  const outlook =
    estimateUsd[1] > usd && !ended && status !== "approved"
      ? `about ${estimateUsd.map(dollars).join(" to ")} in all`
      : `${dollars(Math.max(0, budgetUsd - usd))} left under the cap`;
  return (
    <Figure
      name={quote?.notional ? "Cost (notional)" : "Cost"}
      value={dollars(usd)}
      of={`of ${dollars(budgetUsd)}`}
      note={unpricedTokens > 0 ? `and ${thousands(unpricedTokens)} unpriced tokens` : outlook}
    >
      {meter(usd, budgetUsd)}
    </Figure>
  );
}

function share(part: number, whole: number): { value: string; of?: string } {
  return whole > 0 ? { value: `${part}`, of: `of ${whole}` } : { value: "–" };
}

function Figure(props: Parent & { name: string; value: string; of?: string; note: string }): JSX.Element {
  return (
    <div>
      <dt>{props.name}</dt>
      <dd>
        <span>
          <strong>{props.value}</strong> {props.of}
        </span>
        {props.children}
        <small class="clipped" title={props.note}>
          {props.note}
        </small>
      </dd>
    </div>
  );
}
