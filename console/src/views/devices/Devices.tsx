import { answer, api } from "../../api/client";
import type { Device, DeviceFilters } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { deviceName, version } from "../../format";
import { Tags } from "../../ui/Badge";
import { Battery } from "../../ui/Battery";
import { Action } from "../../ui/Dialog";
import { Download } from "../../ui/Download";
import { Empty, Loaded } from "../../ui/Loaded";
import { Page } from "../../ui/Page";
import { Pager, useAfter } from "../../ui/Pager";
import { type Columns, Table } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { ImportDialog } from "./Dialogs";
import { EnrollDialog } from "./EnrollDialog";
import { Filters, useFilters } from "./Filters";
import { rolloutOf, Status } from "./Status";
import { TagDialog } from "./TagDialog";

const COLUMNS: Columns<Device> = {
  Device: (device) => (
    <a class="name" href={`/devices/${device.id}`}>
      <bdi>{deviceName(device)}</bdi>
    </a>
  ),
  State: (device) => <Status device={device} />,
  Version: (device) => device.version && version(device.version),
  Battery: ({ battery }) => (battery === null ? null : <Battery lower={battery} />),
  Rollout: rolloutOf,
  Tags: ({ tags }) => (tags.length === 0 ? null : <Tags tags={tags} />),
  Seen: ({ seen }) => seen && <Time at={seen} />,
};

function NoDevices({ isFiltered }: { isFiltered: boolean }) {
  return isFiltered ? (
    <Empty title="No device matches">Try fewer filters.</Empty>
  ) : (
    <Empty title="No devices are enrolled yet">
      An operator can enroll them here, or with <code>pqboot enroll --db DB FOLDER</code>.
    </Empty>
  );
}

export function Devices() {
  // They are text here as in the request, where the server checks them.
  const filters = useFilters() as DeviceFilters;
  const asked = { ...filters, after: useAfter() };
  const query = useQuery(JSON.stringify(asked), () =>
    answer(api.GET("/api/v1/devices", { params: { query: asked } })),
  );
  const csv = () =>
    answer(api.GET("/api/v1/devices.csv", { params: { query: filters }, parseAs: "blob" }));
  const actions = (
    <>
      <Download name="devices.csv" load={csv} />
      <Action label="Import names">{(close) => <ImportDialog onClose={close} />}</Action>
      <Action label="Tag these">
        {(close) => <TagDialog filters={filters} onClose={close} />}
      </Action>
      <Action label="Enroll" primary>
        {(close) => <EnrollDialog onClose={close} />}
      </Action>
    </>
  );
  return (
    <Page title="Devices" actions={actions}>
      <Filters />
      <Loaded query={query}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <NoDevices isFiltered={Object.keys(filters).length > 0} />
            ) : (
              <Table label="Devices" columns={COLUMNS} rows={items} keyOf={({ id }) => id} />
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
