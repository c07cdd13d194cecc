import { useState } from "preact/hooks";
import { answer, api } from "../api/client";
import type { Level, Threat } from "../api/types";
import type { Closable } from "../ui/Dialog";
import { Select, TextField } from "../ui/Fields";
import { RiskyDialog } from "../ui/RiskyDialog";
import { LEVELS } from "../words";

const SCOPES = {
  fleet: { label: "The whole fleet" },
  class: { label: "A product class" },
  device: { label: "One device" },
};
const CHOICES = { ...LEVELS, clear: { label: "None: take this setting away" } };
const EFFECTS = {
  low: "It lowers only trusted devices, and ends the alarms that they have reported.",
  elevated: "Boots check harder, as each device's policy says, which takes more battery.",
  high: "Boots check hardest, as each device's policy says, which takes the most battery.",
  clear: "This lowers nothing: a broader level applies, or else devices keep their own.",
};

export function ThreatDialog({ from, onClose }: Closable & { from?: Threat }) {
  const [scope, setScope] = useState(from?.scope ?? "fleet");
  const [subject, setSubject] = useState(from?.subject ?? "");
  const [level, setLevel] = useState<Level | "clear">(from?.level ?? "elevated");
  const whom = { fleet: {}, class: { class: subject.trim() }, device: { device: subject.trim() } };
  const body = { level, ...whom[scope] };
  return (
    <RiskyDialog
      title="Set a threat level"
      verb="Set level"
      inputs={scope === "fleet" || subject.trim() !== "" ? body : null}
      send={(dry_run) => answer(api.POST("/api/v1/threats", { body: { ...body, dry_run } }))}
      done={() => "Devices take the change at their next check-in."}
      onClose={onClose}
    >
      <Select label="For" options={SCOPES} value={scope} onChange={setScope} />
      {scope !== "fleet" && (
        <TextField
          label={scope === "class" ? "Class name or UUID" : "Device id"}
          value={subject}
          onChange={setSubject}
        />
      )}
      <Select
        label="Level"
        hint={EFFECTS[level]}
        options={CHOICES}
        value={level}
        onChange={setLevel}
      />
    </RiskyDialog>
  );
}
