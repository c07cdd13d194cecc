import { duration } from "../format";

const full = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });
const short = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

export function Time({ at, exact = false }: { at: string; exact?: boolean }) {
  const date = new Date(at);
  const age = (Date.now() - date.getTime()) / 1000;
  const ago = age < 5 ? "just now" : `${duration(age)} ago`;
  return (
    <time dateTime={at} title={full.format(date)}>
      {exact ? short.format(date) : ago}
    </time>
  );
}
