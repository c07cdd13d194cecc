import { useState } from "preact/hooks";
import type { Enrolled } from "../../api/types";
import { count, devices, number } from "../../format";
import type { Closable } from "../../ui/Dialog";
import { Checkbox, FilesField, Select, TextField } from "../../ui/Fields";
import { RiskyDialog } from "../../ui/RiskyDialog";
import { enroll } from "./enrolment";

const SOURCES = {
  folder: { label: "A device's folder, or a folder of devices" },
  files: { label: "Identity files" },
};

function outlook({ enrolled, already, without_image, distrusted }: Enrolled) {
  const sentences = [
    `${number(enrolled)} new, and ${number(already)} already enrolled.`,
    without_image > 0 && `${devices(without_image)} will be trusted only on a released image.`,
    distrusted > 0 && `${count(distrusted, "development device")} will not be trusted.`,
  ];
  return sentences.filter(Boolean).join(" ");
}

export function EnrollDialog({ onClose }: Closable) {
  const [source, setSource] = useState<keyof typeof SOURCES>("folder");
  const [chosen, setChosen] = useState({ files: [] as File[], turn: 0 });
  const [trustsImage, setTrustsImage] = useState(false);
  const [trustsDevelopment, setTrustsDevelopment] = useState(false);
  const [product, setProduct] = useState("");
  const choose = (files: File[]) => setChosen({ files, turn: chosen.turn + 1 });
  const options = {
    trust_image: trustsImage,
    trust_development: trustsDevelopment,
    class: product.trim() || undefined,
  };
  async function send(dry_run: boolean) {
    const total = await enroll(chosen.files, { ...options, dry_run });
    return { ...total, touched: total.enrolled + total.already };
  }
  return (
    <RiskyDialog
      title="Enroll devices"
      verb="Enroll"
      inputs={chosen.files.length > 0 ? [chosen.turn, options] : null}
      send={send}
      detail={outlook}
      done={({ enrolled }) => `Enrolled ${devices(enrolled)}.`}
      onClose={onClose}
    >
      <Select
        label="From"
        options={SOURCES}
        value={source}
        onChange={(value) => {
          setSource(value);
          choose([]);
        }}
      />
      <FilesField
        key={source}
        label={source === "folder" ? "Folder" : "Files"}
        hint="As “pqboot provision” wrote them. Only the public files are sent, and never a secret."
        folder={source === "folder"}
        onChange={choose}
      />
      <Checkbox
        label="Trust each one's factory image, even if it is not released"
        value={trustsImage}
        onChange={setTrustsImage}
      />
      <Checkbox
        label="Trust development devices, whose secrets are not protected"
        value={trustsDevelopment}
        onChange={setTrustsDevelopment}
      />
      <TextField
        label="Product class"
        hint="Optional, for devices whose bundle names none."
        value={product}
        onChange={setProduct}
      />
    </RiskyDialog>
  );
}
