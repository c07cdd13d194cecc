import { TextField } from "../../ui/Fields";
import type { Plan } from "./plan";

export function PlanFields({ plan, onChange }: { plan: Plan; onChange: (plan: Plan) => void }) {
  const field = (key: keyof Plan, label: string, hint?: string) => (
    <TextField
      label={label}
      hint={hint}
      value={plan[key]}
      onChange={(typed) => onChange({ ...plan, [key]: typed })}
    />
  );
  return (
    <>
      <div class="pair">
        {field("shares", "Share of devices, in %", "A list, such as 1, 10, 100, makes stages.")}
        {field("tags", "Only these tags", "Leave it empty for all devices.")}
      </div>
      <details>
        <summary>Stages, halting and single devices</summary>
        <div class="pair">
          {field("hours", "Hours in a stage", "At the least.")}
          {field("success", "Updated before the next, in %")}
          {field("haltAfter", "Failures that halt it", "0 for never.")}
          {field("haltPercent", "If over this share, in %", "Of the devices that finished.")}
        </div>
        {field("targets", "Device ids", "It is for only these, and those with the tags.")}
      </details>
    </>
  );
}
