// Rolling a turn back, and redoing it. The buttons send the commands, and the log has the results.
import type { ChiEvent } from "chi-sdk";
import type { ComponentChildren, VNode } from "preact";
import { useMemo } from "preact/hooks";
import { Icon } from "../../content/icon.tsx";
import { Output } from "../../content/output.tsx";
import { Problem } from "../../content/problem.tsx";
import { hasScope } from "../../state/account.ts";
import { buildTimeline, type LoggedEvent } from "../../state/timeline.ts";
import { useOutbox } from "../../state/use-outbox.ts";
import { ActionButton } from "../action-button.tsx";
import { useSession } from "../session-context.ts";

export interface Restore {
  command: string;
  ending: ChiEvent<"turn.ended">;
}

/** The last `/rollback` or `/redo` that has ended since the event `seq`. */
export function findLastRestore(events: readonly LoggedEvent[], seq: number): Restore | undefined {
  for (const item of buildTimeline(events).items.toReversed()) {
    if (item.kind !== "command" || !item.ending || item.ending.seq <= seq) continue;
    if (/^\/(rollback|redo)\b/.test(item.prompt))
      return { command: item.prompt, ending: item.ending };
  }
  return undefined;
}

interface CommandButtonProps {
  command: string;
  disabled?: boolean;
  children: ComponentChildren;
}

function CommandButton({ command, disabled, children }: CommandButtonProps): VNode {
  const { id } = useSession().path;
  const outbox = useOutbox();
  const subject = `${command} ${id}`;

  // Not queued: behind a turn that has started meanwhile, it would undo that one.
  const send = (): void => outbox.send({ sessionId: id, text: command }, { subject });

  return (
    <ActionButton subject={subject} class="button" disabled={disabled} onClick={send}>
      {children}
    </ActionButton>
  );
}

interface RestoreButtonsProps {
  events: readonly LoggedEvent[];
  disabled: boolean;
}

export function RestoreButtons({ events, disabled }: RestoreButtonsProps): VNode | null {
  const isWholeLog = events[0]?.seq === 1;
  const hasRestored = useMemo(() => findLastRestore(events, 0) !== undefined, [events]);
  if (!hasScope(useSession(), "approve")) return null;

  return (
    <>
      <CommandButton command="/rollback" disabled={disabled}>
        <Icon name="undo" /> Roll back a turn
      </CommandButton>
      <CommandButton command="/redo" disabled={disabled || (isWholeLog && !hasRestored)}>
        <Icon name="redo" /> Redo
      </CommandButton>
    </>
  );
}

export function RestoreResult({ restore: { command, ending } }: { restore: Restore }): VNode {
  const canApprove = hasScope(useSession(), "approve");
  if (ending.status === "command") return <Output>{ending.text}</Output>;

  const mayDoPart = canApprove && ending.error?.code === "conflict" && !command.includes(" ");
  return (
    <div class="restore-failure">
      <Problem text={ending.detail ?? `${command} ended as ${ending.status}.`} />
      {mayDoPart && (
        <CommandButton command={`${command} partial`}>Restore the other files</CommandButton>
      )}
    </div>
  );
}
