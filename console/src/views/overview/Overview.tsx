import { answer, api } from "../../api/client";
import type { Overview as Totals } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { devices } from "../../format";
import { Empty, Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { ReleaseCard } from "../releases/ReleaseCard";
import { Attention } from "./Attention";
import { BatteryCard, PrivacyCard, ThreatCard, TrustCard, VersionsCard } from "./Cards";

const MOST_RELEASES = 4;

function Fleet({ overview }: { overview: Totals }) {
  if (overview.devices === 0) {
    return (
      <Empty title="No devices are enrolled yet">
        Enroll them under <a href="/devices">Devices</a>, or with{" "}
        <code>pqboot enroll --db DB FOLDER</code>.
      </Empty>
    );
  }
  return (
    <>
      <Attention overview={overview} />
      <div class="grid three">
        <TrustCard overview={overview} />
        <PrivacyCard overview={overview} />
        <ThreatCard overview={overview} />
      </div>
      <div class="grid">
        <VersionsCard overview={overview} />
        <BatteryCard overview={overview} />
      </div>
      {overview.releases.length > 0 && <h2 class="section">Rollouts</h2>}
      <div class="grid">
        {overview.releases.slice(0, MOST_RELEASES).map((release) => (
          <ReleaseCard key={release.release} release={release} />
        ))}
      </div>
      {overview.releases.length > MOST_RELEASES && <a href="/releases">All releases</a>}
    </>
  );
}

export function Overview() {
  const query = useQuery("overview", () => answer(api.GET("/api/v1/overview")));
  const enrolled = query.data?.devices ?? 0;
  const lead = enrolled > 0 && `${devices(enrolled)}, as of their latest check-ins.`;
  return (
    <Page title="Overview" lead={lead}>
      <Loaded query={query}>{(overview) => <Fleet overview={overview} />}</Loaded>
    </Page>
  );
}
