import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { link } from "../place.ts";
import type { Parent } from "./basics.tsx";

/** The browser's own modal: it keeps the focus, closes on Escape, and gives the focus back. */
export function Dialog(
  props: Parent & { title: string; kind: "prompt" | "drawer" | "picture"; onClose(): void },
): JSX.Element {
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  const cancel = (event: Event): void => {
    event.preventDefault();
    props.onClose();
  };
  return (
    <dialog ref={ref} class={props.kind} aria-label={props.title} closedby="any" onCancel={cancel}>
      <header>
        <h2>{props.title}</h2>
        <button type="button" class="quiet" aria-label="Dismiss" onClick={props.onClose}>
          ×
        </button>
      </header>
      {props.children}
    </dialog>
  );
}

export function Drawer({ title, children }: Parent & { title: string }): JSX.Element {
  return (
    <Dialog title={title} kind="drawer" onClose={() => location.assign(link({}))}>
      <div class="detail">{children}</div>
    </Dialog>
  );
}
