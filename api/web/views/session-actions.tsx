import type { Session } from "chi-sdk";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Problem } from "../content/problem.tsx";
import { hasScope } from "../state/account.ts";
import { getErrorMessage, isRefusal } from "../state/failure.ts";
import { isLive } from "../state/session-list.ts";
import { ActionButton } from "./action-button.tsx";
import { useSession } from "./session-context.ts";

interface ActionsProps {
  session: Session;
  onClose(): void;
  onDeleted(): void;
}

/** The second step of an action that could hide or destroy work. */
interface Confirmation {
  warning: string;
  label: string;
  onConfirm(): void;
}

/** Renames, archives, stops, restarts and deletes a session. */
export function SessionActions({ session, onClose, onDeleted }: ActionsProps): VNode {
  const open = useSession();
  const { outbox, path } = open;
  const [title, setTitle] = useState(session.title ?? "");
  const [confirmation, setConfirmation] = useState<Confirmation>();
  const [problem, setProblem] = useState<string>();

  const getSubject = (label: string): string => `${label} ${path.id}`;
  const getOptions = (label: string): { label: string; subject: string; onDone(): void } => ({
    label,
    subject: getSubject(label),
    onDone: onClose,
  });

  const update = (label: string, body: { title?: string; archived?: boolean }): void =>
    outbox.request("patch", "/v1/sessions/{id}", { path, body }, getOptions(label));

  const rename = (event: Event): void => {
    event.preventDefault();
    update("Rename", { title: title.trim() });
  };

  const archive = (): void => {
    if (!isLive(session)) {
      update("Archive", { archived: true });
      return;
    }

    const state = session.status === "waiting" ? "waiting for an answer" : "working";
    setConfirmation({
      warning: `This session is ${state}. Archiving does not stop it, and it stays in the list until its turn ends.`,
      label: "Archive anyway",
      onConfirm: () => update("Archive anyway", { archived: true }),
    });
  };

  const restart = (): void => {
    const input = { path, body: { when_idle: true } };
    outbox.request("post", "/v1/sessions/{id}/restart", input, getOptions("Restart"));
  };

  const stop = (): void =>
    outbox.request("post", "/v1/sessions/{id}/stop", { path }, getOptions("Stop"));

  const confirmDelete = (warning: string, label: string, discard_work?: true): void => {
    const onRefused = (error: unknown): void => {
      if (isRefusal(error, "unsaved_work")) {
        confirmDelete(getErrorMessage(error), "Delete it and that work", true);
      } else {
        setConfirmation(undefined);
        setProblem(getErrorMessage(error));
      }
    };

    const options = { label: "Delete", subject: getSubject(label), onDone: onDeleted, onRefused };
    const input = { path, query: { discard_work } };
    const onConfirm = (): void => outbox.request("delete", "/v1/sessions/{id}", input, options);
    setConfirmation({ warning, label, onConfirm });
  };

  const remove = (): void =>
    confirmDelete("A deleted session cannot be brought back.", "Delete for good?");

  const renderButton = (label: string, act: () => void, hint?: string): VNode => (
    <ActionButton
      subject={getSubject(label)}
      class={label.startsWith("Delete") ? "button danger" : "button"}
      title={hint}
      onClick={() => {
        setProblem(undefined);
        act();
      }}
    >
      {label}
    </ActionButton>
  );

  const isAdmin = hasScope(open, "admin");

  return (
    <>
      <form class="own-answer" onSubmit={rename}>
        <input
          aria-label="Title"
          placeholder="Title"
          maxLength={500}
          value={title}
          onInput={(e) => setTitle(e.currentTarget.value)}
        />
        <button type="submit" class="button">
          Rename
        </button>
      </form>
      <div class="choices">
        {session.archived
          ? renderButton("Unarchive", () => update("Unarchive", { archived: false }))
          : renderButton("Archive", archive)}
        {renderButton("Stop", stop, "End its turns, tasks and reminders")}
        {isAdmin && renderButton("Restart", restart, "Move it to a fresh worker once it is idle")}
        {isAdmin && renderButton("Delete", remove)}
      </div>
      {confirmation && (
        <div key={confirmation.label} class="card warn" role="alert" ref={scrollIntoView}>
          <p>{confirmation.warning}</p>
          <div class="choices">
            <button type="button" class="button" onClick={() => setConfirmation(undefined)}>
              Leave it
            </button>
            {renderButton(confirmation.label, confirmation.onConfirm)}
          </div>
        </div>
      )}
      <Problem text={problem} />
    </>
  );
}

function scrollIntoView(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}
