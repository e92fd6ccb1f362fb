import { setTimeout as sleep } from "node:timers/promises";
import type { Home, Served } from "../support/chi.ts";
import type { FaultyDisk } from "../support/faulty-disk.ts";
import type { Dice } from "./dice.ts";
import { type Evidence, noEvidence } from "./evidence.ts";

const PATIENCE_MS = 120_000;

export interface Answer {
  status: number;
  // biome-ignore lint/suspicious/noExplicitAny: the checker looks freely into what was answered
  body: any;
}

/** What the actors of one storm share. */
export class World {
  readonly evidence: Evidence = noEvidence();
  /** A server that was killed stays here, refusing connections, until its replacement listens. */
  readonly servers: Served[] = [];
  /** The sessions that clients are using. */
  readonly active: string[] = [];
  /** The pids of the local commands that are running. */
  readonly commands = new Set<number>();
  /** Requests that were answered. */
  progress = 0;
  /** The killing is over, and what is under way may finish. */
  calm = false;
  /** Everything has finished. */
  over = false;
  /** The power is off, and no process can start. */
  dark = false;
  home: Home;
  disk: FaultyDisk;
  private texts = 0;

  constructor(readonly seed: string) {}

  uniqueText(): string {
    return `said-${++this.texts}.`;
  }

  /** Tries the servers until one gives an answer that is final, as a careful client does. */
  async call(
    dice: Dice,
    method: string,
    path: string,
    body?: object,
    key?: string,
  ): Promise<Answer> {
    for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; await sleep(20)) {
      const { url, token } = dice.pick(this.servers);
      const headers = { authorization: `Bearer ${token}`, ...(key && { "idempotency-key": key }) };
      const signal = AbortSignal.timeout(PATIENCE_MS);
      const answer = await fetch(url + path, {
        method,
        headers,
        signal,
        body: body && JSON.stringify(body),
      })
        .then(async (response) => ({ status: response.status, text: await response.text() }))
        .catch(() => undefined);
      if (!answer || [503, 507].includes(answer.status)) continue;
      this.progress++;
      return { status: answer.status, body: JSON.parse(answer.text || "{}") };
    }
    return { status: 599, body: { code: "no_answer" } };
  }

  /** Whether the call succeeded. A refusal that is not among `expected` is evidence. */
  succeeded(what: string, { status, body }: Answer, ...expected: string[]): boolean {
    if (status >= 300 && !expected.includes(body.code)) {
      this.evidence.surprises.push(`${what} gave ${status} ${body.code}: ${body.detail}`);
    }
    return status < 300;
  }
}
