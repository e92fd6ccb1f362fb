import type { Download } from "chi-sdk";
import type { VNode } from "preact";
import { escapeHiddenCharacters, formatBytes, getBaseName } from "../content/format.ts";
import { Icon } from "../content/icon.tsx";
import { useObjectUrl } from "../content/picture.tsx";
import { Problem } from "../content/problem.tsx";
import { readBlob, saveDownload } from "../state/downloads.ts";
import { isRefusal } from "../state/failure.ts";
import { useAction } from "../state/use-action.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { useSession } from "./session-context.ts";

const MAX_TEXT_BYTES = 256 * 1024;
const MAX_IMAGE_BYTES = 20 * 1024 * 1024;

/** An SVG can hold scripts, so it is shown as text. */
const IMAGE_ENDING = /\.(png|jpe?g|gif|webp|avif)$/i;

interface Preview {
  bytes: number;
  image?: Blob;
  text?: string;
}

/** Fetches as much of a file as is shown. One with neither `image` nor `text` cannot be shown. */
async function loadPreview(
  file: string,
  download: (range: string) => Promise<Download>,
): Promise<Preview> {
  const format = IMAGE_ENDING.exec(file)?.[1]?.toLowerCase().replace("jpg", "jpeg");
  const limit = format ? MAX_IMAGE_BYTES : MAX_TEXT_BYTES;

  const response = await download(`bytes=0-${limit - 1}`).catch((error) => {
    // An empty file has no first byte.
    if (!isRefusal(error, "bad_range")) throw error;
  });
  if (!response) return { bytes: 0, text: "" };

  const start = await readBlob(response, format && `image/${format}`);
  const bytes = Number(response.headers.get("content-range")?.split("/")[1] ?? start.size);
  if (format) return { bytes, image: bytes <= limit ? start : undefined };

  const text = await start.text();
  return { bytes, text: text.includes("\0") ? undefined : text };
}

function Content({ file, preview }: { file: string; preview: Preview }): VNode {
  const { bytes, image, text } = preview;
  const imageUrl = useObjectUrl(image);

  if (bytes === 0) return <p class="empty">This file is empty.</p>;
  if (image) return <img class="file-image" src={imageUrl} alt={file} />;
  if (text === undefined) return <p class="empty">This file cannot be shown here.</p>;

  return (
    <>
      {bytes > MAX_TEXT_BYTES && (
        <p class="muted">These are its first {formatBytes(MAX_TEXT_BYTES)}.</p>
      )}
      <pre class="output file-text">{escapeHiddenCharacters(text)}</pre>
    </>
  );
}

/** One file of the session's folder. */
export function FileView({ file }: { file: string }): VNode {
  const { chi, path } = useSession();
  const saving = useAction();

  const download = (range?: string, signal?: AbortSignal): Promise<Download> =>
    chi.download("/v1/sessions/{id}/files/content", {
      path,
      query: { path: file },
      headers: range === undefined ? {} : { Range: range },
      signal,
    });
  const save = async (): Promise<void> => saveDownload(await download(), getBaseName(file));
  const { value, error } = useLoaded(
    (signal) => loadPreview(file, (range) => download(range, signal)),
    [file],
  );

  if (!value) return error ? <Problem text={error} /> : <p class="empty">Loading…</p>;

  return (
    <>
      <div class="pane-head">
        <p class="muted">{formatBytes(value.bytes)}</p>
        <button type="button" class="button" onClick={() => saving.run(save)}>
          <Icon name="download" /> {saving.busy ? "Downloading…" : "Download"}
        </button>
      </div>
      <Problem text={saving.error} />
      <Content file={file} preview={value} />
    </>
  );
}
