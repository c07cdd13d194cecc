/** The fleet's devices, counted in several ways. */
import type { Overview } from "../../api/types";
import { batteryBand, devices, share, version } from "../../format";
import { href } from "../../router";
import { Bars, Stack } from "../../ui/Bars";
import { batteryTone } from "../../ui/Battery";
import { Card } from "../../ui/Page";
import { keysOf, LEVELS, TRUST } from "../../words";

type Props = { overview: Overview };

const MOST_VERSIONS = 6;

export function TrustCard({ overview: { trust, devices: all } }: Props) {
  const parts = keysOf(TRUST).map((key) => ({
    ...TRUST[key],
    value: trust[key],
    href: href("/devices", { trust: key }),
  }));
  return (
    <Card title="Attested" lead="Proved what they run, by ML-DSA.">
      <p class="figure">{share(trust.trusted, all)}</p>
      <Stack parts={parts} />
    </Card>
  );
}

export function PrivacyCard({ overview: { ratchet, versions } }: Props) {
  const seen = versions.reduce((sum, each) => sum + each.devices, 0);
  const exposed = seen - ratchet.kept;
  return (
    <Card title="Private" lead="Keep even their past check-ins secret.">
      <p class="figure">{seen === 0 ? "–" : share(ratchet.kept, seen)}</p>
      <p class="muted">
        {exposed === 0
          ? "Check-ins are encrypted with ML-KEM and X25519. Stealing a device opens none of its past ones."
          : `${devices(exposed)} with no ratchet, whose secret would open past check-ins.`}
      </p>
    </Card>
  );
}

export function VersionsCard({ overview: { versions } }: Props) {
  const byUse = [...versions].sort((a, b) => b.devices - a.devices);
  const rest = byUse.slice(MOST_VERSIONS);
  const parts = versions
    .filter((each) => !rest.includes(each))
    .map((each) => ({
      label: version(each.version),
      tone: "info" as const,
      value: each.devices,
      href: href("/devices", { version: each.version }),
    }));
  const others = rest.reduce((sum, each) => sum + each.devices, 0);
  return (
    <Card title="Versions" lead="From each bootloader's own evidence, the latest first.">
      {parts.length === 0 ? <p class="muted">None has checked in yet.</p> : <Bars parts={parts} />}
      {others > 0 && <p class="muted">And {devices(others)} on other versions.</p>}
    </Card>
  );
}

export function BatteryCard({ overview: { battery } }: Props) {
  const most = Math.max(1, ...battery.map((band) => band.devices));
  return (
    <Card title="Battery" lead="Devices by charge. A bar leads to those at or below it.">
      <ul class="histogram">
        {battery.map(({ battery: lower, devices: value }) => {
          const label = `${batteryBand(lower)}: ${devices(value)}`;
          const to = href("/devices", { "battery-below": lower < 100 ? lower + 10 : undefined });
          return (
            <li key={lower}>
              <a href={to} class={batteryTone(lower)} title={label} aria-label={label}>
                {value > 0 && <span style={{ height: `${(100 * value) / most}%` }} />}
              </a>
            </li>
          );
        })}
      </ul>
      <p class="axis" aria-hidden="true">
        <span>Empty</span> <span>50 %</span> <span>Full</span>
      </p>
    </Card>
  );
}

export function ThreatCard({ overview: { threat } }: Props) {
  const parts = keysOf(LEVELS).map((key) => ({
    ...LEVELS[key],
    value: threat[key],
    href: href("/devices", { threat: key }),
  }));
  return (
    <Card title="Threat" lead="As each device last reported.">
      <Bars parts={parts} />
    </Card>
  );
}
