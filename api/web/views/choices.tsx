import type { Answer, Question } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Fold } from "../content/fold.tsx";
import { ActionButton } from "./action-button.tsx";

export interface ChoicesProps {
  question: Question;
  answer(given: Answer): void;
}

interface ChoiceProps {
  question: Question;
  label: string;
  look?: string;
  onChoose(): void;
}

/** The subject that all of a question's answers have in the outbox. */
export const getAnswerSubject = ({ id }: Question): string => `answer ${id}`;

/** The class of an option's button. */
function getLook(effect: string | undefined): string {
  if (effect === "deny") return "danger";
  if (effect === "permit_wide") return "";
  return "primary";
}

function Choice({ question, label, look = "", onChoose }: ChoiceProps): VNode {
  return (
    <ActionButton
      subject={getAnswerSubject(question)}
      choice={label}
      class={`button ${look}`}
      disabled={!question.allowed_options.includes(label)}
      onClick={onChoose}
    >
      {label}
    </ActionButton>
  );
}

/** Yes or no. Options that allow more than this once are folded away, safe from a stray click. */
export function PermissionChoices({ question, answer }: ChoicesProps): VNode {
  const [reason, setReason] = useState("");
  const getEffect = (label: string): string | undefined =>
    question.effects[question.options.indexOf(label)];
  const wide = question.options.filter((label) => getEffect(label) === "permit_wide");

  const renderChoice = (label: string): VNode => {
    const effect = getEffect(label);
    const text = effect === "deny" ? reason.trim() || undefined : undefined;
    const onChoose = (): void => answer({ options: [label], text });
    return (
      <Choice
        key={label}
        question={question}
        label={label}
        look={getLook(effect)}
        onChoose={onChoose}
      />
    );
  };

  const prompt = `Reason, if you ${question.kind === "approval" ? "deny" : "stop"}`;
  const denial = question.allowed_options.find((label) => getEffect(label) === "deny");
  const denyWithReason = (event: Event): void => {
    event.preventDefault();
    if (denial && reason.trim()) answer({ options: [denial], text: reason.trim() });
  };

  return (
    <>
      <div class="choices even">
        {question.options.filter((label) => !wide.includes(label)).map(renderChoice)}
      </div>
      <form onSubmit={denyWithReason}>
        <input
          aria-label={prompt}
          placeholder={prompt}
          enterkeyhint="send"
          value={reason}
          onInput={(e) => setReason(e.currentTarget.value)}
        />
      </form>
      {wide.length > 0 && (
        <Fold summary="More options">
          <div class="choices">{wide.map(renderChoice)}</div>
        </Fold>
      )}
    </>
  );
}

/** The model's own question: one option or several, words of one's own, or no answer. */
export function QuestionChoices({ question, answer }: ChoicesProps): VNode {
  const { options, allowed_options, multi_select, allow_freeform } = question;
  const [ticked, setTicked] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const text = typed.trim() || undefined;
  const ready = text !== undefined || ticked.length > 0;
  const submit = (event: Event): void => {
    event.preventDefault();
    if (ready) answer({ options: ticked, text });
  };

  const toggle = (label: string): void => {
    const isTicked = (option: string): boolean => ticked.includes(option);
    setTicked(
      options.filter((option) => (option === label ? !isTicked(option) : isTicked(option))),
    );
  };

  const renderCheckbox = (label: string): VNode => (
    <label key={label} class="button">
      <input
        type="checkbox"
        disabled={!allowed_options.includes(label)}
        checked={ticked.includes(label)}
        onChange={() => toggle(label)}
      />
      {label}
    </label>
  );

  const renderButton = (label: string): VNode => (
    <Choice
      key={label}
      question={question}
      label={label}
      onChoose={() => answer({ options: [label], text })}
    />
  );

  return (
    <form onSubmit={submit}>
      <div class="choices stacked">{options.map(multi_select ? renderCheckbox : renderButton)}</div>
      <div class="own-answer">
        {allow_freeform && (
          <input
            aria-label="Your own answer"
            placeholder="Your own answer"
            onInput={(e) => setTyped(e.currentTarget.value)}
          />
        )}
        {(allow_freeform || multi_select) && (
          <button type="submit" class="button primary" disabled={!ready}>
            Answer
          </button>
        )}
        <ActionButton
          subject={getAnswerSubject(question)}
          choice="Dismiss"
          class="quiet"
          onClick={() => answer({ dismiss: true })}
        >
          Dismiss
        </ActionButton>
      </div>
    </form>
  );
}

/** A program usually runs a client tool. When it is gone, a person can answer in its place. */
export function ToolResultForm({ answer }: ChoicesProps): VNode {
  const [text, setText] = useState("");
  const submit = (event: Event): void => {
    event.preventDefault();
    if (text) answer({ text });
  };

  return (
    <form class="own-answer" onSubmit={submit}>
      <input
        aria-label="Its result"
        placeholder="Its result, if you answer yourself"
        onInput={(e) => setText(e.currentTarget.value)}
      />
      <button type="submit" class="button primary" disabled={!text}>
        Answer
      </button>
      <button type="button" class="quiet" onClick={() => answer({ text, is_error: true })}>
        Fail it
      </button>
    </form>
  );
}
