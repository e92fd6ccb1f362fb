import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Thumbnail } from "../content/picture.tsx";
import { Problem } from "../content/problem.tsx";
import { hasKeyboard } from "../state/device.ts";
import { type Draft, getDraft, getDraftName, type OutgoingMessage } from "../state/draft.ts";
import { getErrorMessage } from "../state/failure.ts";
import { useObserved } from "../state/observable.ts";
import { isActive } from "../state/outbox.ts";
import { isImage } from "../state/outgoing.ts";
import { useOutbox } from "../state/use-outbox.ts";
import { type Command, useCompletion } from "./completion.tsx";

interface ComposerProps {
  /** Names the draft. */
  name: string;
  placeholder: string;
  commands?: Command[];
  /** Puts the message in the outbox. If it throws, the message stays here with that reason. */
  onSend(message: OutgoingMessage): void;
  /** The first message takes the person to another page, so none can follow it. */
  once?: boolean;
  /** More controls, beside the button that sends. */
  children?: ComponentChildren;
}

/** Call it as the person acts. By the time a response comes, they may be typing somewhere else. */
export function focusComposer(): void {
  if (hasKeyboard()) document.getElementById("message")?.focus();
}

function isSendKey(event: KeyboardEvent): boolean {
  if (event.key !== "Enter") return false;
  if (event.ctrlKey || event.metaKey) return true;
  return hasKeyboard() && !event.shiftKey;
}

function Attachments({ draft }: { draft: Draft }): VNode {
  const { files } = draft.state;

  return (
    <ul class="attachments" aria-label="Files to send">
      {files.map((file) => (
        <li key={file}>
          {isImage(file) ? <Thumbnail file={file} /> : <span class="file">{file.name}</span>}
          <button
            type="button"
            aria-label={`Remove ${file.name}`}
            onClick={() => draft.setFiles(files.filter((other) => other !== file))}
          >
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The box in which a message is written, with its files and its button that sends. */
export function Composer({
  name,
  placeholder,
  commands = [],
  onSend,
  once,
  children,
}: ComposerProps): VNode {
  const draft = getDraft(name);
  const { text, files, problem } = useObserved(draft);
  const outbox = useOutbox();
  const entered = outbox.state.entries.filter((entry) => getDraftName(entry) === name);
  const isSending = entered.some(isActive);
  const completion = useCompletion(commands, text, (completed) => draft.setText(completed));
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  useLayoutEffect(focusComposer, []);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "auto";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  // A refused message comes back to be mended, unless the person has gone on to another.
  const [only] = entered.length === 1 ? entered : [];
  useLayoutEffect(() => {
    if (only?.status !== "refused" || only.mayHaveArrived || only.subject || !draft.isEmpty) return;

    outbox.discard(only.key);
    draft.restore(only);
  }, [only?.status]);

  const send = (event: Event): void => {
    event.preventDefault();
    const message = draft.state;
    if (draft.isEmpty) return;

    if (!message.text.trim()) {
      if (message.files.length > 0) draft.setProblem("Write a few words to go with the file.");
      return;
    }
    if (once && isSending) {
      draft.setProblem("Wait until the session that is on its way has started.");
      return;
    }

    try {
      onSend(message);
      draft.clear();
    } catch (error) {
      draft.setProblem(getErrorMessage(error));
    }
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (completion.handleKey(event)) event.preventDefault();
    else if (isSendKey(event)) send(event);
  };

  const attach = (event: Event, given: FileList | null | undefined): void => {
    if (!given?.length) return;
    event.preventDefault();
    draft.setFiles([...draft.state.files, ...given]);
  };

  const onPaste = (event: ClipboardEvent): void => {
    // An office program copies a picture of the text along with the text.
    if (event.clipboardData?.types.includes("text/rtf")) return;
    attach(event, event.clipboardData?.files);
  };

  return (
    <form
      class="composer"
      onSubmit={send}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => attach(event, event.dataTransfer?.files)}
    >
      {completion.menu}
      <Problem text={problem} />
      {files.length > 0 && <Attachments draft={draft} />}
      <textarea
        id="message"
        ref={field}
        rows={1}
        aria-label="Message"
        aria-autocomplete="list"
        {...completion.aria}
        placeholder={placeholder}
        value={text}
        onInput={(event) => draft.setText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onPaste={onPaste}
      />
      <div class="controls">
        <button
          type="button"
          class="round attach"
          aria-label="Attach files"
          onClick={() => picker.current?.click()}
        >
          <Icon name="file" />
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            event.currentTarget.value = "";
          }}
        />
        {children}
        <button type="submit" class="round primary" aria-label="Send" aria-disabled={!text.trim()}>
          <Icon name={isSending && !text ? "spinner" : "send"} />
        </button>
      </div>
    </form>
  );
}
