import type { Answer, Question } from "chi-sdk";
import type { VNode } from "preact";
import { Diff } from "../content/diff.tsx";
import { escapeHiddenCharacters } from "../content/format.ts";
import { Icon } from "../content/icon.tsx";
import { Markdown } from "../content/markdown.tsx";
import { Output } from "../content/output.tsx";
import { hasScope } from "../state/account.ts";
import { getSessionLink } from "../state/route.ts";
import {
  type ChoicesProps,
  getAnswerSubject,
  PermissionChoices,
  QuestionChoices,
  ToolResultForm,
} from "./choices.tsx";
import { focusComposer } from "./composer.tsx";
import { useSession } from "./session-context.ts";

export function getQuestionHeading({ header, kind, approval, call }: Question): string {
  if (call) return `Waiting for the caller to run ${call.name}`;
  if (approval?.command !== undefined) return "Allow this command?";
  if (approval) return `Allow ${approval.tool}?`;

  return header ?? (kind === "continue" ? "Keep going?" : "A question for you");
}

function Preview({ text }: { text: string }): VNode {
  if (text.startsWith("--- ")) return <Diff diff={text} />;
  return <Output>{escapeHiddenCharacters(text)}</Output>;
}

function Subject({ question: { approval, call, text } }: { question: Question }): VNode {
  if (call) return <Preview text={JSON.stringify(call.arguments, null, 2)} />;
  if (!approval) return <Markdown text={text} />;

  const { command, cwd, paths, preview, reason, rule } = approval;
  const what = command ?? paths?.join("\n");

  return (
    <>
      <p class="muted">
        {reason} (rule <code>{rule}</code>)
      </p>
      {cwd && (
        <p>
          In <code>{escapeHiddenCharacters(cwd)}</code>
        </p>
      )}
      {what && <p class="output">{escapeHiddenCharacters(what)}</p>}
      {preview && <Preview text={preview} />}
    </>
  );
}

function getChoicesView({ call, effects }: Question): (props: ChoicesProps) => VNode {
  if (call) return ToolResultForm;
  return effects.includes("deny") ? PermissionChoices : QuestionChoices;
}

function describeAnswer({ dismiss, options = [], text }: Answer): string {
  if (dismiss) return "Dismiss";
  return options.join(", ") || text?.slice(0, 200) || "Answer";
}

function Choices({ question }: { question: Question }): VNode {
  const { outbox, path } = useSession();

  // Until an answer has arrived, another takes its place.
  const answer = (body: Answer): void => {
    focusComposer();
    outbox.request(
      "post",
      "/v1/sessions/{id}/questions/{question_id}/answer",
      { path: { ...path, question_id: question.id }, body },
      { label: describeAnswer(body), subject: getAnswerSubject(question), repeatable: true },
    );
  };

  const Kind = getChoicesView(question);

  return (
    <>
      <Kind question={question} answer={answer} />
      {question.allowed_options.length < question.options.length && (
        <p class="muted">This token may not choose the dimmed options.</p>
      )}
    </>
  );
}

/** It never takes the focus: a key that was meant for the message must not allow anything. */
export function QuestionPanel({ question }: { question: Question }): VNode {
  return (
    <section class="question" aria-labelledby="question">
      <h2 id="question">
        {question.approval && <Icon name="shield" />} {getQuestionHeading(question)}
      </h2>
      {question.relayed_from && (
        <a href={getSessionLink(question.relayed_from)}>Asked by a delegate</a>
      )}
      <Subject question={question} />
      {hasScope(useSession(), "send") && <Choices question={question} />}
    </section>
  );
}
