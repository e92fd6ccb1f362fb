import type { VNode } from "preact";
import { Diff, DiffTally } from "../content/diff.tsx";
import { Fold } from "../content/fold.tsx";
import { escapeHiddenCharacters } from "../content/format.ts";
import { Icon, type IconName } from "../content/icon.tsx";
import { Output } from "../content/output.tsx";
import { Problem } from "../content/problem.tsx";
import { findCommandFailure } from "../content/terminal-output.ts";
import { saveBlob } from "../state/downloads.ts";
import type { Call, Decision } from "../state/timeline.ts";
import { useAction } from "../state/use-action.ts";
import { Images } from "./images.tsx";
import { useSession } from "./session-context.ts";

const SUBJECT_ARGUMENTS = ["command", "pattern", "path", "url", "question", "task", "name"];

/** The argument that says best what a call is about. */
function getCallSubject(args: Record<string, unknown>): string {
  const candidates = [...SUBJECT_ARGUMENTS.map((name) => args[name]), ...Object.values(args)];
  return candidates.find((value) => typeof value === "string") ?? "";
}

function getCallStatus({ call, started, result }: Call): [IconName, words: string] {
  if (!result) return started ? ["spinner", "running"] : ["wait", "waiting"];
  if (result.tool_status !== "ok") return ["close", result.tool_status ?? "unknown"];

  // For the model, a command that ran is a call that worked, whatever its exit code.
  const failure = call.name === "execute" && findCommandFailure(result.text);
  return failure ? ["close", failure] : ["check", "done"];
}

export function WholeOutput({ outputId: output_id }: { outputId: string }): VNode {
  const { chi, path } = useSession();
  const { error, run } = useAction();
  const download = async (): Promise<void> => {
    const bytes = await chi.call("get", "/v1/sessions/{id}/outputs/{output_id}", {
      path: { ...path, output_id },
    });
    saveBlob(new Blob([bytes], { type: "text/plain" }), `${output_id}.txt`);
  };

  return (
    <>
      <button type="button" class="link" onClick={() => run(download)}>
        Download the whole output
      </button>
      <Problem text={error} />
    </>
  );
}

interface DecisionProps {
  decision: Decision;
  /** For one that no tool call above it explains. */
  withQuestion?: boolean;
}

export function DecisionLine({
  decision: { question, answer, by },
  withQuestion,
}: DecisionProps): VNode {
  const said = [answer.dismiss ? "Dismissed" : answer.options?.join(", "), answer.text]
    .filter(Boolean)
    .join(": ");

  return (
    <p class="decision">
      {withQuestion && question && (
        <span class="asked">{escapeHiddenCharacters(question.text)}</span>
      )}
      <strong>{said}</strong> {by && `by ${by}`}
    </p>
  );
}

function Body({ call, result }: Call): VNode {
  if (result?.diff) return <Diff diff={result.diff} named={false} />;

  const values = Object.values(call.arguments);
  const [only] = values;
  const input =
    values.length === 1 && typeof only === "string"
      ? only
      : JSON.stringify(call.arguments, null, 2);

  return (
    <>
      {values.length > 0 && <Output class="input">{escapeHiddenCharacters(input)}</Output>}
      {result?.text && <Output>{result.text}</Output>}
      {result?.output_id && <WholeOutput outputId={result.output_id} />}
    </>
  );
}

export function ToolCall({ entry }: { entry: Call }): VNode {
  const { call, result, decision } = entry;
  const [icon, status] = getCallStatus(entry);
  const summary = (
    <>
      <Icon name={icon} />
      <span class="tool-name">{call.name}</span>
      <code class="subject">
        {escapeHiddenCharacters(getCallSubject(call.arguments).slice(0, 300))}
      </code>
      {result?.diff && <DiffTally diff={result.diff} />}
      <span class={icon === "close" ? "minus" : "unseen"}>{status}</span>
    </>
  );
  const shortDiff = result?.diff !== undefined && result.diff.split("\n", 25).length <= 24;

  return (
    <>
      <Fold summary={summary} open={shortDiff}>
        <Body {...entry} />
      </Fold>
      {decision && <DecisionLine decision={decision} />}
      <Images images={result?.images} />
    </>
  );
}
