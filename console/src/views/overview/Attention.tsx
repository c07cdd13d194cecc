import type { Overview } from "../../api/types";
import { devices, number, percent, releaseName } from "../../format";
import { LOW_BATTERY } from "../../ui/Battery";
import type { Tone } from "../../words";

type Item = { title: string; why: string; tone: Tone; href: string };

/** The gravest first. */
const TROUBLES = [
  ["alarm", "bad", "in alarm", "Threat raised on site"],
  ["untrusted", "bad", "not trusted", "Evidence failed a check"],
  ["crashing", "warn", "crashing", "Repeated faults"],
  ["silent", "warn", "silent", "Check-in long overdue"],
  ["low_battery", "warn", "low on battery", `Under ${percent(LOW_BATTERY)}`],
] as const;

function releaseItem({ releases }: Overview, id: number, state: string): Item {
  const release = releases.find((each) => each.release === id);
  return {
    title: `${release ? releaseName(release) : `Release ${id}`} ${state}`,
    why: release?.failed ? `${devices(release.failed)} failed it` : "No device is offered it",
    tone: "bad",
    href: `/releases/${id}`,
  };
}

function itemsOf(overview: Overview): Item[] {
  const { attention } = overview;
  return [
    ...attention.halted.map((id) => releaseItem(overview, id, "halted")),
    ...attention.damaged.map((id) => releaseItem(overview, id, "damaged")),
    ...TROUBLES.filter(([key]) => attention[key] > 0).map(([key, tone, words, why]) => ({
      title: `${number(attention[key])} ${words}`,
      why,
      tone,
      href: `/devices?${key === "low_battery" ? `battery-below=${LOW_BATTERY}` : `attention=${key}`}`,
    })),
  ];
}

export function Attention({ overview }: { overview: Overview }) {
  const items = itemsOf(overview);
  if (items.length === 0) return <p class="notice good">Nothing needs attention.</p>;
  return (
    <section aria-label="Needs attention">
      <h2 class="section">Needs attention</h2>
      <ul class="attention">
        {items.map(({ title, why, tone, href }) => (
          <li key={href}>
            <a class={tone} href={href}>
              <strong>{title}</strong> <small>{why}</small>
            </a>
          </li>
        ))}
      </ul>
    </section>
  );
}
