/** How fast a battery empties, as a straight line through the times at which its band fell. */

/** A band's lower end, in percent, and when it was first reported, in seconds. */
export type Reading = { band: number; time: number };

export type Drain = { secondsPerBand: number; secondsLeft: number };

const BAND = 10;

/** The readings are the oldest first, and the last one still held at `seen`. A line needs two falls
 * since the battery was last charged or changed: the reading before them lies anywhere in its band. */
export function drainOf(readings: Reading[], seen: number): Drain | null {
  const start = readings.findLastIndex(({ band }, at) => band >= (readings[at - 1]?.band ?? -1));
  const first = readings[start + 1];
  const last = readings.at(-1);
  if (!first || !last || last.time <= first.time) return null;
  const fallen = first.band - last.band;
  // A band that has outlasted the earlier ones shows that the drain has slowed.
  const rate = Math.min(fallen / (last.time - first.time), (fallen + BAND) / (seen - first.time));
  const level = Math.max(last.band, last.band + BAND - rate * (seen - last.time));
  return { secondsPerBand: BAND / rate, secondsLeft: level / rate };
}
