import type { Release } from "../../api/types";
import { devices, percent, releaseName } from "../../format";
import { href } from "../../router";
import { Badge } from "../../ui/Badge";
import { Stack } from "../../ui/Bars";
import { keysOf, STAGES, STATES } from "../../words";

type Props = { release: Release };

export const isOnOffer = ({ state }: Release) => state !== "known" && state !== "withdrawn";

export function State({ release }: Props) {
  return (
    <span class="chips">
      <Badge {...STATES[release.state]} />
      {release.vulnerable && <Badge label="Vulnerable" tone="bad" />}
    </span>
  );
}

/** Whom it is for, as in "10 % of devices tagged pilot". */
export function audience({ percent: share, tags, targets, class: product }: Release) {
  const groups = [
    ...(tags.length > 0 ? [`devices tagged ${tags.join(" or ")}`] : []),
    ...(targets.length > 0 ? [`${devices(targets.length)} by id`] : []),
  ];
  const whom = `${groups.join(" and ") || "all devices"}${product ? ` of class ${product}` : ""}`;
  return share === null || share === 100 ? whom : `${percent(share)} of ${whom}`;
}

/** Whom it will reach, with the stages that are still to come. */
export function outlook(release: Release) {
  if (!isOnOffer(release)) return `${releaseName(release)} is not offered.`;
  const last = release.stages.at(-1) ?? 0;
  const growth = last > (release.percent ?? 0) ? `, and grows in stages to ${percent(last)}` : "";
  return `${releaseName(release)} is for ${audience(release)}${growth}.`;
}

export function Progress({ release }: Props) {
  const parts = keysOf(STAGES).map((stage) => ({
    ...STAGES[stage],
    value: release[stage],
    href: href("/devices", { release: release.release, rollout: stage }),
  }));
  if (release.devices === 0) return <p class="muted">It concerns no device.</p>;
  return (
    <>
      <Stack parts={parts} />
      {release.estimated && <p class="muted">Some counts are estimated from a sample.</p>}
    </>
  );
}
