import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { formatCount } from "../content/format.ts";

export function formatContextUse({ used_tokens, window_tokens }: Session["context"]): string {
  return `${formatCount(used_tokens)}${window_tokens ? ` of ${formatCount(window_tokens)}` : ""} tokens`;
}

export function ContextMeter({ context }: { context: Session["context"] }): VNode | null {
  const { used_tokens: used, window_tokens: size } = context;
  if (used === 0) return null;
  if (!size) return <span class="meter">{formatContextUse(context)}</span>;

  const percent = Math.min(100, Math.round((100 * used) / size));
  const words = `Context: ${formatContextUse(context)}`;

  return (
    <span class={percent >= 85 ? "meter full" : "meter"} title={words}>
      <svg viewBox="0 0 20 20" role="img" aria-label={words}>
        <circle cx="10" cy="10" r="8" />
        <circle cx="10" cy="10" r="8" pathLength={100} stroke-dasharray={`${percent} 100`} />
      </svg>
      {percent}%
    </span>
  );
}
