import { MAX_TIMER_MS } from "../../base/time-limit.ts";
import type { Config } from "../../config/schema.ts";
import { HostError } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { ReplyStream } from "./reply-stream.ts";

/**
 * A provider can hold a queued request open with keep-alives, so it gets a limit. A local model
 * gets none: it is silent because it is working.
 */
const REMOTE_FIRST_TOKEN_SECONDS = 900;

/**
 * Aborts a request whose host goes too long without output, and returns a function that stops the
 * watch. The connection's own timeout cannot do that, because keep-alives reset it. Each token
 * moves the deadline, so this looks now and then rather than set a time limit for each.
 */
export function watchOutput(
  stream: ReplyStream,
  controller: AbortController,
  host: Endpoint,
  server: Config["server"],
): () => void {
  const readMs = server.read_timeout * 1000;
  const firstTokenMs = getFirstTokenSeconds(host, server) * 1000;
  let timer: NodeJS.Timeout | undefined;
  let immediate: NodeJS.Immediate | undefined;

  function check(): void {
    const awaitsFirstToken = firstTokenMs > 0 && !stream.hasStarted;
    const leftMs = (awaitsFirstToken ? firstTokenMs : readMs) - stream.silentMs;
    if (leftMs <= 0) {
      controller.abort(new HostError({ code: awaitsFirstToken ? "FIRST_TOKEN" : "NO_OUTPUT" }));
      return;
    }

    // Timers run before sockets are read, so a process that was held up first reads what came.
    const checkAfterReading = (): void => {
      immediate = setImmediate(check);
    };
    timer = setTimeout(checkAfterReading, Math.min(leftMs, readMs, MAX_TIMER_MS));
  }

  check();
  return () => {
    clearTimeout(timer);
    clearImmediate(immediate);
  };
}

/** 0 means that the first token has no limit of its own. */
function getFirstTokenSeconds(host: Endpoint, server: Config["server"]): number {
  const configured = host.config.first_token_timeout ?? server.first_token_timeout;
  return configured ?? (host.remote ? REMOTE_FIRST_TOKEN_SECONDS : 0);
}
