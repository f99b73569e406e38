import type { JSX } from "preact";
import { dollars } from "../../../core/text.ts";
import { describeSpend } from "../../../report/usage-text.ts";
import type { TaskDetail } from "../../views/tasks.ts";
import type { Head } from "../head.ts";
import { ActionForm, Prompt } from "./form.tsx";

/** A button that will start spending says so. */
export function andResume(deed: string, { status }: Head): string {
  return status === "running" ? deed : `${deed} and resume`;
}

export function Controls({ head }: { head: Head }): JSX.Element {
  const { status, needsPerson, can } = head;
  return (
    <div class="controls">
      {status !== "running" && <Discard head={head} />}
      {status !== "approved" && <Cap head={head} />}
      {can.revise && !head.plan && !head.brief && <Revise head={head} button="Revise" />}
      {can.close && <Close head={head} />}
      {status === "running" && <ActionForm submit="Pause" action={() => ({ kind: "pause" })} />}
      {status === "paused" && (
        <ActionForm
          submit="Resume"
          look={needsPerson || can.retry ? undefined : "primary"}
          action={() => ({ kind: "resume" })}
        />
      )}
      {can.retry && <ActionForm submit="Retry and resume" look="primary" action={() => ({ kind: "retry" })} />}
    </div>
  );
}

export function Revise({ head, button }: { head: Head; button: string }): JSX.Element {
  return (
    <Prompt
      button={button}
      title={head.plan ? "Plan again" : head.brief ? "Write the brief again" : "Revise the run"}
      submit={andResume("Send", head)}
      action={([text = ""]) => ({ kind: "revise", text })}
    >
      <label>
        What should change?
        <textarea name="value" rows={5} required autofocus />
      </label>
      {head.done > 0 && (
        <p class="muted">What has landed is kept. New work is planned, built and reviewed like the rest.</p>
      )}
    </Prompt>
  );
}

function Cap({ head }: { head: Head }): JSX.Element {
  return (
    <Prompt
      button="Raise cap"
      title="Raise the cap"
      submit={andResume("Set cap", head)}
      action={([usd]) => ({ kind: "budget", usd: Number(usd) })}
    >
      <label>
        Cap in dollars
        <input
          name="value"
          type="number"
          min="0.01"
          step="any"
          required
          autofocus
          defaultValue={`${Math.ceil(head.budgetUsd * 2)}`}
        />
      </label>
      <p class="muted">
        The run has spent {describeSpend(head.spend)}, and its cap is {dollars(head.budgetUsd)}.
      </p>
    </Prompt>
  );
}

function Close({ head }: { head: Head }): JSX.Element {
  const partial = head.status !== "approved";
  const into = head.target ?? "your checkout";
  return (
    <Prompt
      button={partial ? "Close in part" : "Close and merge"}
      buttonLook={partial ? undefined : "primary"}
      title={partial ? "Close a run that is not approved" : "Close the run"}
      submit={`Merge into ${into}`}
      action={() => ({ kind: "close", partial })}
    >
      <p>
        This merges {partial && "what has landed and been reviewed on "}
        <code>{head.branch}</code> into {into}, in <code>{head.root}</code>.
      </p>
      <p class="muted">If your branch has moved, the merge is checked first. Nothing is pushed.</p>
    </Prompt>
  );
}

function Discard({ head }: { head: Head }): JSX.Element {
  return (
    <Prompt
      button="Discard"
      title="Discard the run"
      submit="Discard the run"
      look="danger"
      action={() => ({ kind: "discard" })}
    >
      <p>
        This removes <code>{head.branch ?? head.run}</code>, and the run cannot be resumed.
      </p>
      <p class="muted">Its commits stay under a ref of Slipway's, and your checkout is not touched.</p>
    </Prompt>
  );
}

export function TaskControls({
  task: { id: task, can, status },
  head,
}: {
  task: TaskDetail;
  head: Head;
}): JSX.Element | null {
  if (!can.note) return null;
  const isParked = status === "parked";
  return (
    <div class="steering">
      <ActionForm
        submit={isParked ? andResume("Answer", head) : "Send note"}
        action={([text = ""]) => (isParked ? { kind: "answer", task, answers: [text] } : { kind: "note", task, text })}
      >
        <label>
          {isParked ? "Your answer" : "A note for its developer"}
          <textarea name="value" rows={2} required />
        </label>
      </ActionForm>
      <div class="controls">
        {can.skip && (
          <Prompt
            button="Skip task"
            title={`Skip ${task}`}
            submit={andResume("Skip", head)}
            look="danger"
            action={() => ({ kind: "skip", task })}
          >
            <p>The run goes on without this task and its criteria, and the evidence says so. It cannot be undone.</p>
          </Prompt>
        )}
        {can.retry && (
          <ActionForm submit={andResume("Retry", head)} look="primary" action={() => ({ kind: "retry", task })} />
        )}
      </div>
    </div>
  );
}
