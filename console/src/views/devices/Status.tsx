import type { Device } from "../../api/types";
import { Badge } from "../../ui/Badge";
import { STAGES, TRUST } from "../../words";

/** So many faults in a row are a crash loop, as the server counts. */
const CRASH_LOOP = 2;

export const isCrashing = (device: Device) => (device.faults ?? 0) >= CRASH_LOOP;

function trustOf({ revoked, trusted }: Device) {
  if (revoked) return TRUST.revoked;
  if (trusted === null) return TRUST.unseen;
  return trusted ? TRUST.trusted : TRUST.untrusted;
}

export function Status({ device }: { device: Device }) {
  return (
    <span class="chips">
      <Badge {...trustOf(device)} />
      {device.alarm && <Badge label="Alarm" tone="bad" />}
      {isCrashing(device) && <Badge label="Crashing" tone="warn" />}
      {device.silent && <Badge label="Silent" tone="warn" />}
      {device.development && <Badge label="Development" tone="plain" />}
    </span>
  );
}

export function rolloutOf({ release, rollout, why }: Device) {
  if (release === null || rollout === null) return null;
  return (
    <span>
      <a href={`/releases/${release}`}>Release {release}</a>: {STAGES[rollout].label.toLowerCase()}
      {why && <span class="muted"> ({why})</span>}
    </span>
  );
}
