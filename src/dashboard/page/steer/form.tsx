// How an action is sent, and how what came of it is shown.
import type { ComponentChildren, JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Action } from "../../steering.ts";
import { act } from "../data.ts";
import type { Parent } from "../parts/basics.tsx";
import { Dialog } from "../parts/dialog.tsx";

interface FormProps extends Parent {
  /** The button's words. */
  submit: string;
  look?: "primary" | "danger";
  /** From the values of the fields named `value`, in order. */
  action(values: string[]): Action;
  onDone?(): void;
}

const TOAST_MS = 6_000;
const outcomes = new EventTarget();

/** What was typed stays when the action is refused. */
export function ActionForm({
  submit,
  look,
  action,
  onDone,
  children,
  beside,
}: FormProps & { beside?: ComponentChildren }): JSX.Element {
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState("");
  const send = async (form: HTMLFormElement): Promise<void> => {
    setBusy(true);
    setRefusal("");
    const { ok, message } = await act(action(new FormData(form).getAll("value").map(String)));
    setBusy(false);
    if (!ok) return setRefusal(message);
    form.reset();
    onDone?.();
    outcomes.dispatchEvent(new CustomEvent("done", { detail: message }));
  };
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        if (!busy) void send(event.currentTarget);
      }}
    >
      {children}
      {refusal && (
        <p class="refusal prose" role="alert">
          {refusal}
        </p>
      )}
      <div class="buttons">
        <button type="submit" class={look} aria-busy={busy}>
          {submit}
        </button>
        {beside}
      </div>
    </form>
  );
}

/** A button whose action needs words, or a second thought. */
export function Prompt({
  button,
  title,
  buttonLook,
  ...form
}: FormProps & { button: string; title: string; buttonLook?: "primary" }): JSX.Element {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const cancel = (
    <button type="button" onClick={close}>
      Cancel
    </button>
  );
  return (
    <>
      <button type="button" class={buttonLook} aria-haspopup="dialog" onClick={() => setOpen(true)}>
        {button}
      </button>
      {open && (
        <Dialog title={title} kind="prompt" onClose={close}>
          <ActionForm look="primary" {...form} onDone={close} beside={cancel} />
        </Dialog>
      )}
    </>
  );
}

export function Toast(): JSX.Element {
  const [outcome, setOutcome] = useState<CustomEvent<string>>();
  useEffect(() => {
    const show = (event: Event): void => setOutcome(event as CustomEvent<string>);
    outcomes.addEventListener("done", show);
    return () => outcomes.removeEventListener("done", show);
  }, []);
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(undefined), TOAST_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <p class="toast" role="status">
      {outcome?.detail}
    </p>
  );
}
