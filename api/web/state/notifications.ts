// The browser's notifications, for what needs a person while they look at something else.
import type { Session } from "chi-sdk";
import { escapeHiddenCharacters } from "../content/format.ts";
import { hasKeyboard } from "./device.ts";
import { PAGE_URL } from "./page-url.ts";
import { getSessionLink } from "./route.ts";
import { getSessionName, hasEndedBadly, type SessionList } from "./session-list.ts";

const CHOICE_KEY = `chi.notify ${PAGE_URL}`;
const MAX_BODY_CHARS = 200;

/** A browser offers them only over HTTPS or on loopback, and a phone's only to an installed app. */
export function canNotify(): boolean {
  return isSecureContext && "Notification" in window && hasKeyboard();
}

export function isNotifying(): boolean {
  const isWanted = localStorage.getItem(CHOICE_KEY) !== null;
  return isWanted && canNotify() && Notification.permission === "granted";
}

export async function setNotifying(isWanted: boolean): Promise<void> {
  if (!isWanted) return localStorage.removeItem(CHOICE_KEY);

  if ((await Notification.requestPermission()) !== "granted") {
    throw new Error("The browser blocks notifications. Allow them in its settings for this site.");
  }
  localStorage.setItem(CHOICE_KEY, "on");
}

interface Need {
  /** Names the question or the turn, so that several tabs show one notification for it. */
  tag: string;
  session: Session;
  text: string;
}

function findNeed(session: Session): Need | undefined {
  const { id, question, last_turn, status } = session;

  // A program answers a client tool's call, and a delegate's own session has its question too.
  if (question && !question.call && !question.relayed_from) {
    const text = question.approval?.command ?? question.text;
    return { tag: `${id} ${question.id}`, session, text: `Needs an answer: ${text}` };
  }
  if (status === "idle" && hasEndedBadly(session)) {
    return { tag: `${id} ${last_turn?.id}`, session, text: "The turn did not finish." };
  }
  return undefined;
}

function show({ tag, session, text }: Need): Notification {
  const body = escapeHiddenCharacters(text.slice(0, MAX_BODY_CHARS));
  const title = escapeHiddenCharacters(getSessionName(session));
  const notification = new Notification(title, { tag, body });

  notification.addEventListener("click", () => {
    focus();
    location.hash = getSessionLink(session.id);
    notification.close();
  });
  return notification;
}

/**
 * Notifies of each need that arises while the tab lacks the focus, and takes the notification away
 * once the need is met. Returns a function that stops.
 */
export function notifyOfNeeds(list: SessionList): () => void {
  const seen = new Set<string>();
  const shown = new Map<string, Notification>();
  let hasLoaded = false;

  const closeAllBut = (needs: Need[]): void => {
    for (const [tag, notification] of shown) {
      if (needs.some((need) => need.tag === tag)) continue;
      notification.close();
      shown.delete(tag);
    }
  };

  const unsubscribe = list.subscribe(() => {
    const needs = [...list.state.sessions.values()].flatMap((session) => findNeed(session) ?? []);
    const isAway = document.hidden || !document.hasFocus();

    for (const need of needs.filter(({ tag }) => !seen.has(tag))) {
      seen.add(need.tag);
      if (hasLoaded && isAway && isNotifying()) shown.set(need.tag, show(need));
    }
    closeAllBut(needs);
    hasLoaded ||= list.state.loaded;
  });

  return () => {
    unsubscribe();
    closeAllBut([]);
  };
}
