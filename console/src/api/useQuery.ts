import { useEffect, useState } from "preact/hooks";
import { createStore } from "../store";

const POLL_MS = 3000;
const revision = createStore(0);

/** Makes every query on the page ask again. */
export const refresh = () => revision.set(revision.get() + 1);

/** With both, the data is from before the error. With neither, it is loading. */
export type Query<T> = { data?: T; error?: Error };

/** Loads again when `key` changes. A live query also polls, while its tab can be seen. */
export function useQuery<T>(key: string, load: () => Promise<T>, { live = true } = {}): Query<T> {
  const [result, setResult] = useState<Query<T> & { key: string }>({ key });
  const asked = revision.use();
  useEffect(() => {
    let timer: number | undefined;
    let isWanted = true;
    const later = () => {
      timer = window.setTimeout(() => (document.hidden ? later() : ask()), POLL_MS);
    };
    const ask = async () => {
      const outcome = await load().then(
        (data) => ({ data, error: undefined }),
        (error: Error) => ({ error }),
      );
      if (!isWanted) return;
      setResult((before) => ({ ...(before.key === key ? before : {}), ...outcome, key }));
      if (live || outcome.error) later();
    };
    ask();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, asked]);
  return result.key === key ? result : {};
}
