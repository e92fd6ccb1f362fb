import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { formatShellCommand } from "../../../base/shell-command.ts";
import { CopyButton } from "../../content/copy-button.tsx";
import { formatPath } from "../../content/format.ts";
import { Output } from "../../content/output.tsx";
import { Problem } from "../../content/problem.tsx";
import { saveDownload } from "../../state/downloads.ts";
import { PAGE_URL } from "../../state/page-url.ts";
import { useAction } from "../../state/use-action.ts";
import { Dialog } from "../dialog.tsx";
import { useSession } from "../session-context.ts";

function Command({ where, words }: { where: string; words: string[] }): VNode {
  const command = formatShellCommand(words);

  return (
    <div class="code">
      <div class="code-head">
        {where} <CopyButton text={command} label={`Copy: ${where}`} />
      </div>
      <Output>{command}</Output>
    </div>
  );
}

/** `header` is `Chi-Left-Out`: pairs of a reason and a path, and `more`, which counts the rest. */
function listLeftOut(header: string | null): string[] {
  return [...new URLSearchParams(header ?? "")].map(([reason, path]) =>
    reason === "more" ? `${path} more` : formatPath(path),
  );
}

/** The ways to bring a session's work into one's own repository. */
export function TakeWork({ session, onClose }: { session: Session; onClose(): void }): VNode {
  const { chi, path } = useSession();
  const saving = useAction();
  const [warnings, setWarnings] = useState<string[]>([]);
  const patchName = `chi-${session.id.slice(0, 8)}.patch`;
  const pull = ["sessions", "pull", session.id];

  const savePatch = async (): Promise<void> => {
    const patch = await chi.download("/v1/sessions/{id}/patch", { path });
    await saveDownload(patch, patchName);

    const leftOut = listLeftOut(patch.headers.get("chi-left-out"));
    const isFinal = patch.headers.get("chi-final") !== "false";
    setWarnings([
      ...(leftOut.length > 0 ? [`The patch leaves out ${leftOut.join(", ")}.`] : []),
      ...(isFinal ? [] : ["A turn is still running, and may change more."]),
    ]);
  };

  return (
    <Dialog title="Take the work" onClose={onClose}>
      <h3>As a branch</h3>
      <p class="muted">
        Run one of these in your copy of the repository. On another machine, first put a token in{" "}
        <code>CHI_TOKEN</code>.
      </p>
      <Command
        where="On another machine"
        words={["chi", "--remote", PAGE_URL.replace(/\/$/, ""), ...pull]}
      />
      <Command where="On the server" words={["chi", ...pull]} />
      <h3>As a patch</h3>
      <button type="button" class="button" onClick={() => saving.run(savePatch)}>
        {saving.busy ? "Downloading…" : "Download the patch"}
      </button>
      <Command where="At the top of the repository" words={["git", "apply", patchName]} />
      <Problem text={saving.error} />
      {warnings.length > 0 && (
        <p class="remark warn" role="status">
          {warnings.join(" ")}
        </p>
      )}
    </Dialog>
  );
}
