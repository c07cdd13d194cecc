import { useState } from "preact/hooks";
import { answer, api, fileBody } from "../../api/client";
import type { Release } from "../../api/types";
import { releaseName } from "../../format";
import { navigate } from "../../router";
import type { Closable } from "../../ui/Dialog";
import { Checkbox, FileField, fileKey, TextField } from "../../ui/Fields";
import { RiskyDialog } from "../../ui/RiskyDialog";
import { PlanFields } from "./PlanFields";
import { audience, isOnOffer } from "./Progress";
import { NEW_PLAN, termsOf } from "./plan";

function verdict(release: Release) {
  const fate = isOnOffer(release) ? `is for ${audience(release)}` : "is not offered";
  return `The signatures are good. ${releaseName(release)} ${fate}.`;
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

  async function send(dry_run: boolean) {
    const terms = isKnown ? { state: "known" as const } : termsOf(plan, {});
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
        label="Only trust devices that run it, as for a factory image"
        value={isKnown}
        onChange={setKnown}
      />
      {!isKnown && <PlanFields plan={plan} onChange={setPlan} />}
    </RiskyDialog>
  );
}
