import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

export type Command = Schemas["SlashCommand"];

export interface Completion {
  menu: VNode | null;
  /** For the field that is being completed. */
  aria: { "aria-controls"?: string; "aria-activedescendant"?: string };
  /** Acts on a key that is the menu's, and returns whether it was. */
  handleKey(event: KeyboardEvent): boolean;
}

/** Offers the commands that start with what has been typed after a slash. */
export function useCompletion(
  commands: Command[],
  text: string,
  setText: (text: string) => void,
): Completion {
  const [moved, setMoved] = useState<{ text: string; to: number }>();
  const [dismissed, dismiss] = useState<string>();
  const typed =
    text === dismissed ? undefined : text.match(/^\/([\p{L}\p{N}_.:-]*)$/u)?.[1]?.toLowerCase();
  const offered = typed === undefined ? [] : commands.filter(({ name }) => name.startsWith(typed));

  const exact = offered.findIndex(({ name }) => name === typed);
  const place = moved?.text === text ? moved.to : Math.max(exact, 0);
  const current = offered[place];
  const currentId = current && `command-${current.name}`;

  useLayoutEffect(
    () => document.getElementById(currentId ?? "")?.scrollIntoView({ block: "nearest" }),
    [currentId],
  );
  if (!current) return { menu: null, aria: {}, handleKey: () => false };

  const move = (by: number): void =>
    setMoved({ text, to: (place + by + offered.length) % offered.length });
  const accept = (): void => setText(`/${current.name} `);
  const keys: Record<string, (() => void) | undefined> = {
    ArrowDown: () => move(1),
    ArrowUp: () => move(-1),
    Escape: () => dismiss(text),
    Tab: accept,
    Enter: place === exact ? undefined : accept,
  };

  const menu = (
    <div class="completion" id="commands" role="listbox" aria-label="Commands" tabIndex={-1}>
      {offered.map(({ name, usage, summary }) => (
        <div
          key={name}
          id={`command-${name}`}
          role="option"
          tabIndex={-1}
          aria-selected={name === current.name}
          onMouseDown={(event) => {
            event.preventDefault();
            setText(`/${name} `);
          }}
        >
          <code>{usage}</code> <span>{summary}</span>
        </div>
      ))}
    </div>
  );
  const handleKey = (event: KeyboardEvent): boolean => {
    const action = event.shiftKey ? undefined : keys[event.key];
    action?.();
    return action !== undefined;
  };

  return {
    menu,
    aria: { "aria-controls": "commands", "aria-activedescendant": currentId },
    handleKey,
  };
}
