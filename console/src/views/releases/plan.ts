/** A rollout as it is typed, and the API's terms for it. */
import type { Release, Terms } from "../../api/types";
import { numberIn, splitList } from "../../format";

/** Cautious stages, with the server's own limits. */
export const NEW_PLAN = {
  shares: "1, 10, 100",
  tags: "",
  targets: "",
  hours: "24",
  success: "80",
  haltAfter: "3",
  haltPercent: "10",
};

export type Plan = typeof NEW_PLAN;

export const planOf = (release: Release): Plan => ({
  shares: release.stages.join(", ") || String(release.percent ?? 100),
  tags: release.tags.join(", "),
  targets: release.targets.join(", "),
  hours: String(Number((release.stage_wait / 3600).toFixed(4))),
  success: String(release.stage_success),
  haltAfter: String(release.halt_after),
  haltPercent: String(release.halt_percent),
});

function sharesIn(typed: string): Terms {
  const stages = splitList(typed).map(numberIn);
  if (stages.length === 0) throw new Error("Give a share of devices, such as 100.");
  return stages.length === 1 ? { percent: stages[0] } : { stages };
}

/** A list of only commas would mean every device, which is the opposite of what was begun. */
function listIn(typed: string) {
  const items = splitList(typed);
  if (items.length === 0 && typed.trim() !== "") throw new Error(`“${typed}” names nothing.`);
  return items;
}

/** Only what differs from `before`, since even the same targets would start the stages again. */
export function termsOf(plan: Plan, before: Partial<Plan>): Terms {
  const differs = (...keys: (keyof Plan)[]) => keys.some((key) => plan[key] !== before[key]);
  return {
    ...(differs("shares") && sharesIn(plan.shares)),
    ...(differs("tags", "targets") && { tags: listIn(plan.tags), targets: listIn(plan.targets) }),
    ...(differs("hours") && { stage_wait: Math.round(numberIn(plan.hours) * 3600) }),
    ...(differs("success") && { stage_success: numberIn(plan.success) }),
    ...(differs("haltAfter") && { halt_after: numberIn(plan.haltAfter) }),
    ...(differs("haltPercent") && { halt_percent: numberIn(plan.haltPercent) }),
  };
}
