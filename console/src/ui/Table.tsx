import type { ComponentChildren } from "preact";

/** A cell for each heading. On a phone, each row becomes a card. */
export type Columns<T> = Record<string, (row: T) => ComponentChildren>;

type Props<T> = { label: string; columns: Columns<T>; rows: T[]; keyOf: (row: T) => string };

export function Table<T>({ label, columns, rows, keyOf }: Props<T>) {
  return (
    <table aria-label={label}>
      <thead>
        <tr>
          {Object.keys(columns).map((heading) => (
            <th key={heading} scope="col">
              {heading}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {Object.entries(columns).map(([heading, cell]) => (
              <td key={heading} data-heading={heading}>
                {cell(row) ?? <span class="muted">–</span>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** Names and values. Those with no value are left out. */
export function Facts({ of }: { of: Record<string, ComponentChildren> }) {
  const known = Object.entries(of).filter(([, value]) => value != null && value !== false);
  return (
    <dl class="facts">
      {known.map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
