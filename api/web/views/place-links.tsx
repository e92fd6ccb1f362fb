import type { VNode } from "preact";
import { Icon } from "../content/icon.tsx";
import { SCHEDULES_LINK, USAGE_LINK, useRoute } from "../state/route.ts";

/** The sidebar's links to the pages that are about all sessions. */
export function PlaceLinks(): VNode {
  const { place } = useRoute();

  return (
    <div class="places">
      <a href={SCHEDULES_LINK} aria-current={place === "schedules" ? "page" : undefined}>
        <Icon name="wait" /> Schedules
      </a>
      <a href={USAGE_LINK} aria-current={place === "usage" ? "page" : undefined}>
        <Icon name="chart" /> Usage
      </a>
    </div>
  );
}
