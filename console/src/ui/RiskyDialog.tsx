/** A change that can be confirmed only once a dry run of it has said how many devices it touches. */
import { useEffect, useState } from "preact/hooks";
import { devices } from "../format";
import { Dialog, type DialogProps } from "./Dialog";

const TYPING_MS = 250;

type Props<T> = DialogProps & {
  /** All that the dry run depends on, as JSON can hold it; or null while the form is not filled. */
  inputs: unknown;
  send: (dryRun: boolean) => Promise<T>;
  done: (result: T) => string;
  detail?: (result: T) => string;
};

type Trial<T> = { key: string; result?: T; error?: Error };

function useDryRun<T>(key: string, send: (dryRun: boolean) => Promise<T>) {
  const [trial, setTrial] = useState<Trial<T>>();
  useEffect(() => {
    if (key === "null") return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      try {
        const result = await send(true);
        if (isWanted) setTrial({ key, result });
      } catch (error) {
        if (isWanted) setTrial({ key, error: error as Error });
      }
    }, TYPING_MS);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return trial?.key === key ? trial : undefined;
}

export function RiskyDialog<T extends { touched?: number; estimated?: boolean }>(props: Props<T>) {
  const { inputs, send, done, detail, children, ...dialog } = props;
  const { result, error } = useDryRun(JSON.stringify(inputs), send) ?? {};
  const summary = (
    <p class={`notice ${error ? "bad" : "info"}`} role="status">
      {result && (
        <span>
          {detail?.(result)} This touches {result.estimated && "about "}
          <strong>{devices(result.touched ?? 0)}</strong>.
        </span>
      )}
      {error?.message}
      {!result && !error && inputs !== null && "Counting the devices…"}
      {inputs === null && "Fill in the form to see how many devices this touches."}
    </p>
  );
  return (
    <Dialog {...dialog} summary={summary} submit={result && (async () => done(await send(false)))}>
      {children}
    </Dialog>
  );
}
