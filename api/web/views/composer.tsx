import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Icon } from "../content/icon.tsx";
import { Problem } from "../content/output.tsx";
import { Thumbnail } from "../content/picture.tsx";
import { type MessageDraft, type OutgoingMessage, useDraft } from "../state/draft.ts";
import { useAction } from "../state/failure.ts";
import { hasKeyboard } from "../state/route.ts";
import { type Command, useCompletion } from "./completion.tsx";

interface ComposerProps {
  /** Names the draft. */
  name: string;
  placeholder: string;
  commands?: Command[];
  onSend(message: OutgoingMessage): Promise<unknown>;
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

function Attachments({ draft: { files, setFiles } }: { draft: MessageDraft }): VNode {
  return (
    <ul class="attachments" aria-label="Images to send">
      {files.map((file) => (
        <li key={file}>
          <Thumbnail file={file} />
          <button
            type="button"
            aria-label={`Remove ${file.name}`}
            onClick={() => setFiles(files.filter((other) => other !== file))}
          >
            <Icon name="close" />
          </button>
        </li>
      ))}
    </ul>
  );
}

/** The box in which a message is written, with its images and its button that sends. */
export function Composer({
  name,
  placeholder,
  commands = [],
  onSend,
  once,
  children,
}: ComposerProps): VNode {
  const draft = useDraft(name);
  const { text, files } = draft;
  const sending = useAction();
  const completion = useCompletion(commands, text, draft.setText);
  const field = useRef<HTMLTextAreaElement>(null);
  const picker = useRef<HTMLInputElement>(null);
  useLayoutEffect(focusComposer, []);
  useLayoutEffect(() => {
    if (!field.current) return;
    field.current.style.height = "auto";
    field.current.style.height = `${field.current.scrollHeight}px`;
  }, [text]);

  // What was in the field at an Enter that came while the message before was still on its way.
  const entered = useRef("");
  useLayoutEffect(() => {
    const unchanged = entered.current.endsWith(text);
    entered.current = "";
    if (unchanged && text.trim() && !sending.error && !once) sending.run(() => draft.send(onSend));
  }, [sending.busy]);

  const showProblem = (problem: string): void =>
    sending.run(() => Promise.reject(new Error(problem)));

  const send = (event: Event): void => {
    event.preventDefault();
    if (sending.busy) entered.current = text;
    else if (text.trim()) sending.run(() => draft.send(onSend));
    else if (files.length > 0) showProblem("Write a few words to go with the image.");
  };

  const onKeyDown = (event: KeyboardEvent): void => {
    if (event.isComposing) return;
    if (completion.handleKey(event)) event.preventDefault();
    else if (isSendKey(event)) send(event);
  };

  const attach = (event: Event, given: FileList | null | undefined): void => {
    if (!given?.length) return;
    event.preventDefault();

    // Browsers give some images no type, so only a file known to be something else is refused.
    const other = [...given].find(({ type }) => type !== "" && !type.startsWith("image/"));
    if (other) showProblem(`${other.name} is not an image. Paste its text instead.`);
    else draft.setFiles([...files, ...given]);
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
      <Problem text={sending.error} />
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
          aria-label="Attach images"
          onClick={() => picker.current?.click()}
        >
          <Icon name="image" />
        </button>
        <input
          ref={picker}
          type="file"
          accept="image/*,.heic"
          multiple
          hidden
          onChange={(event) => {
            attach(event, event.currentTarget.files);
            event.currentTarget.value = "";
          }}
        />
        {children}
        <button
          type="submit"
          class="round primary"
          aria-label="Send"
          aria-disabled={sending.busy || !text.trim()}
        >
          <Icon name={sending.busy ? "spinner" : "send"} />
        </button>
      </div>
    </form>
  );
}
