import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";

/** An address for bytes that the page holds, for as long as they are shown. */
export function useObjectUrl(blob: Blob | undefined): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!blob) return undefined;

    const made = URL.createObjectURL(blob);
    setUrl(made);
    return () => URL.revokeObjectURL(made);
  }, [blob]);
  return url;
}

export function Thumbnail({ file }: { file: File }): VNode {
  return <img src={useObjectUrl(file)} alt={file.name} />;
}
