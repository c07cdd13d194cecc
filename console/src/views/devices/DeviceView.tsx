import { answer, api } from "../../api/client";
import type { Device } from "../../api/types";
import { useQuery } from "../../api/useQuery";
import { deviceName, duration, version } from "../../format";
import { href } from "../../router";
import { Badge, Tags } from "../../ui/Badge";
import { Battery } from "../../ui/Battery";
import { Action } from "../../ui/Dialog";
import { Loaded } from "../../ui/Loaded";
import { Card, Page } from "../../ui/Page";
import { Pager, useAfter } from "../../ui/Pager";
import { Facts } from "../../ui/Table";
import { Time } from "../../ui/Time";
import { LEVELS } from "../../words";
import { ThreatDialog } from "../ThreatDialog";
import { BatteryChart } from "./BatteryChart";
import { LabelDialog, RevokeDialog } from "./Dialogs";
import { Evidence } from "./Evidence";
import { rolloutOf, Status } from "./Status";
import { Timeline } from "./Timeline";

function Actions({ device }: { device: Device }) {
  const threat = { scope: "device", subject: device.id, level: device.threat ?? "low" } as const;
  return (
    <>
      <Action label="Name and tags">
        {(close) => <LabelDialog device={device} onClose={close} />}
      </Action>
      <Action label="Set threat level">
        {(close) => <ThreatDialog from={threat} onClose={close} />}
      </Action>
      <Action label={device.revoked ? "Accept again" : "Revoke"}>
        {(close) => <RevokeDialog device={device} onClose={close} />}
      </Action>
    </>
  );
}

function Details({ device }: { device: Device }) {
  const facts = {
    Version: device.version && version(device.version),
    Rollout: rolloutOf(device),
    Battery: device.battery !== null && <Battery lower={device.battery} />,
    Threat: device.threat && <Badge {...LEVELS[device.threat]} />,
    Seen: device.seen && <Time at={device.seen} />,
    "Checks in": device.interval && `About every ${duration(device.interval)}`,
    "Last failure": device.last_failure,
    Class: device.class && <a href={href("/devices", { class: device.class })}>{device.class}</a>,
    "Hand-off": device.handoff,
    "Security counter": device.counter,
    "Bundle epoch": device.epoch,
    Id: <code>{device.id}</code>,
    Image: device.image && <code>{device.image}</code>,
  };
  return (
    <Card title="Details">
      <Facts of={facts} />
    </Card>
  );
}

export function DeviceView({ id }: { id: string }) {
  const after = useAfter();
  const path = { id };
  const query = useQuery(`${id} ${after}`, () =>
    Promise.all([
      answer(api.GET("/api/v1/devices/{id}", { params: { path } })),
      answer(api.GET("/api/v1/devices/{id}/history", { params: { path, query: { after } } })),
    ]),
  );
  const known = query.data?.[0];
  return (
    <Page
      title={known ? deviceName(known) : "Device"}
      lead={known && [<Status key="s" device={known} />, <Tags key="t" tags={known.tags} />]}
      actions={known && <Actions device={known} />}
    >
      <Loaded query={query}>
        {([device, { items, next }]) => (
          <div class="grid top">
            <div class="column">
              <Evidence device={device} />
              <Details device={device} />
            </div>
            <div class="column">
              {device.seen && !after && <BatteryChart entries={items} until={device.seen} />}
              <Card title="Timeline">
                <Timeline entries={items} />
                <Pager next={next} />
              </Card>
            </div>
          </div>
        )}
      </Loaded>
    </Page>
  );
}
