import type { ComponentChild, VNode } from "preact";

/** Names and their values. One with no value is left out. */
export function Facts({ facts }: { facts: Record<string, ComponentChild> }): VNode {
  return (
    <dl class="facts">
      {Object.entries(facts)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}
