/** The loading, error and empty states that every view shares. */
import type { ComponentChildren } from "preact";
import { type Query, refresh } from "../api/useQuery";

type Props<T> = { query: Query<T>; children: (data: T) => ComponentChildren };

export function Loaded<T>({ query: { data, error }, children }: Props<T>) {
  if (data === undefined && error === undefined) {
    return (
      <div class="state loading" role="status">
        Loading…
      </div>
    );
  }
  return (
    <>
      {error && (
        <div class="notice bad" role="alert">
          <p>
            <strong>{data ? "This may be out of date." : "This could not be loaded."}</strong>{" "}
            {error.message}
          </p>
          <button type="button" onClick={refresh}>
            Try again
          </button>
        </div>
      )}
      {data !== undefined && children(data)}
    </>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }) {
  return (
    <div class="state">
      <strong>{title}</strong>
      {children && <p>{children}</p>}
    </div>
  );
}
