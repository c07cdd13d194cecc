import { useState } from "preact/hooks";
import { answer, api, fileBody } from "../../api/client";
import type { Release } from "../../api/types";
import { releaseName } from "../../format";
import { navigate } from "../../router";
import type { Closable } from "../../ui/Dialog";
import { Checkbox, FileField, fileKey, TextField } from "../../ui/Fields";
import { RiskyDialog } from "../../ui/RiskyDialog";
import { wholeCost } from "./Energy";
import { PlanFields } from "./PlanFields";
import { isOnOffer, outlook } from "./Progress";
import { NEW_PLAN, termsOf } from "./plan";

function verdict(release: Release) {
  const cost = isOnOffer(release) ? wholeCost(release) : "";
  return `The signatures are good. ${outlook(release)} ${cost}`;
}

function show(release: Release) {
  navigate(`/releases/${release.release}`);
  return `${releaseName(release)} is uploaded.`;
}

export function UploadDialog({ onClose }: Closable) {
  const [file, setFile] = useState<File>();
  const [notes, setNotes] = useState("");
  const [plan, setPlan] = useState(NEW_PLAN);
  const [isKnown, setKnown] = useState(false);

  // A file that was released before keeps the tags and limits that are left alone here.
  async function send(dry_run: boolean) {
    const terms = isKnown
      ? { state: "known" as const }
      : termsOf(plan, { ...NEW_PLAN, shares: undefined });
    const params = { query: { ...terms, notes: notes || undefined, dry_run } };
    const body = fileBody(file as File, "application/octet-stream");
    return answer(api.POST("/api/v1/releases", { params, ...body }));
  }

  return (
    <RiskyDialog
      title="Upload a release"
      verb="Release"
      inputs={file ? [fileKey(file), plan, isKnown] : null}
      send={send}
      detail={verdict}
      done={show}
      onClose={onClose}
    >
      <FileField label="Signed image or bundle" onChange={setFile} />
      <TextField label="Notes" lines={2} value={notes} onChange={setNotes} />
      <Checkbox
        label="Do not offer it, but trust the devices that run it"
        value={isKnown}
        onChange={setKnown}
      />
      {!isKnown && <PlanFields plan={plan} onChange={setPlan} />}
    </RiskyDialog>
  );
}
