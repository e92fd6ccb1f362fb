import type { VNode } from "preact";

const PATHS = {
  back: "M15 5l-7 7 7 7",
  branch: "M7 3v18M17 5v3c0 5-10 3-10 9",
  chart: "M5 20v-7M12 20V5M19 20V10",
  check: "M5 12.5l4.5 4.5L19 7.5",
  chevron: "M9.5 6l6 6-6 6",
  circle: "M12 7a5 5 0 100 10 5 5 0 000-10z",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 5V4H4v11h1",
  document: "M6 3h8l4 4v14H6zM14 3v4h4",
  down: "M12 5v14M6 13l6 6 6-6",
  download: "M12 4v11M7.5 10.5L12 15l4.5-4.5M5 20h14",
  file: "M19 11.5l-7 7a4.6 4.6 0 01-6.5-6.5l7.5-7.5a3 3 0 014.3 4.3l-7.4 7.4a1.5 1.5 0 01-2.1-2.1l6.7-6.7",
  folder: "M3.5 5.5h6l2 2.5h9v11h-17z",
  lock: "M5.5 11h13v9h-13zM8.5 11V7.5a3.5 3.5 0 017 0V11",
  logo: "M5 6c6-2 6 14 14 12M17.5 5.5l-11 13",
  more: "M5 12h.5M11.75 12h.5M18.5 12h.5",
  phone: "M7 3h10v18H7zM11 17.5h2",
  plus: "M12 5v14M5 12h14",
  redo: "M15 5l4 4-4 4M19 9h-9a5 5 0 000 10h3",
  refresh: "M19 12a7 7 0 11-2.3-5.2L19 9M19 4.5V9h-4.5",
  search: "M10.5 4a6.5 6.5 0 100 13 6.5 6.5 0 000-13zM15.5 15.5L20 20",
  send: "M12 19V5M6 11l6-6 6 6",
  shield: "M12 3l7.5 3v6c0 4.5-3.5 7.5-7.5 9-4-1.5-7.5-4.5-7.5-9V6zM12 8v4.5M12 15.5h.01",
  spinner: "M12 4a8 8 0 018 8",
  stop: "M7.5 7.5h9v9h-9z",
  undo: "M9 5L5 9l4 4M5 9h9a5 5 0 010 10h-3",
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
