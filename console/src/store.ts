import { useLayoutEffect, useState } from "preact/hooks";

/** A value outside any component. Those that `use` it are drawn again when it is set. */
export function createStore<T>(initial: T) {
  const listeners = new Set<(value: T) => void>();
  let current = initial;
  return {
    get: () => current,
    set(value: T) {
      current = value;
      for (const listener of listeners) listener(value);
    },
    use() {
      const [, redraw] = useState(current);
      useLayoutEffect(() => {
        listeners.add(redraw);
        redraw(current);
        return () => void listeners.delete(redraw);
      }, []);
      return current;
    },
  };
}
