/** The changes that can be made to devices. */
import { useState } from "preact/hooks";
import { answer, api, fileBody } from "../../api/client";
import type { Device } from "../../api/types";
import { devices, splitList } from "../../format";
import { type Closable, Dialog } from "../../ui/Dialog";
import { FileField, fileKey, TextField } from "../../ui/Fields";
import { RiskyDialog } from "../../ui/RiskyDialog";

type Props = Closable & { device: Device };

export function LabelDialog({ device, onClose }: Props) {
  const [name, setName] = useState(device.name ?? "");
  const [tags, setTags] = useState(device.tags.join(", "));
  async function save() {
    const body = { name: name.trim(), tags: splitList(tags) };
    await answer(api.PATCH("/api/v1/devices/{id}", { params: { path: { id: device.id } }, body }));
    return "The name and tags are saved.";
  }
  return (
    <Dialog title="Name and tags" verb="Save" submit={save} onClose={onClose}>
      <TextField label="Name" value={name} onChange={setName} />
      <TextField
        label="Tags"
        hint="With commas between them. Tags decide which releases a device is offered."
        value={tags}
        onChange={setTags}
      />
    </Dialog>
  );
}

export function RevokeDialog({ device, onClose }: Props) {
  const [undo] = useState(device.revoked);
  const body = { devices: [device.id], undo };
  return (
    <RiskyDialog
      title={undo ? "Accept this device again?" : "Revoke this device?"}
      verb={undo ? "Accept again" : "Revoke"}
      danger={!undo}
      inputs={body}
      send={(dry_run) => answer(api.POST("/api/v1/revocations", { body: { ...body, dry_run } }))}
      done={() => (undo ? "The device is accepted again." : "The device is revoked.")}
      onClose={onClose}
    >
      <p>
        {undo
          ? "Its check-ins are accepted, and it is offered releases again."
          : "Its check-ins are refused, so it gets no releases and no threat levels. It keeps any content key that it was given."}
      </p>
    </RiskyDialog>
  );
}

export function ImportDialog({ onClose }: Closable) {
  const [file, setFile] = useState<File>();
  const send = (dry_run: boolean) =>
    answer(
      api.POST("/api/v1/labels.csv", {
        params: { query: { dry_run } },
        ...fileBody(file as File, "text/csv"),
      }),
    );
  return (
    <RiskyDialog
      title="Import names and tags"
      verb="Import"
      inputs={file ? fileKey(file) : null}
      send={send}
      done={({ touched }) => `Labelled ${devices(touched)}.`}
      onClose={onClose}
    >
      <FileField label="CSV file" hint="With the columns id, name and tags." onChange={setFile} />
    </RiskyDialog>
  );
}
