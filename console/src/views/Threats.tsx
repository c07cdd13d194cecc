import { answer, api } from "../api/client";
import type { Threat } from "../api/types";
import { useQuery } from "../api/useQuery";
import { href } from "../router";
import { useIsOperator } from "../session";
import { Badge } from "../ui/Badge";
import { Action } from "../ui/Dialog";
import { Empty, Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { type Columns, Table } from "../ui/Table";
import { LEVELS } from "../words";
import { ThreatCard } from "./overview/Cards";
import { ThreatDialog } from "./ThreatDialog";

function Scope({ scope, subject }: Threat) {
  if (subject === null) return <a href="/devices">The whole fleet</a>;
  if (scope === "device") return <a href={`/devices/${subject}`}>Device {subject}</a>;
  return <a href={href("/devices", { class: subject })}>Class {subject}</a>;
}

const FACTS: Columns<Threat> = {
  For: (threat) => <Scope {...threat} />,
  Level: ({ level }) => <Badge {...LEVELS[level]} />,
};

const WITH_ACTION: Columns<Threat> = {
  ...FACTS,
  Action: (threat) => (
    <Action label="Change">{(close) => <ThreatDialog from={threat} onClose={close} />}</Action>
  ),
};

export function Threats() {
  const columns = useIsOperator() ? WITH_ACTION : FACTS;
  const query = useQuery("threats", () =>
    Promise.all([answer(api.GET("/api/v1/threats")), answer(api.GET("/api/v1/overview"))]),
  );
  return (
    <Page
      title="Threat levels"
      lead="A higher level makes each boot check harder, and takes more battery. The narrowest setting applies, at a device's next check-in."
      actions={
        <Action label="Set a level" primary>
          {(close) => <ThreatDialog onClose={close} />}
        </Action>
      }
    >
      <Loaded query={query}>
        {([{ items }, overview]) => (
          <>
            <ThreatCard overview={overview} />
            {items.length === 0 ? (
              <Empty title="No level is set">Each device keeps its own.</Empty>
            ) : (
              <Table label="Levels" columns={columns} rows={items} keyOf={(t) => `${t.subject}`} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
