import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { refresh } from "../api/useQuery";
import { useIsOperator } from "../session";
import { announce } from "./Toast";

export type Closable = { onClose: () => void };

export type DialogProps = Closable & {
  title: string;
  verb: string;
  danger?: boolean;
  children?: ComponentChildren;
};

/** `submit` makes the change, and gives the sentence that announces it. Without it, the form waits. */
type Props = DialogProps & { submit?: () => Promise<string>; summary?: ComponentChildren };

function useModal() {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement;
    dialog.current?.showModal();
    return () => void setTimeout(() => opener.focus());
  }, []);
  return dialog;
}

export function Dialog({ title, verb, danger, submit, summary, onClose, children }: Props) {
  const dialog = useModal();
  const heading = useId();
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useState("");

  async function onSubmit(event: Event) {
    event.preventDefault();
    if (!submit || isBusy) return;
    setBusy(true);
    setFailure("");
    try {
      announce(await submit());
      refresh();
      onClose();
    } catch (error) {
      setFailure((error as Error).message);
      setBusy(false);
    }
  }

  return (
    <dialog ref={dialog} aria-labelledby={heading} onClose={onClose}>
      <form onSubmit={onSubmit} onInput={() => setFailure("")}>
        <h2 id={heading}>{title}</h2>
        {children}
        <footer>
          {summary}
          {failure && (
            <p class="notice bad" role="alert">
              {failure}
            </p>
          )}
          <div class="actions">
            <button type="button" onClick={onClose}>
              Cancel
            </button>
            <button
              type="submit"
              class={danger ? "danger" : "primary"}
              disabled={!submit || isBusy}
            >
              {isBusy ? "Working…" : verb}
            </button>
          </div>
        </footer>
      </form>
    </dialog>
  );
}

type ActionProps = {
  label: string;
  primary?: boolean;
  children: (close: () => void) => ComponentChildren;
};

/** A button that opens a dialog. Every change starts at one, and a viewer sees none. */
export function Action({ label, primary, children }: ActionProps) {
  const [isOpen, setOpen] = useState(false);
  if (!useIsOperator()) return null;
  return (
    <>
      <button type="button" class={primary ? "primary" : ""} onClick={() => setOpen(true)}>
        {label}
      </button>
      {isOpen && children(() => setOpen(false))}
    </>
  );
}
