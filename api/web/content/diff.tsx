import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import { countLines, parseDiff } from "./diff-lines.ts";
import { escapeHiddenCharacters } from "./format.ts";
import { Output } from "./output.tsx";

const FIRST_LINES = 400;

/** `named` is false where the file's name stands above it already. */
export function Diff({ diff, named = true }: { diff: string; named?: boolean }): VNode {
  const [whole, setWhole] = useState(false);
  const lines = useMemo(
    () => parseDiff(escapeHiddenCharacters(diff)).filter(({ kind }) => named || kind !== "file"),
    [diff, named],
  );

  return (
    <>
      <Output class="diff">
        {(whole ? lines : lines.slice(0, FIRST_LINES)).map(({ kind, text, number }, place) => (
          <span key={place} class={kind} data-line={number}>
            {text}
          </span>
        ))}
      </Output>
      {!whole && lines.length > FIRST_LINES && (
        <button type="button" class="link" onClick={() => setWhole(true)}>
          Show {lines.length - FIRST_LINES} more lines
        </button>
      )}
    </>
  );
}

export function Tally({ added, removed }: { added: number; removed: number }): VNode {
  return (
    <span class="tally">
      <span class="plus">+{added}</span> <span class="minus">−{removed}</span>
    </span>
  );
}

export function DiffTally({ diff }: { diff: string }): VNode {
  return useMemo(() => <Tally {...countLines(parseDiff(diff))} />, [diff]);
}
