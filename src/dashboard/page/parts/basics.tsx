import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { TaskStatus } from "../../../core/state.ts";
import type { Resource } from "../data.ts";
import { TASK_TONES, type Tone } from "../format.ts";
import { link } from "../place.ts";

export interface Parent {
  children?: ComponentChildren;
}

export function Pill({ tone, children }: Parent & { tone: Tone }): JSX.Element {
  return <span class={`pill ${tone}`}>{children}</span>;
}

export function TaskState({ status }: { status: TaskStatus }): JSX.Element {
  return <span class={`state ${TASK_TONES[status]}`}>{status}</span>;
}

export function TaskLink({ id }: { id: string }): JSX.Element {
  return (
    <a class="chip" href={link({ task: id })}>
      {id}
    </a>
  );
}

export function Card({ title, tools, children }: Parent & { title: string; tools?: ComponentChildren }): JSX.Element {
  return (
    <section class="card" aria-label={title}>
      <header>
        <h2>{title}</h2>
        {tools}
      </header>
      {children}
    </section>
  );
}

/** A titled part of a detail pane. */
export function Part({ title, children }: Parent & { title: string }): JSX.Element {
  return (
    <div class="part">
      <h3>{title}</h3>
      {children}
    </div>
  );
}

export function Empty({ children }: Parent): JSX.Element {
  return <p class="empty">{children}</p>;
}

export function Pending({ of }: { of: Resource<unknown> }): JSX.Element {
  return of.problem ? (
    <p class="empty problem" role="alert">
      {of.problem}
    </p>
  ) : (
    <p class="empty loading">Loading…</p>
  );
}

/** Its figures are always in words beside it. */
export function Meter({ parts, total }: { parts: Array<[Tone, number]>; total: number }): JSX.Element {
  return (
    <span class="meter" aria-hidden="true">
      {parts.map(([tone, amount], index) =>
        amount > 0 ? (
          <i key={index} class={tone} style={{ width: `${(100 * amount) / Math.max(total, amount)}%` }} />
        ) : null,
      )}
    </span>
  );
}

/** The first few of a list that may be very long, and more on request. */
export function Some<Item>(props: {
  items: Item[];
  first: number;
  children(shown: Item[]): ComponentChildren;
}): JSX.Element {
  const [most, setMost] = useState(props.first);
  const hidden = props.items.length - most;
  return (
    <>
      {props.children(props.items.slice(0, most))}
      {hidden > 0 && (
        <button type="button" class="more" onClick={() => setMost(most * 5)}>
          Show more ({hidden} left)
        </button>
      )}
    </>
  );
}

export function Choice<Value extends string>(props: {
  label: string;
  options: Array<[value: Value, count: number]>;
  value: Value;
  onChange(value: Value): void;
}): JSX.Element {
  return (
    <fieldset class="choice" aria-label={props.label}>
      {props.options.map(([value, amount]) =>
        amount > 0 || value === props.value ? (
          <button key={value} type="button" aria-pressed={value === props.value} onClick={() => props.onChange(value)}>
            {value} <span>{amount}</span>
          </button>
        ) : null,
      )}
    </fieldset>
  );
}

export function Search({ label, onChange }: { label: string; onChange(text: string): void }): JSX.Element {
  return (
    <input
      type="search"
      aria-label={label}
      placeholder={label}
      onInput={(event) => onChange(event.currentTarget.value)}
    />
  );
}

export function mentions(wanted: string, ...texts: string[]): boolean {
  return texts.some((text) => text.toLowerCase().includes(wanted.toLowerCase()));
}
