import { useState } from "preact/hooks";
import { answer, api } from "../api/client";
import type { Token } from "../api/types";
import { useQuery } from "../api/useQuery";
import { useIsOperator, useSession } from "../session";
import { Badge } from "../ui/Badge";
import { Action, type Closable, Dialog } from "../ui/Dialog";
import { Select, TextField } from "../ui/Fields";
import { Empty, Loaded } from "../ui/Loaded";
import { Page } from "../ui/Page";
import { type Columns, Table } from "../ui/Table";
import { Time } from "../ui/Time";

type Made = Token & { token: string };

const ROLES = { viewer: { label: "Viewer" }, operator: { label: "Operator" } };

function CreateDialog({ onMade, onClose }: Closable & { onMade: (made: Made) => void }) {
  const [name, setName] = useState("");
  const [role, setRole] = useState<Token["role"]>("viewer");
  async function create() {
    onMade(await answer(api.POST("/api/v1/tokens", { body: { name: name.trim(), role } })));
    return "The token is made.";
  }
  return (
    <Dialog title="New token" verb="Create" submit={name ? create : undefined} onClose={onClose}>
      <TextField label="Name" hint="The audit log shows it." value={name} onChange={setName} />
      <Select
        label="Role"
        hint="A viewer only reads. An operator may change anything, and make tokens."
        options={ROLES}
        value={role}
        onChange={setRole}
      />
    </Dialog>
  );
}

function RevokeDialog({ name, onClose }: Closable & { name: string }) {
  const isOwn = useSession()?.name === name;
  async function revoke() {
    await answer(api.DELETE("/api/v1/tokens/{name}", { params: { path: { name } } }));
    return `The token ${name} is revoked.`;
  }
  return (
    <Dialog title={`Revoke ${name}?`} verb="Revoke" danger submit={revoke} onClose={onClose}>
      <p>Whoever uses it loses access at once. This cannot be undone, and touches no device.</p>
      {isOwn && <p class="notice warn">You are signed in with it, so you will be signed out.</p>}
    </Dialog>
  );
}

const COLUMNS: Columns<Token> = {
  Name: ({ name }) => <strong>{name}</strong>,
  Role: ({ role }) => <Badge {...ROLES[role]} tone={role === "operator" ? "info" : "plain"} />,
  Made: ({ created }) => <Time at={created} />,
  Action: ({ name }) => (
    <Action label="Revoke">{(close) => <RevokeDialog name={name} onClose={close} />}</Action>
  ),
};

function TokenList() {
  const query = useQuery("tokens", () => answer(api.GET("/api/v1/tokens")));
  return (
    <Loaded query={query}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty title="There are no tokens" />
        ) : (
          <Table label="Tokens" columns={COLUMNS} rows={items} keyOf={({ name }) => name} />
        )
      }
    </Loaded>
  );
}

export function Tokens() {
  const [made, setMade] = useState<Made>();
  const create = (
    <Action label="New token" primary>
      {(close) => <CreateDialog onMade={setMade} onClose={close} />}
    </Action>
  );
  return (
    <Page title="Tokens" lead="Who may use this console and the API." actions={create}>
      {made && (
        <div class="notice good" role="status">
          <p>
            <strong>Copy the token for {made.name} now.</strong> The server keeps only its hash, so
            it cannot be shown again.
            <code class="secret">{made.token}</code>
          </p>
          <button type="button" onClick={() => setMade(undefined)}>
            Hide
          </button>
        </div>
      )}
      {useIsOperator() ? <TokenList /> : <Empty title="Only an operator may see the tokens" />}
    </Page>
  );
}
