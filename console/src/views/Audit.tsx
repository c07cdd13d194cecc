import { answer, api } from "../api/client";
import type { AuditEntry } from "../api/types";
import { useQuery } from "../api/useQuery";
import { capital } from "../format";
import { Badge } from "../ui/Badge";
import { Empty, Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { Pager, useAfter } from "../ui/Pager";
import { type Columns, Table } from "../ui/Table";
import { Time } from "../ui/Time";

const GRAVE = ["halt", "vulnerable", "revoke", "withdraw"];

function Subject({ text }: { text: string }) {
  const release = text.match(/^release (\d+)\b/)?.[1];
  if (release) return <a href={`/releases/${release}`}>{text}</a>;
  if (/^[0-9a-f]{32}$/.test(text))
    return <a href={`/devices/${text}`}>device {text.slice(0, 12)}</a>;
  return <bdi>{text}</bdi>;
}

const COLUMNS: Columns<AuditEntry> = {
  When: ({ time }) => <Time at={time} exact />,
  Who: ({ actor }) => <bdi class="who">{actor}</bdi>,
  Action: ({ action }) => (
    <Badge label={capital(action)} tone={GRAVE.includes(action) ? "bad" : "plain"} />
  ),
  Subject: ({ subject }) => <Subject text={subject} />,
  Detail: ({ detail }) => (detail ? <bdi>{detail}</bdi> : null),
};

export function Audit() {
  const after = useAfter();
  const query = useQuery(`audit ${after}`, () =>
    answer(api.GET("/api/v1/audit", { params: { query: { after } } })),
  );
  return (
    <Page title="Audit log" lead="Every change to the fleet and who made it, the newest first.">
      <Loaded query={query}>
        {({ items, next }) => (
          <>
            {items.length === 0 ? (
              <Empty title="Nothing has been changed yet" />
            ) : (
              <Table label="Changes" columns={COLUMNS} rows={items} keyOf={(e) => `${e.number}`} />
            )}
            <Pager next={next} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
