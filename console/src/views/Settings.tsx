import { useState } from "preact/hooks";
import { answer, api } from "../api/client";
import type { Settings as Values } from "../api/types";
import { useQuery } from "../api/useQuery";
import { count, exactDuration, numberIn } from "../format";
import { Action, type Closable } from "../ui/Dialog";
import { TextField } from "../ui/Fields";
import { Loaded } from "../ui/Loaded";
import { Card, Page } from "../ui/Page";
import { RiskyDialog } from "../ui/RiskyDialog";
import { Facts } from "../ui/Table";

const typedOf = (settings: Values) => ({
  days: String(settings.history_days),
  factor: String(settings.silence_factor),
  minutes: String(Number((settings.silence_least / 60).toFixed(2))),
});

type Typed = ReturnType<typeof typedOf>;

/** Only what differs, so as not to undo what another operator has changed meanwhile. */
const changesOf = (typed: Typed, before: Typed): Partial<Values> => ({
  ...(typed.days !== before.days && { history_days: numberIn(typed.days) }),
  ...(typed.factor !== before.factor && { silence_factor: numberIn(typed.factor) }),
  ...(typed.minutes !== before.minutes && {
    silence_least: Math.round(numberIn(typed.minutes) * 60),
  }),
});

function EditDialog({ settings, onClose }: Closable & { settings: Values }) {
  const [before] = useState(typedOf(settings));
  const [typed, setTyped] = useState(before);
  const field = (key: keyof Typed, label: string) => (
    <TextField
      label={label}
      value={typed[key]}
      onChange={(value) => setTyped({ ...typed, [key]: value })}
    />
  );
  async function send(dryRun: boolean) {
    const body = changesOf(typed, before);
    const { devices } = await answer(api.GET("/api/v1/overview"));
    if (!dryRun) await answer(api.PATCH("/api/v1/settings", { body }));
    return { touched: devices, days: body.history_days ?? Infinity };
  }
  const loss = ({ days }: { days: number }) =>
    days < settings.history_days ? `History older than ${count(days, "day")} is deleted.` : "";
  return (
    <RiskyDialog
      title="Change the settings"
      verb="Save"
      inputs={JSON.stringify(typed) === JSON.stringify(before) ? null : typed}
      send={send}
      detail={loss}
      done={() => "The settings are saved."}
      onClose={onClose}
    >
      {field("days", "Days of history")}
      <div class="pair">
        {field("factor", "Usual intervals until silent")}
        {field("minutes", "Minutes until silent, at the least")}
      </div>
    </RiskyDialog>
  );
}

export function Settings() {
  const query = useQuery("settings", () => answer(api.GET("/api/v1/settings")));
  const known = query.data;
  const edit = known && (
    <Action label="Change" primary>
      {(close) => <EditDialog settings={known} onClose={close} />}
    </Action>
  );
  return (
    <Page title="Settings" lead="They hold for the whole fleet, on every server." actions={edit}>
      <Loaded query={query}>
        {({ history_days, silence_factor, silence_least }) => (
          <div class="grid">
            <Card title="History" lead="Each device's timeline. The audit log is kept for good.">
              <Facts of={{ "Kept for": count(history_days, "day") }} />
            </Card>
            <Card title="Silence" lead="A device that goes silent after an update has failed it.">
              <Facts
                of={{
                  "Silent after": `${silence_factor} of its usual intervals`,
                  "And at least": exactDuration(silence_least),
                }}
              />
            </Card>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
