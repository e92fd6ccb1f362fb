import type { ComponentChildren, VNode } from "preact";
import { Icon } from "../content/icon.tsx";
import { LIST_LINK } from "../state/route.ts";

export function TopBar({
  title,
  about,
  children,
}: {
  title: string;
  about?: string;
  children?: ComponentChildren;
}): VNode {
  return (
    <header class="top-bar">
      <a class="round back" href={LIST_LINK} aria-label="All sessions">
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
