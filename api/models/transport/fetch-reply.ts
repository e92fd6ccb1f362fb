import { createParser } from "eventsource-parser";
import { isObject, parseJson } from "../../base/json.ts";
import { HostError, type HostErrorDetails } from "../errors.ts";
import type { Endpoint } from "../hosts/endpoints.ts";
import type { PreparedRequest, RawReply, ReplyReader } from "../protocols/types.ts";
import type { ResponseHandler, ResponseHeaders } from "./http-client.ts";
import type { Network } from "./network.ts";

const MAX_STREAM_BYTES = 128 * 1024 * 1024;
const MAX_ERROR_BYTES = 64 * 1024;
/** How long a host may keep a finished reply's connection open, or take to send its usage. */
const LINGER_MS = 2000;

/** Sends one request and reads its reply. Throws a HostError for anything but a whole reply. */
export async function fetchReply(
  network: Network,
  host: Endpoint,
  { url, body }: PreparedRequest,
  reader: ReplyReader,
  controller: AbortController,
): Promise<RawReply> {
  let lingerTimer: NodeJS.Timeout | undefined;
  // Timers run before sockets are read, so a process that was held up first reads what came since.
  const hangUp = (): void => {
    setImmediate(() => controller.abort(new HostError({ code: "CUT" })));
  };
  const response = new ResponseParser(reader, () => {
    lingerTimer ??= setTimeout(hangUp, LINGER_MS);
  });

  try {
    await network.send(host, url, body, controller.signal, response);
  } catch (error) {
    // A connection that fails after the last word has lost nothing but the usage.
    const isConnectionError = error instanceof HostError && error.details.code !== undefined;
    if (!isConnectionError || !response.isDecided) throw error;
    return response.getReply();
  } finally {
    clearTimeout(lingerTimer);
  }

  response.flush();
  return response.getReply();
}

/** Splits a response into frames for a reader, whether the host streams them or not. */
class ResponseParser implements ResponseHandler {
  /** Set when the status is not one of success. */
  private refusal: HostErrorDetails | undefined;
  /** Undefined until the body has begun. */
  private format: "events" | "whole" | undefined;
  private wholeBody = "";
  private bytes = 0;
  private sawDone = false;
  private readonly decoder = new TextDecoder();
  private readonly events = createParser({
    onEvent: ({ event, data }) => {
      if (event !== "ping") this.readFrame(data, { isError: event === "error" });
    },
    // Older llama.cpp sends a failure on a line of its own kind.
    onError: ({ field, value = "" }) => {
      if (field === "error") this.readFrame(value, { isError: true });
    },
  });

  constructor(
    private readonly reader: ReplyReader,
    private readonly onFinished: () => void,
  ) {}

  /** Whether enough has arrived to tell how the request ended. */
  get isDecided(): boolean {
    return this.refusal !== undefined || this.isFinished;
  }

  private get isFinished(): boolean {
    return this.sawDone || this.reader.finished;
  }

  onStart(status: number, headers: ResponseHeaders): void {
    if (status < 300) return;

    this.refusal = {
      status,
      retryAfter: headers["retry-after"]?.toString(),
      retryAfterMs: headers["retry-after-ms"]?.toString(),
      location: headers.location?.toString(),
    };
  }

  onData(chunk: Buffer): void {
    this.bytes += chunk.length;
    if (this.bytes > MAX_STREAM_BYTES) throw new HostError({ code: "TOO_LONG" });

    // Content types are often wrong, so the first character says whether this is a stream.
    const text = this.decoder.decode(chunk, { stream: true });
    if (!this.format && text.trim()) {
      this.format = this.refusal || /^\s*[{[<]/.test(text) ? "whole" : "events";
    }

    if (this.format === "events") this.events.feed(text);
    else this.wholeBody += text;

    if (this.refusal && this.bytes > MAX_ERROR_BYTES) throw this.createError();
    if (this.isFinished) this.onFinished();
  }

  /** Reads what is left when the response has ended. */
  flush(): void {
    if (this.refusal) return;

    if (this.format === "events") this.events.feed("\n\n");
    else if (isObject(parseJson(this.wholeBody))) this.readFrame(this.wholeBody);
  }

  getReply(): RawReply {
    if (this.refusal || !this.isFinished) throw this.createError();
    return this.reader.getReply();
  }

  private createError(): HostError {
    const body = this.wholeBody;
    if (this.refusal) return new HostError({ ...this.refusal, body });
    return new HostError(this.format === "whole" ? { code: "NOT_A_REPLY", body } : { code: "CUT" });
  }

  private readFrame(data: string, { isError = false } = {}): void {
    this.sawDone ||= data.trim() === "[DONE]";
    if (this.sawDone || !data.trim()) return;
    if (isError) throw new HostError({ body: data });

    // To skip a broken frame could lose a piece of the answer.
    const frame = parseJson(data);
    if (!isObject(frame)) throw new HostError({ code: "CUT", body: "a part of it was not JSON" });
    if (frame.error || frame.object === "error") throw new HostError({ body: data });

    this.reader.read(frame);
  }
}
