// What the run asks of a person, above everything else.
import type { JSX } from "preact";
import { count } from "../../../core/text.ts";
import type { Plan } from "../../../core/work.ts";
import { clockTime } from "../../../report/time.ts";
import { useNow } from "../data.ts";
import type { Tone } from "../format.ts";
import type { Head } from "../head.ts";
import { type Parent, Some, TaskLink } from "../parts/basics.tsx";
import { link } from "../place.ts";
import { andResume, Revise } from "./controls.tsx";
import { ActionForm } from "./form.tsx";

export function Needs({ head }: { head: Head }): JSX.Element {
  const { status, questions, plan, brief, parked, reasons, refusal, throttle } = head;
  // Each of these is one of the reasons for a pause, and needs no repeating.
  const asked = Number(questions.length > 0) + Number(Boolean(plan || brief)) + parked.length;
  const now = useNow(throttle !== undefined && throttle.until > Date.now());
  return (
    <>
      {refusal && <Reasons tone="bad" title="It could not go on" reasons={[refusal]} />}
      {questions.length > 0 && <Questions key={JSON.stringify(questions)} head={head} />}
      {plan && <Approval head={head} plan={plan} />}
      {brief && <Brief head={head} {...brief} />}
      <Some items={parked} first={3}>
        {(shown) => shown.map((each) => <Parked key={each.task} head={head} {...each} />)}
      </Some>
      {status === "running" && throttle && throttle.until > now && (
        <Reasons tone="warn" title={`Going on by itself at ${clockTime(throttle.until)}`} reasons={[throttle.reason]} />
      )}
      {status === "paused" && reasons.length > asked && <Reasons tone="warn" title="Paused" reasons={reasons} />}
      {(status === "rejected" || status === "failed") && (
        <Reasons tone="bad" title={`Why it ${status === "failed" ? "failed" : "was rejected"}`} reasons={reasons} />
      )}
      {status === "approved" && (
        <section class="notice good line" aria-label="Approved">
          <h2>Approved, and yours to judge</h2>
          <p>
            It has passed its checks and reviews. Read <a href={link({ tab: "evidence" })}>the evidence</a>, then close
            it to merge.
          </p>
        </section>
      )}
    </>
  );
}

function Notice({ tone, title, children }: Parent & { tone: Tone; title: string }): JSX.Element {
  return (
    <section class={`notice ${tone}`} aria-label={title}>
      <h2>{title}</h2>
      {children}
    </section>
  );
}

export function Reasons({ tone, title, reasons }: { tone: Tone; title: string; reasons: string[] }): JSX.Element {
  return (
    <Notice tone={tone} title={title}>
      <Some items={reasons} first={4}>
        {(shown) => (
          <ul>
            {shown.map((reason) => (
              <li key={reason} class="prose">
                {reason}
              </li>
            ))}
          </ul>
        )}
      </Some>
    </Notice>
  );
}

function Questions({ head }: { head: Head }): JSX.Element {
  const hint = <span class="muted">An empty answer takes the default.</span>;
  return (
    <Notice tone="warn" title={`${count(head.questions.length, "question")} before it plans`}>
      <ActionForm
        submit={andResume("Answer", head)}
        look="primary"
        beside={hint}
        action={(answers) => ({ kind: "answer", answers })}
      >
        {head.questions.map((open) => (
          <label key={open.question}>
            <span class="prose">{open.question}</span>
            <input name="value" autocomplete="off" />
            <small class="prose">Default: {open.default}</small>
          </label>
        ))}
      </ActionForm>
    </Notice>
  );
}

function Parked({ head, task, question }: { head: Head; task: string; question: string }): JSX.Element {
  return (
    <Notice tone="warn" title={`Task ${task} has a question`}>
      <ActionForm
        submit={andResume("Answer", head)}
        look="primary"
        beside={<TaskLink id={task} />}
        action={(answers) => ({ kind: "answer", task, answers })}
      >
        <label>
          <span class="prose">{question}</span>
          <input name="value" required autocomplete="off" />
        </label>
      </ActionForm>
    </Notice>
  );
}

function Approval({ head, plan }: { head: Head; plan: Plan }): JSX.Element {
  return (
    <Notice tone="warn" title="The plan waits for your approval">
      <p>
        It has <a href={link({ tab: "tasks" })}>{count(plan.tasks.length, "task")}</a> for{" "}
        {count(plan.criteria.length, "criterion", "criteria")}. You can edit{" "}
        <code>.slipway/runs/{head.run}/plan.md</code> first: your approval covers what is in that file.
      </p>
      <Some items={plan.criteria} first={6}>
        {(criteria) => (
          <dl class="pairs">
            {criteria.map(({ id, text }) => (
              <div key={id}>
                <dt class="clipped">{id}</dt>
                <dd class="prose">{text}</dd>
              </div>
            ))}
          </dl>
        )}
      </Some>
      <ApproveOrNot head={head} />
    </Notice>
  );
}

function Brief({ head, file, text }: { head: Head; file: string; text: string }): JSX.Element {
  return (
    <Notice tone="warn" title="The brief waits for your approval">
      <p>
        You can edit <code>.slipway/{file}</code> first: your approval covers what is in that file.
      </p>
      <Some items={text.trim().split("\n")} first={16}>
        {(lines) => <p class="prose">{lines.join("\n")}</p>}
      </Some>
      <ApproveOrNot head={head} />
    </Notice>
  );
}

function ApproveOrNot({ head }: { head: Head }): JSX.Element {
  return (
    <div class="controls">
      <ActionForm submit={andResume("Approve", head)} look="primary" action={() => ({ kind: "approve" })} />
      <Revise head={head} button="Ask for changes" />
    </div>
  );
}
