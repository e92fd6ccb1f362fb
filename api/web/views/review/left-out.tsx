import type { VNode } from "preact";
import type { ServerDiff } from "../../content/file-changes.ts";
import { formatPath } from "../../content/format.ts";

const MAX_NAMED = 20;

const REASONS: Record<string, string> = {
  too_large: "it is too large to record",
  too_many_files: "it has too many untracked files",
  unreadable: "chi may not read it",
  nested_repository: "it is a repository of its own",
  filtered: "only a git filter has its earlier content",
  outside_folder: "it is outside the repository",
  not_a_repository: "commands ran outside a git repository",
  unrecorded_turn: "a turn's changes were not recorded",
  secret: "it may hold secrets",
  content_gone: "its content is no longer stored",
};

function listNames(names: string[]): string {
  const rest = names.length > MAX_NAMED ? ` and ${names.length - MAX_NAMED} more` : "";
  return `${names.slice(0, MAX_NAMED).join(", ")}${rest}`;
}

/** Names what a diff does not show. */
export function LeftOut({ diff: { skipped, others = [] } }: { diff: ServerDiff }): VNode {
  const hidden = skipped.map(({ path, reason }) => {
    return `${formatPath(path)} (${REASONS[reason] ?? reason})`;
  });

  return (
    <>
      {hidden.length > 0 && <p class="muted">Not shown: {listNames(hidden)}.</p>}
      {others.length > 0 && (
        <p class="muted">Changed by someone else: {listNames(others.map(formatPath))}.</p>
      )}
    </>
  );
}
