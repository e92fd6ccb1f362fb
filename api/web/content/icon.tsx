import type { VNode } from "preact";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  check: "M5 12.5l4.5 4.5L19 7.5",
  chevron: "M9.5 6l6 6-6 6",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  down: "M12 5v14M6 13l6 6 6-6",
  file: "M19 11.5l-7 7a4.6 4.6 0 01-6.5-6.5l7.5-7.5a3 3 0 014.3 4.3l-7.4 7.4a1.5 1.5 0 01-2.1-2.1l6.7-6.7",
  logo: "M5 6c6-2 6 14 14 12M17.5 5.5l-11 13",
  more: "M5 12h.5M11.75 12h.5M18.5 12h.5",
  phone: "M7 3h10v18H7zM11 17.5h2",
  plus: "M12 5v14M5 12h14",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  shield: "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM12 8v4.5M12 15.5h.01",
  spinner: "M12 4a8 8 0 018 8",
  stop: "M7.5 7.5h9v9h-9z",
  wait: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 8v4l2.5 2",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}
