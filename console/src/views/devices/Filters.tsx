/** The filters of the list of devices. They live in the address, under the API's names. */
import { useEffect, useState } from "preact/hooks";
import type { DeviceFilters } from "../../api/types";
import { percent } from "../../format";
import { href, navigate, useLocation } from "../../router";
import { Select, TextField } from "../../ui/Fields";
import { keysOf, LEVELS, TROUBLES, TRUST } from "../../words";

const TYPING_MS = 250;

const LABELS: Record<keyof DeviceFilters, string> = {
  search: "Search",
  tag: "Tag",
  version: "Version",
  trust: "Trust",
  attention: "Trouble",
  threat: "Threat",
  "battery-below": "Battery under",
  class: "Class",
  release: "Release",
  rollout: "Stage",
};

const BANDS = Object.fromEntries(
  [10, 20, 30, 40, 50, 60, 70, 80, 90, 100].map((band) => [band, { label: percent(band) }]),
);

type Key = keyof DeviceFilters;
type Given = Partial<Record<Key, string>>;

export function useFilters(): Given {
  const given = useLocation().searchParams;
  return Object.fromEntries(
    keysOf(LABELS).flatMap((key) => (given.get(key) ? [[key, given.get(key)]] : [])),
  );
}

/** Any change goes back to the first page. */
function change(changes: Given) {
  const before = Object.fromEntries(new URLSearchParams(location.search));
  navigate(href("/devices", { ...before, ...changes, after: "" }), { replace: true });
}

function Typed({ name, placeholder }: { name: Key; placeholder?: string }) {
  const applied = useFilters()[name] ?? "";
  const [typed, setTyped] = useState(applied);
  useEffect(() => setTyped((now) => (now.trim() === applied ? now : applied)), [applied]);
  useEffect(() => {
    if (typed.trim() === applied) return;
    const timer = setTimeout(() => change({ [name]: typed.trim() }), TYPING_MS);
    return () => clearTimeout(timer);
  }, [name, typed, applied]);
  return (
    <TextField label={LABELS[name]} placeholder={placeholder} value={typed} onChange={setTyped} />
  );
}

function Chosen({ name, options }: { name: Key; options: Record<string, { label: string }> }) {
  return (
    <Select
      label={LABELS[name]}
      none="All"
      options={options}
      value={useFilters()[name] ?? ""}
      onChange={(value) => change({ [name]: value })}
    />
  );
}

export function Filters() {
  const filters = useFilters();
  const linked = (["class", "release", "rollout"] as const).filter((key) => filters[key]);
  return (
    <search class="filters" aria-label="Filters">
      <Typed name="search" placeholder="A name, or the start of an id" />
      <Typed name="tag" />
      <Typed name="version" />
      <Chosen name="trust" options={TRUST} />
      <Chosen name="attention" options={TROUBLES} />
      <Chosen name="threat" options={LEVELS} />
      <Chosen name="battery-below" options={BANDS} />
      {Object.keys(filters).length > 0 && (
        <p class="chips">
          {linked.map((key) => (
            <span key={key} class="tag">
              {LABELS[key]}: {filters[key]}
            </span>
          ))}
          <a href="/devices">Clear the filters</a>
        </p>
      )}
    </search>
  );
}
