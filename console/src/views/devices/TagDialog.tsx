import { useState } from "preact/hooks";
import { answer, api } from "../../api/client";
import type { DeviceFilters } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { devices, number, splitList } from "../../format";
import type { Closable } from "../../ui/Dialog";
import { TextField } from "../../ui/Fields";
import { Loaded } from "../../ui/Loaded";
import { RiskyDialog } from "../../ui/RiskyDialog";

const MOST_DEVICES = 10_000;

async function idsOf(filters: DeviceFilters) {
  const ids: string[] = [];
  let after: string | undefined;
  do {
    const query = { ...filters, after, limit: 1000 };
    const { items, next } = await answer(api.GET("/api/v1/devices", { params: { query } }));
    ids.push(...items.map(({ id }) => id));
    after = next ?? undefined;
  } while (after !== undefined && ids.length < MOST_DEVICES);
  return { ids, isWhole: after === undefined };
}

/** The devices are those that matched when it opened, so the change is the one that was counted. */
export function TagDialog({ filters, onClose }: Closable & { filters: DeviceFilters }) {
  const query = useQuery("ids", () => idsOf(filters), { live: false });
  const [added, setAdded] = useState("");
  const [removed, setRemoved] = useState("");
  const body = {
    devices: query.data?.isWhole ? query.data.ids : [],
    add_tags: splitList(added),
    remove_tags: splitList(removed),
  };
  const isFilled = body.devices.length > 0 && body.add_tags.length + body.remove_tags.length > 0;
  return (
    <RiskyDialog
      title="Tag these devices"
      verb="Save"
      inputs={isFilled ? body : null}
      send={(dry_run) => answer(api.POST("/api/v1/labels", { body: { ...body, dry_run } }))}
      done={({ touched }) => `Changed the tags of ${devices(touched)}.`}
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ ids, isWhole }) =>
          isWhole ? (
            <p>
              The list has {devices(ids.length)} in all. Tags decide which releases they are
              offered.
            </p>
          ) : (
            <p class="notice bad">
              The list has over {number(MOST_DEVICES)} devices. Narrow it, or import a CSV file.
            </p>
          )
        }
      </Loaded>
      <div class="pair">
        <TextField
          label="Tags to add"
          hint="With commas between them."
          value={added}
          onChange={setAdded}
        />
        <TextField label="Tags to remove" value={removed} onChange={setRemoved} />
      </div>
    </RiskyDialog>
  );
}
