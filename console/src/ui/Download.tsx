import { announce } from "./Toast";

/** A plain link would not carry the token. */
export function Download({ name, load }: { name: string; load: () => Promise<Blob> }) {
  async function save() {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await load());
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  }
  return (
    <button type="button" onClick={() => save().catch((error: Error) => announce(error.message))}>
      Export CSV
    </button>
  );
}
