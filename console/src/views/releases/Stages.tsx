import type { Release } from "../../api/types";
import { duration, percent } from "../../format";
import { Card } from "../../ui/Page";

function nextStep(release: Release) {
  if (release.state !== "offered") return "It stays at this stage while it is not on offer.";
  if (release.stages.every((stage) => stage <= (release.percent ?? 0))) {
    return "It has reached its last stage.";
  }
  const passed = (Date.now() - Date.parse(release.stage_began ?? "")) / 1000;
  const left = release.stage_wait - passed;
  const wait = left > 0 ? `, in ${duration(left)} at the earliest` : "";
  return `It advances once ${percent(release.stage_success)} of this stage have updated${wait}.`;
}

export function Stages({ release }: { release: Release }) {
  if (release.stages.length === 0 || release.percent === null) return null;
  const share = release.percent;
  const current = release.stages.findLast((stage) => stage <= share);
  return (
    <Card title="Stages" lead={nextStep(release)}>
      <ol class="stages">
        {release.stages.map((stage) => (
          <li
            key={stage}
            class={stage <= share ? "info" : "plain"}
            aria-current={stage === current ? "step" : undefined}
          >
            {percent(stage)}
          </li>
        ))}
      </ol>
    </Card>
  );
}
