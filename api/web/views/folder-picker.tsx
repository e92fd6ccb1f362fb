import type { Chi, Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatPath } from "../content/format.ts";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { useFirstItems } from "../content/show-more.tsx";
import { useLoaded } from "../state/use-loaded.ts";
import { Dialog } from "./dialog.tsx";

const FOLDERS_AT_A_TIME = 200;

interface FolderPickerProps {
  chi: Chi;
  recent: string[];
  onChoose(path: string): void;
  onClose(): void;
}

/** Returns a listing with the items of all its pages. */
async function fetchFolders(
  chi: Chi,
  path: string | undefined,
  signal: AbortSignal,
): Promise<Schemas["FolderList"]> {
  const fetchPage = (page_token?: string): Promise<Schemas["FolderList"]> =>
    chi.call("get", "/v1/folders", { query: { path, limit: 1000, page_token }, signal });

  let list = await fetchPage();
  while (list.next_page_token !== null) {
    const page = await fetchPage(list.next_page_token);
    list = { ...page, items: [...list.items, ...page.items] };
  }
  return list;
}

function Row({ name, note, onClick }: { name: string; note?: string; onClick(): void }): VNode {
  return (
    <li>
      <button type="button" onClick={onClick}>
        <Icon name="folder" />
        <span class="file-name">{formatPath(name)}</span> <span class="muted">{note}</span>
      </button>
    </li>
  );
}

interface BrowserProps extends Omit<FolderPickerProps, "onClose"> {
  /** Absent at the start, where the recent folders and the places to start from are listed. */
  path: string | undefined;
  onOpen(path: string | undefined): void;
}

function Browser({ chi, recent, path, onChoose, onOpen }: BrowserProps): VNode {
  const { value, error } = useLoaded((signal) => fetchFolders(chi, path, signal), []);
  const [shown, more] = useFirstItems(value?.items ?? [], FOLDERS_AT_A_TIME, "folder");
  const isStart = path === undefined;

  // The button that led here is gone, and the focus with it.
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus({ preventScroll: true }), []);

  return (
    <div class="folder-picker">
      <div class="folder-list">
        {isStart && recent.length > 0 && (
          <>
            <h3>Recent</h3>
            <ul class="rows" aria-label="Recent folders">
              {recent.map((folder) => (
                <Row key={folder} name={folder} onClick={() => onChoose(folder)} />
              ))}
            </ul>
          </>
        )}
        <h3 ref={heading} tabIndex={-1}>
          {isStart ? "Browse" : formatPath(value?.path ?? path)}
        </h3>
        <Problem text={error} />
        <ul class="rows" aria-label="Folders">
          {shown.map((folder) => (
            <Row
              key={folder.path}
              name={isStart ? folder.path : folder.name}
              note={folder.repository ? "git" : undefined}
              onClick={() => onOpen(folder.path)}
            />
          ))}
        </ul>
        {more}
        {value?.items.length === 0 && <p class="empty">There is no folder in here.</p>}
      </div>
      {!isStart && (
        <div class="choices">
          <button type="button" class="button" onClick={() => onOpen(value?.parent)}>
            <Icon name="back" /> Up
          </button>
          <button
            type="button"
            class="button primary"
            disabled={!value}
            onClick={() => onChoose(value?.path ?? path)}
          >
            Use this folder
          </button>
        </div>
      )}
    </div>
  );
}

/** Lets a person walk to a folder of the server's, or pick a recent one. */
export function FolderPicker({ onClose, ...props }: FolderPickerProps): VNode {
  const [path, setPath] = useState<string>();
  // Sessions that change meanwhile must not reorder the rows.
  const [recent] = useState(props.recent);

  return (
    <Dialog title="Choose a folder" onClose={onClose}>
      <Browser key={path ?? ""} {...props} recent={recent} path={path} onOpen={setPath} />
    </Dialog>
  );
}
