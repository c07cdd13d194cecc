import { batteryBand } from "../format";
import type { Tone } from "../words";

/** As the overview's `low_battery` counts. */
export const LOW_BATTERY = 20;

export const batteryTone = (lower: number): Tone => (lower < LOW_BATTERY ? "warn" : "good");

export function Battery({ lower }: { lower: number }) {
  return (
    <span class="battery">
      <span class={`cell ${batteryTone(lower)}`}>
        <span style={{ width: `${Math.max(lower, 5)}%` }} />
      </span>
      {batteryBand(lower)}
    </span>
  );
}
