/** What a release costs a device to download. */
import type { Download, Release } from "../../api/types";
import { bytes, energy, version } from "../../format";
import { Card } from "../../ui/Page";

function nameOf({ kind, version: base }: Download) {
  if (base !== null) return `Patch from ${version(base)}`;
  return kind === "whole" ? "Whole" : "Compressed";
}

/** For the confirmation of an upload, whose patches are not made yet. */
export function wholeCost({ downloads }: Release) {
  const whole = downloads?.at(-1);
  if (!whole) return "";
  return `Its whole download is ${bytes(whole.size)}, an estimated ${energy(whole.radio_mj)} of radio.`;
}

export function Energy({ release: { downloads = [], profile } }: { release: Release }) {
  const most = Math.max(...downloads.map(({ size }) => size));
  return (
    <Card title="Energy" lead="A device takes the smallest download that fits it.">
      <ul class="costs">
        {downloads.map((each) => (
          <li key={`${each.kind} ${each.from}`}>
            <span>{nameOf(each)}</span>
            <span class="muted">{bytes(each.size)}</span>
            <strong>≈ {energy(each.radio_mj)}</strong>
            <span class="track info">
              <span style={{ width: `${(100 * each.size) / most}%` }} />
            </span>
          </li>
        ))}
      </ul>
      <small>
        Estimates of the radio alone, by the profile <bdi>{profile}</bdi>. Headers, lost packets,
        writing the flash and installing cost more.
      </small>
    </Card>
  );
}
