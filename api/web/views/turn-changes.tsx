import { ChiError, type Schemas } from "chi-sdk";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Diff, Tally } from "../content/diff.tsx";
import { Fold } from "../content/fold.tsx";
import { formatPlural } from "../content/format.ts";
import { useLoaded } from "../state/use-loaded.ts";
import { useSession } from "./session-context.ts";

function Changes({
  diff: { files, patch, truncated, skipped },
}: {
  diff: Schemas["TurnDiff"];
}): VNode {
  const sum = (field: "additions" | "deletions"): number =>
    files.reduce((all, file) => all + file[field], 0);
  const summary = (
    <>
      <span class="tool-name">Changed {formatPlural(files.length, "file")}</span>
      <Tally added={sum("additions")} removed={sum("deletions")} />
    </>
  );

  return (
    <Fold class="changes" summary={summary}>
      <Diff diff={patch} />
      {truncated && (
        <p class="muted">
          The diff is cut here. It covers {files.map(({ path }) => path).join(", ")}.
        </p>
      )}
      {skipped.length > 0 && (
        <p class="muted">Not recorded: {skipped.map(({ path }) => path).join(", ")}.</p>
      )}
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
  const load = (signal: AbortSignal): Promise<Schemas["TurnDiff"] | undefined> =>
    chi
      .call("get", "/v1/sessions/{id}/turns/{turn_id}/diff", { path: { ...path, turn_id }, signal })
      .catch((error) => {
        // A notice in the log has said why nothing was recorded.
        if (error instanceof ChiError && error.problem?.reason === "no_snapshot") return undefined;
        throw error;
      });
  const { value, error } = useLoaded(async (signal) => (seen ? load(signal) : undefined), [seen]);

  return (
    <div ref={place}>
      {value && value.files.length > 0 && <Changes diff={value} />}
      {error && <p class="remark">This turn's changes cannot be shown. {error}</p>}
    </div>
  );
}
