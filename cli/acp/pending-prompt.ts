import { RequestError, type StopReason } from "@agentclientprotocol/sdk";
import type { ChiEvent } from "chi-sdk";
import { ERROR_CODES } from "./errors.ts";

type Ending = ChiEvent<"turn.ended">;

const STOP_REASONS = new Map<string, StopReason>([
  ["answered", "end_turn"],
  ["command", "end_turn"],
  ["canceled", "cancelled"],
  ["stopped", "cancelled"],
  ["limit", "max_turn_requests"],
]);

/** Returns the protocol's word for an ending. A failure has none, and is reported as an error. */
export function getStopReason({ status, error }: Ending): StopReason | undefined {
  return error?.code === "output_limit" ? "max_tokens" : STOP_REASONS.get(status);
}

export function explainEnding({ status, detail }: Ending): string {
  return detail ?? `The turn ended: ${status}.`;
}

/** A `session/prompt` that has not been responded to. Only the first way to end it counts. */
export class PendingPrompt {
  /** The turn that took the message, once that is known. */
  turnId: string | undefined;
  readonly response: Promise<StopReason>;
  readonly #cancel = new AbortController();
  #resolve: (reason: StopReason) => void = () => {};
  #reject: (error: unknown) => void = () => {};

  constructor() {
    this.response = new Promise((resolve, reject) => {
      this.#resolve = resolve;
      this.#reject = reject;
    });
  }

  /** Aborts when the editor has asked to cancel. */
  get cancelSignal(): AbortSignal {
    return this.#cancel.signal;
  }

  markCancelled(): void {
    this.#cancel.abort();
  }

  /** After a cancel the protocol wants `cancelled`, however the turn ended. */
  stop(reason: StopReason): void {
    this.#resolve(this.cancelSignal.aborted ? "cancelled" : reason);
  }

  fail(error: unknown): void {
    this.#reject(error);
  }

  /** Responds with its turn's ending. */
  end(ending: Ending): void {
    const reason = this.cancelSignal.aborted ? "cancelled" : getStopReason(ending);
    if (reason) {
      this.stop(reason);
      return;
    }

    const data = { status: ending.status, ...ending.error };
    this.fail(new RequestError(ERROR_CODES.internal, explainEnding(ending), data));
  }
}
