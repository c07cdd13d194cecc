import type { Release } from "../../api/types";
import { releaseName } from "../../format";
import { Time } from "../../ui/Time";
import { audience, isOnOffer, Progress, State } from "./Progress";

export function ReleaseCard({ release }: { release: Release }) {
  return (
    <article class="card" aria-label={releaseName(release)}>
      <header>
        <div class="chips">
          <h2>
            <a href={`/releases/${release.release}`}>{releaseName(release)}</a>
          </h2>
          <State release={release} />
        </div>
        <p class="muted">
          Release {release.release}
          {isOnOffer(release) && `, for ${audience(release)}`}
          {release.created && [" · ", <Time key="t" at={release.created} />]}
        </p>
      </header>
      <Progress release={release} />
    </article>
  );
}
