import { href, useLocation } from "../router";

/** Where this page of a list starts. It is part of the address, so Back is the page before. */
export const useAfter = () => useLocation().searchParams.get("after") ?? undefined;

export function Pager({ next }: { next: string | null }) {
  const { pathname, searchParams } = useLocation();
  const pageAt = (after = "") => href(pathname, { ...Object.fromEntries(searchParams), after });
  if (next === null && !searchParams.has("after")) return null;
  return (
    <nav class="pager" aria-label="Pages">
      {searchParams.has("after") && (
        <a class="button" href={pageAt()}>
          First page
        </a>
      )}
      {next !== null && (
        <a class="button" href={pageAt(next)}>
          Next page
        </a>
      )}
    </nav>
  );
}
