// The files in a session's folder, to look at and to download.
import type { Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatBytes, formatPath, getBaseName } from "../content/format.ts";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/problem.tsx";
import { useFirstItems } from "../content/show-more.tsx";
import { type FilePlace, getFilesLink } from "../state/route.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { FileView } from "./file-view.tsx";
import { Pane } from "./pane.tsx";
import { useSession } from "./session-context.ts";

const ENTRIES_AT_A_TIME = 200;
const MAX_ENTRIES = 1000;

function Trail({ dir, path }: { dir: string; path: string }): VNode {
  const { id } = useSession().path;
  const names = path.split("/").filter(Boolean);
  const labels = [getBaseName(dir), ...names].map(formatPath);

  return (
    <h2 class="trail">
      {labels.slice(0, -1).map((label, depth) => (
        <span key={depth}>
          <a href={getFilesLink(id, { folder: names.slice(0, depth).join("/") })}>{label}</a> /{" "}
        </span>
      ))}
      {labels.at(-1)}
    </h2>
  );
}

function Entry({ entry, label }: { entry: Schemas["FileEntry"]; label: string }): VNode {
  const { id } = useSession().path;
  const { path, type, bytes } = entry;
  const isFolder = type === "folder";

  return (
    <li>
      <a href={getFilesLink(id, isFolder ? { folder: path } : { file: path })}>
        <Icon name={isFolder ? "folder" : "document"} />
        <span class="file-name">{formatPath(label)}</span>{" "}
        <span class="muted">{bytes === undefined ? type : formatBytes(bytes)}</span>
      </a>
    </li>
  );
}

function Listing({ folder }: { folder: string }): VNode {
  const { chi, path } = useSession();
  const [search, setSearch] = useState("");
  const q = search.trim();

  const { value, error } = useLoaded(
    async (signal) => {
      const query = { path: folder || undefined, q: q || undefined, limit: MAX_ENTRIES };
      const page = await chi.call("get", "/v1/sessions/{id}/files", { path, query, signal });
      return { ...page, isSearch: q !== "" };
    },
    [q],
  );

  const rank = ({ type }: Schemas["FileEntry"]): number => (type === "folder" ? 0 : 1);
  const entries = value?.items.toSorted((a, b) => rank(a) - rank(b)) ?? [];
  const [shown, more] = useFirstItems(entries, ENTRIES_AT_A_TIME, "file");

  return (
    <>
      <input
        aria-label="Find a file"
        placeholder="Find a file"
        maxLength={200}
        autocapitalize="off"
        spellcheck={false}
        value={search}
        onInput={(event) => setSearch(event.currentTarget.value)}
      />
      <Problem text={error} />
      <ul class="rows" aria-label="Files">
        {shown.map((entry) => (
          <Entry key={entry.path} entry={entry} label={value?.isSearch ? entry.path : entry.name} />
        ))}
      </ul>
      {more}
      {!more && value?.next_page_token && <p class="muted">There are more. Find them by name.</p>}
      {value?.items.length === 0 && (
        <p class="empty">{value.isSearch ? "No file matches." : "This folder is empty."}</p>
      )}
    </>
  );
}

export function FolderFiles({ dir, place }: { dir: string; place: FilePlace }): VNode {
  const { file, folder = "" } = place;

  return (
    <Pane key={file ?? folder} label="Files">
      <Trail dir={dir} path={file ?? folder} />
      {file === undefined ? <Listing folder={folder} /> : <FileView file={file} />}
    </Pane>
  );
}
