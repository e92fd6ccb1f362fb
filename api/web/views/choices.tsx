import type { Answer, Question } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Fold } from "../content/fold.tsx";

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

function Choice({ question, label, look = "", onChoose }: ChoiceProps): VNode {
  return (
    <button
      type="button"
      class={`button ${look}`}
      disabled={!question.allowed_options.includes(label)}
      // The second click of a double click could land on the next question, unread.
      onClick={(event) => event.detail > 1 || onChoose()}
    >
      {label}
    </button>
  );
}

/**
 * Yes or no. The options that allow more than this once are folded away, out of reach of a slip.
 */
export function Permission({ question, answer }: ChoicesProps): VNode {
  const [reason, setReason] = useState("");
  const effectOf = (label: string): string | undefined =>
    question.effects[question.options.indexOf(label)];
  const wide = question.options.filter((label) => effectOf(label) === "permit_wide");
  const choice = (label: string): VNode => {
    const denies = effectOf(label) === "deny";
    const look = denies ? "danger" : wide.includes(label) ? "" : "primary";
    const onChoose = (): void =>
      answer({ options: [label], text: (denies && reason.trim()) || undefined });
    return <Choice key={label} {...{ question, label, look, onChoose }} />;
  };

  const prompt = `Reason, if you ${question.kind === "approval" ? "deny" : "stop"}`;

  return (
    <>
      <div class="choices even">
        {question.options.filter((label) => !wide.includes(label)).map(choice)}
      </div>
      <Fold summary="More options">
        {wide.length > 0 && <div class="choices">{wide.map(choice)}</div>}
        <input
          aria-label={prompt}
          placeholder={prompt}
          value={reason}
          onInput={(e) => setReason(e.currentTarget.value)}
        />
      </Fold>
    </>
  );
}

/** The model's own question: one option or several, words of one's own, or no answer. */
export function Poll({ question, answer }: ChoicesProps): VNode {
  const { options, allowed_options, multi_select, allow_freeform } = question;
  const [ticked, setTicked] = useState<string[]>([]);
  const [typed, setTyped] = useState("");
  const text = typed.trim() || undefined;
  const ready = text !== undefined || ticked.length > 0;
  const submit = (event: Event): void => {
    event.preventDefault();
    if (ready) answer({ options: ticked, text });
  };

  const tick = (label: string): void =>
    setTicked(options.filter((one) => ticked.includes(one) !== (one === label)));
  const choice = (label: string): VNode =>
    multi_select ? (
      <label key={label} class="button">
        <input
          type="checkbox"
          disabled={!allowed_options.includes(label)}
          checked={ticked.includes(label)}
          onChange={() => tick(label)}
        />
        {label}
      </label>
    ) : (
      <Choice
        key={label}
        question={question}
        label={label}
        onChoose={() => answer({ options: [label], text })}
      />
    );

  return (
    <form onSubmit={submit}>
      <div class="choices stacked">{options.map(choice)}</div>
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
        <button type="button" class="quiet" onClick={() => answer({ dismiss: true })}>
          Dismiss
        </button>
      </div>
    </form>
  );
}
