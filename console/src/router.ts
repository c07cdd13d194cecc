import { createStore } from "./store";

const address = createStore(location.href);
addEventListener("popstate", () => address.set(location.href));

export const useLocation = () => new URL(address.use());

export function navigate(to: string, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(location.href);
  if (!replace) scrollTo(0, 0);
}

/** Leaves out parameters that are empty. */
export function href(path: string, parameters: Record<string, string | number | undefined>) {
  const query = new URLSearchParams();
  for (const [key, value] of Object.entries(parameters)) {
    if (value !== undefined && value !== "") query.set(key, String(value));
  }
  return query.size === 0 ? path : `${path}?${query}`;
}

/** Follows a plain click on one of the console's links without loading the page again. */
export function followLink(event: MouseEvent) {
  const to = (event.target as Element).closest("a")?.getAttribute("href");
  if (to?.startsWith("/") && !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey)) {
    event.preventDefault();
    navigate(to);
  }
}
