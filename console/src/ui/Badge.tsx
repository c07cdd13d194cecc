import { href } from "../router";
import type { Term } from "../words";

export function Badge({ label, tone }: Term) {
  return <span class={`badge ${tone}`}>{label}</span>;
}

export function Tags({ tags }: { tags: string[] }) {
  return (
    <span class="chips">
      {tags.map((tag) => (
        <a key={tag} class="tag" href={href("/devices", { tag })}>
          <bdi>{tag}</bdi>
        </a>
      ))}
    </span>
  );
}
