import type { ComponentChildren } from "preact";
import { useId } from "preact/hooks";

type Labelled = { label: string; hint?: string };
type Value<T> = Labelled & { value: T; onChange: (value: T) => void };
type Ids = { id: string; "aria-describedby"?: string };

function Field({
  label,
  hint,
  children,
}: Labelled & { children: (ids: Ids) => ComponentChildren }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": hint && `${id}-hint` })}
      {hint && <small id={`${id}-hint`}>{hint}</small>}
    </div>
  );
}

type TextProps = Value<string> & { placeholder?: string; secret?: boolean; lines?: number };

export function TextField({ label, hint, onChange, secret, lines, ...rest }: TextProps) {
  const onInput = (event: Event) => onChange((event.currentTarget as HTMLInputElement).value);
  const common = { ...rest, onInput, autocomplete: "off", spellcheck: false };
  return (
    <Field label={label} hint={hint}>
      {(ids) => {
        if (lines) return <textarea {...ids} {...common} rows={lines} />;
        if (secret) return <input {...ids} {...common} type="password" />;
        return <input {...ids} {...common} type="text" />;
      }}
    </Field>
  );
}

/** `none` labels a first choice whose value is empty. */
type SelectProps<T extends string> = Value<T> & {
  options: Record<T, { label: string }>;
  none?: string;
};

export function Select<T extends string>(props: SelectProps<T>) {
  const { label, hint, value, onChange, options, none } = props;
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <select {...ids} value={value} onChange={(e) => onChange(e.currentTarget.value as T)}>
          {none && <option value="">{none}</option>}
          {(Object.keys(options) as T[]).map((key) => (
            <option key={key} value={key}>
              {options[key].label}
            </option>
          ))}
        </select>
      )}
    </Field>
  );
}

export function Checkbox({ label, value, onChange }: Value<boolean>) {
  return (
    <label class="checkbox">
      <input type="checkbox" checked={value} onChange={(e) => onChange(e.currentTarget.checked)} />
      {label}
    </label>
  );
}

export function FileField({ label, hint, onChange }: Omit<Value<File | undefined>, "value">) {
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <input {...ids} type="file" onChange={(e) => onChange(e.currentTarget.files?.[0])} />
      )}
    </Field>
  );
}

type FilesProps = Omit<Value<File[]>, "value"> & { folder: boolean };

/** Takes several files, or all of those in a folder. */
export function FilesField({ label, hint, folder, onChange }: FilesProps) {
  const kind = folder ? { webkitdirectory: true } : { multiple: true };
  return (
    <Field label={label} hint={hint}>
      {(ids) => (
        <input
          {...ids}
          {...kind}
          type="file"
          onChange={(e) => onChange([...(e.currentTarget.files ?? [])])}
        />
      )}
    </Field>
  );
}

/** What tells a chosen file from the one before. */
export const fileKey = (file: File) => [file.name, file.size, file.lastModified];
