import type { HistoryEntry } from "../../api/types";
import { Empty } from "../../ui/Loaded";
import { Time } from "../../ui/Time";
import type { Tone } from "../../words";

function toneOf({ event, value }: HistoryEntry): Tone {
  switch (event) {
    case "trust":
      return value === "trusted" ? "good" : "bad";
    case "alarm":
      return value === "raised" ? "bad" : "good";
    case "threat":
      return value === "low" ? "good" : "warn";
    case "reverted":
    case "dropped":
    case "faults":
      return "bad";
    case "failure":
    case "silent":
      return "warn";
    case "battery":
      return "plain";
    default:
      return "info";
  }
}

export function Timeline({ entries }: { entries: HistoryEntry[] }) {
  if (entries.length === 0) return <Empty title="Nothing has happened yet" />;
  return (
    <ol class="timeline">
      {entries.map((entry) => (
        <li key={entry.number} class={toneOf(entry)}>
          {entry.release === null ? (
            <span>{entry.text}</span>
          ) : (
            <a href={`/releases/${entry.release}`}>{entry.text}</a>
          )}
          <Time at={entry.time} exact />
        </li>
      ))}
    </ol>
  );
}
