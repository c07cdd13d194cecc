import type { HistoryEntry } from "../../api/types";
import { batteryBand, duration, percent } from "../../format";
import { Card } from "../../ui/Page";
import { Time } from "../../ui/Time";
import { type Drain, drainOf } from "./drain";

type Props = { entries: HistoryEntry[]; until: string };

const seconds = (time: string) => Date.parse(time) / 1000;

function Outlook({ drain }: { drain: Drain | null }) {
  if (drain === null) {
    return <small>The time that it has left is estimated once it has fallen twice.</small>;
  }
  const { secondsLeft, secondsPerBand } = drain;
  return (
    <p>
      <strong>{secondsLeft < 1 ? "Nearly empty." : `About ${duration(secondsLeft)} left.`}</strong>{" "}
      <small>
        An estimate, from its last check-in, if it goes on losing {percent(10)} every{" "}
        {duration(secondsPerBand)}.
      </small>
    </p>
  );
}

/** The battery's bands among a page of history, as steps. A band holds until the next entry. */
export function BatteryChart({ entries, until }: Props) {
  const readings = entries.filter(({ event }) => event === "battery").reverse();
  const first = readings[0];
  if (!first || readings.length < 2) return null;
  const start = Date.parse(first.time);
  const span = Math.max(1, Date.parse(until) - start);
  const steps = readings.map(
    ({ time, value }) => `H${(100 * (Date.parse(time) - start)) / span}V${100 - Number(value)}`,
  );
  const line = `M0 ${100 - Number(first.value)}${steps.join("")}H100`;
  const [from, to] = [first, readings.at(-1)].map((each) => batteryBand(Number(each?.value)));
  const bands = readings.map(({ time, value }) => ({ time: seconds(time), band: Number(value) }));
  return (
    <Card title="Battery over time" lead={`From ${from} to ${to}.`}>
      <svg class="chart" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path class="rule" d="M0 0H100M0 50H100M0 100H100" />
        <path class="area" d={`${line}V100H0Z`} />
        <path class="line" d={line} />
      </svg>
      <p class="axis">
        <Time at={first.time} /> <Time at={until} />
      </p>
      <Outlook drain={drainOf(bands, seconds(until))} />
    </Card>
  );
}
