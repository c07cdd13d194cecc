/** Counts of devices as bars. Each count is also written out, and links to those devices. */
import { number } from "../format";
import type { Term } from "../words";

export type Part = Term & { value: number; href: string };

export function Stack({ parts }: { parts: Part[] }) {
  const present = parts.filter((part) => part.value > 0);
  return (
    <div>
      <div class="stack" aria-hidden="true">
        {present.map(({ label, tone, value }) => (
          <span key={label} class={tone} style={{ flexGrow: value }} />
        ))}
      </div>
      <ul class="legend">
        {present.map(({ label, tone, value, href }) => (
          <li key={label} class={tone}>
            <a href={href}>
              {label} <strong>{number(value)}</strong>
            </a>
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Bars({ parts }: { parts: Part[] }) {
  const most = Math.max(1, ...parts.map((part) => part.value));
  return (
    <ul class="bars">
      {parts.map(({ label, tone, value, href }) => (
        <li key={label}>
          <a href={href}>
            <span>{label}</span>
            <span class={`track ${tone}`}>
              {value > 0 && <span style={{ width: `${(100 * value) / most}%` }} />}
            </span>
            <strong>{number(value)}</strong>
          </a>
        </li>
      ))}
    </ul>
  );
}
