import { dirname } from "node:path";
import { messageOf } from "../../base/errors.ts";
import type { SessionEvent } from "../../contract/events.ts";
import type { Session } from "../../contract/sessions.ts";
import { copiedUntil } from "../../session/fork.ts";
import { getScheduleStore } from "../../store/schedule-store.ts";
import type { SessionView } from "../../store/session-view.ts";
import type { Api } from "../api.ts";
import { findAttention, type NotifiedEvent } from "./attention.ts";
import { DeliveryCursor } from "./cursor.ts";
import { type Delivery, DeliveryQueue } from "./delivery-queue.ts";
import { describeDisabling, describeEvent, type Notification } from "./notification.ts";
import { postWebhook } from "./post.ts";
import type { Receiver } from "./receiver.ts";
import type { StartingPoint } from "./starting-point.ts";

const GIVE_UP_AGE_MS = 3 * 86_400_000;
const GIVE_UP_FAILURES = 10;

/** An event's age alone is no reason to give it up: the server may have been down for that long. */
export function shouldGiveUp(failures: number, ageMs: number): boolean {
  return failures >= GIVE_UP_FAILURES && ageMs > GIVE_UP_AGE_MS;
}

/** Delivers events to one receiver. What it owes is read from the store, so no kill loses any. */
export class WebhookSender {
  private readonly queue: DeliveryQueue;
  private readonly stopping = new AbortController();

  constructor(
    private readonly api: Api,
    private readonly receiver: Receiver,
    private readonly start: StartingPoint,
  ) {
    this.queue = new DeliveryQueue(api.log, receiver.label);
  }

  /** The number of deliveries whose last attempt failed. */
  get failingCount(): number {
    return this.queue.failingCount;
  }

  /** Says that a session may have events to send. */
  addSession({ id, cursor }: Session): void {
    this.queue.add(id, () => this.sendSession(id, cursor));
  }

  /** Says that a schedule may have been disabled. */
  addSchedule(id: string): void {
    if (!this.receiver.events.includes("schedule.disabled")) return;
    this.queue.add(id, () => this.sendSchedule(id));
  }

  stop(): void {
    this.queue.stop();
    this.stopping.abort();
  }

  /** A schedule has no log. Its cursor holds the time of the disabling that was last told of. */
  private async sendSchedule(id: string): ReturnType<Delivery> {
    const schedules = getScheduleStore(this.api.store);
    const { name, disabled } = (await schedules.readSettled(id)) ?? {};
    if (name === undefined || !disabled || disabled.reason === "requested") return "done";

    const mark = Date.parse(disabled.at);
    if (mark === (await this.start.getHistory())[id]) return "done";

    return DeliveryCursor.use(dirname(schedules.getPath(id)), this.receiver.key, async (cursor) => {
      if (cursor.read() === mark) return;

      const publicUrl = this.api.config.latest().server.public_url;
      await this.postOrGiveUp(id, describeDisabling({ id, name }, disabled, publicUrl));
      cursor.write(mark);
    });
  }

  private async sendSession(id: string, lastSeq: number): ReturnType<Delivery> {
    const { store } = this.api;
    const oldSeq = (await this.start.getHistory())[id] ?? 0;
    if (lastSeq <= oldSeq || !store.has(id)) return "done";

    return DeliveryCursor.use(store.sessionDir(id), this.receiver.key, async (cursor) => {
      if (cursor.read() !== lastSeq) await this.sendNewEvents(store.view(id), cursor, oldSeq);
    });
  }

  private async sendNewEvents(
    { log, state }: SessionView,
    cursor: DeliveryCursor,
    oldSeq: number,
  ): Promise<void> {
    // What a fork or an import copied is history too.
    const sentSeq = Math.max(cursor.read() ?? copiedUntil(log.events(0)), oldSeq);
    const lastSeq = log.cursor;

    // Read first, so that the log is not open while a receiver hangs.
    const events: NotifiedEvent[] = [];
    for (const event of log.events(sentSeq, lastSeq)) {
      if (isNotified(event) && this.receiver.events.includes(event.type)) events.push(event);
    }

    for (const event of events) {
      const attention = findAttention(state, event, this.receiver.longTurnSeconds);
      if (this.receiver.needsPerson && !attention) continue;

      const publicUrl = this.api.config.latest().server.public_url;
      await this.postOrGiveUp(state.id, describeEvent(state, event, { attention, publicUrl }));
      cursor.write(event.seq);
    }
    cursor.write(lastSeq);
  }

  /** Rejects when the notification should be tried again. */
  private async postOrGiveUp(subjectId: string, notification: Notification): Promise<void> {
    try {
      await postWebhook(this.receiver, notification, this.stopping.signal);
    } catch (error) {
      const ageMs = Date.now() - Date.parse(notification.payload.timestamp);
      if (!shouldGiveUp(this.queue.countFailures(subjectId), ageMs)) throw error;

      const fields = { receiver: this.receiver.label, id: notification.id };
      this.api.log.error({ ...fields, cause: messageOf(error) }, "webhook given up");
    }
    this.queue.resetFailures(subjectId);
  }
}

function isNotified(event: SessionEvent): event is NotifiedEvent {
  // A schedule's `if` may run every minute, and its end is no news.
  if (event.type === "turn.ended") return !event.schedule?.condition;
  return event.type === "question.asked";
}
