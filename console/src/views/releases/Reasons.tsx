/** Why devices failed a release, and why others cannot reach it. */
import type { Release } from "../../api/types";
import { capital, devices } from "../../format";
import { href } from "../../router";
import { Card } from "../../ui/Page";

const UNEXPLAINED: Record<string, string> = {
  crashing: "it crashed again and again after confirming",
  silent: "it went silent after the update",
};

export function Reasons({ release }: { release: Release }) {
  const blockages = release.blockages.map((each) => ({
    ...each,
    kind: "blocked",
    ...(each.why === "halted" &&
      release.state === "halted" && { explanation: "the halt keeps it from the rest" }),
  }));
  const all = [...release.reasons, ...blockages];
  return (
    <Card title="What went wrong">
      {all.length === 0 && <p class="muted">No device has failed it, and none is blocked.</p>}
      <ul class="findings">
        {all.map(({ kind, why, explanation, devices: amount }) => (
          <li key={`${kind} ${why}`} class={kind === "blocked" ? "warn" : "bad"}>
            <strong>{capital(explanation ?? UNEXPLAINED[kind] ?? "the cause is not known")}</strong>
            <small>
              <a href={href("/devices", { release: release.release, rollout: kind })}>
                {devices(amount)} {kind}
              </a>
              {why && ` · ${why}`}
            </small>
          </li>
        ))}
      </ul>
    </Card>
  );
}
