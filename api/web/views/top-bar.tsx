import type { ComponentChildren, VNode } from "preact";
import { Icon } from "../content/icon.tsx";
import { LIST_LINK } from "../state/route.ts";

export function TopBar({
  title,
  about,
  back = { href: LIST_LINK, label: "All sessions" },
  children,
}: {
  title: string;
  about?: string;
  /** Where the arrow of a narrow screen leads. */
  back?: { href: string; label: string };
  children?: ComponentChildren;
}): VNode {
  return (
    <header class="top-bar">
      <a class="round back" href={back.href} aria-label={back.label}>
        <Icon name="back" />
      </a>
      <div class="titles">
        <h1>{title}</h1>
        {about && <p>{about}</p>}
      </div>
      {children}
    </header>
  );
}
