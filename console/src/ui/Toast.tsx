import { useEffect } from "preact/hooks";
import { createStore } from "../store";

const SHOWN_MS = 6000;
const latest = createStore<{ text: string } | null>(null);

export const announce = (text: string) => latest.set({ text });

export function Toast() {
  const message = latest.use();
  useEffect(() => {
    const timer = message && setTimeout(() => latest.set(null), SHOWN_MS);
    return () => clearTimeout(timer ?? undefined);
  }, [message]);
  return <div aria-live="polite">{message && <p class="toast">{message.text}</p>}</div>;
}
