import { ChiError } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { listFileChanges, type ServerDiff } from "../content/file-changes.ts";
import { Fold } from "../content/fold.tsx";
import { formatPlural } from "../content/format.ts";
import { getChangesLink } from "../state/route.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { ChangedFiles, TotalTally } from "./review/changed-files.tsx";
import { LeftOut } from "./review/left-out.tsx";
import { useSession } from "./session-context.ts";

interface ChangesProps {
  diff: ServerDiff;
  loadFile(path: string, signal: AbortSignal): Promise<ServerDiff>;
}

function Changes({ diff, loadFile }: ChangesProps): VNode {
  const { id } = useSession().path;
  const files = useMemo(() => listFileChanges(diff), [diff]);
  const summary = (
    <>
      <span class="tool-name">Changed {formatPlural(files.length, "file")}</span>
      <TotalTally files={files} />
    </>
  );

  return (
    <Fold class="changes" summary={summary}>
      <ChangedFiles files={files} loadFile={loadFile} />
      <LeftOut diff={diff} />
      <a class="link" href={getChangesLink(id)}>
        Review all of the session's changes
      </a>
    </Fold>
  );
}

/**
 * What a turn did to its repository. Each diff costs the server a run of git, so it is fetched once
 * it is in view.
 */
export function TurnChanges({ turnId: turn_id }: { turnId: string }): VNode {
  const { chi, path } = useSession();
  const place = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    const sight = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && setSeen(true),
    );
    if (place.current) sight.observe(place.current);
    return () => sight.disconnect();
  }, []);
  const loadDiff = (file: string | undefined, signal: AbortSignal): Promise<ServerDiff> => {
    const input = { path: { ...path, turn_id }, query: { path: file }, signal };
    return chi.call("get", "/v1/sessions/{id}/turns/{turn_id}/diff", input);
  };
  const load = (signal: AbortSignal): Promise<ServerDiff | undefined> =>
    loadDiff(undefined, signal).catch((error) => {
      // A notice in the log has said why nothing was recorded.
      if (error instanceof ChiError && error.problem?.reason === "no_snapshot") return undefined;
      throw error;
    });
  const { value, error } = useLoaded(async (signal) => (seen ? load(signal) : undefined), [seen]);

  return (
    <div ref={place}>
      {value && value.files.length > 0 && <Changes diff={value} loadFile={loadDiff} />}
      {error && <p class="remark">This turn's changes cannot be shown. {error}</p>}
    </div>
  );
}
