/** What a device's last evidence shows, in plain words. */
import type { Device } from "../../api/types";
import { capital, count, duration, version } from "../../format";
import { Empty } from "../../ui/Loaded";
import { Card } from "../../ui/Page";
import { MODES, type Tone } from "../../words";
import { isCrashing } from "./Status";

type Finding = [tone: Tone, headline: string, detail: string];

function appraisal({ revoked, trusted, checks = [], ...device }: Device): Finding[] {
  if (revoked) return [["bad", "It is revoked", "Its check-ins are refused."]];
  if (!trusted) {
    return checks.map(({ check, explanation }) => [
      "bad",
      capital(explanation),
      `Its evidence failed the check “${check}”.`,
    ]);
  }
  return [
    [
      "good",
      `It runs a known image of version ${version(device.version ?? "")}`,
      "Its bootloader hashed the image and signed the result with ML-DSA, for a fresh challenge.",
    ],
    [
      "good",
      "Its memory protection is in place",
      "The PMP registers that it read back are the ones planned for its board.",
    ],
  ];
}

function privacy({ ratchet }: Device): Finding {
  return ratchet === "kept"
    ? [
        "good",
        "Its check-ins are private, the past ones too",
        "They are encrypted with ML-KEM and X25519. Stealing the device opens none that it has sent.",
      ]
    : [
        ratchet === "lost" ? "warn" : "info",
        "Its check-ins are private while its secret is",
        "They are encrypted with ML-KEM and X25519. It has no ratchet, so its secret would open past ones.",
      ];
}

function troubles(device: Device): Finding[] {
  const { alarm, faults, fault_cause, fault_address, last_failure, interval } = device;
  const found: Finding[] = [];
  if (alarm) {
    const cause = last_failure ? `Its last failure was “${last_failure}”. ` : "";
    found.push(["bad", "It raised an alarm", `${cause}Only a level set from now on lowers it.`]);
  }
  if (faults) {
    const where = fault_address ? `, at ${fault_address}` : "";
    const last = `The last cause: ${fault_cause ?? "unknown"}${where}.`;
    found.push([isCrashing(device) ? "bad" : "warn", `${count(faults, "fault")} in a row`, last]);
  }
  if (device.silent) {
    const usual = interval ? `It used to check in every ${duration(interval)}. ` : "";
    found.push(["warn", "It has gone silent", `${usual}The rest is from its last check-in.`]);
  }
  if (device.trial) {
    found.push(["info", "Its update is on trial", "It goes back unless the update confirms."]);
  }
  return found;
}

function findings(device: Device): Finding[] {
  const mode = MODES[device.mode ?? ""];
  const boot: Finding[] = mode ? [["info", `Its last boot was “${device.mode}”`, mode]] : [];
  return [...troubles(device), ...appraisal(device), privacy(device), ...boot];
}

export function Evidence({ device }: { device: Device }) {
  return (
    <Card title="Evidence">
      {device.seen === null ? (
        <Empty title="It has not checked in yet" />
      ) : (
        <ul class="findings">
          {findings(device).map(([tone, headline, detail]) => (
            <li key={headline} class={tone}>
              <strong>{headline}</strong> <small>{detail}</small>
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
