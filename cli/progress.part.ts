import type { Chi, ChiEvent } from "chi-sdk";
import { oneLine } from "./escape.ts";
import { messageOf } from "./local.ts";
import type { Output } from "./output.ts";

export interface Progress {
  /** A line that stays, above the status line. */
  say(text: string): void;
  stop(): void;
}

function callInWords({ name, arguments: input }: ChiEvent<"tool.started">["call"]): string {
  const subject = [input.command, input.pattern, input.path, input.url].find((value) => typeof value === "string");
  return `${name} ${subject ?? ""}`;
}

/** What an event adds: a line that stays, and what the agent is doing now. */
function newsOf(event: ChiEvent): { line?: string; doing?: string } {
  switch (event.type) {
    case "turn.started":
    case "tool.finished":
      return { doing: "waiting for the model" };
    case "message.delta":
      return { doing: event.channel === "reasoning" ? "thinking" : "writing" };
    case "tool.started":
      return { line: `> ${callInWords(event.call)}`, doing: `running ${event.call.name}` };
    case "notice":
      return { line: `! ${event.text}` };
    default:
      return {};
  }
}

/** Shows a session's tool calls and notices on a terminal, over a status line that is erased at the end. */
export function showProgress(chi: Chi, id: string, after: number, terminal: Output): Progress {
  const stopping = new AbortController();
  const began = Date.now();
  let doing = "waiting";
  const clip = (text: string): string => {
    const room = (terminal.stream.columns || 80) - 1;
    return text.length > room ? `${text.slice(0, room - 1)}…` : text;
  };
  const draw = (): void =>
    terminal.raw(`\r\x1b[K\x1b[2m${clip(oneLine(`${doing}, ${Math.floor((Date.now() - began) / 1000)} s`))}\x1b[0m`);
  const say = (text: string): void => {
    if (stopping.signal.aborted) return;
    terminal.raw(`\r\x1b[K${oneLine(text)}\n`);
    draw();
  };
  async function watch(): Promise<void> {
    for await (const event of chi.events(id, { after, signal: stopping.signal })) {
      const news = newsOf(event);
      doing = news.doing ?? doing;
      if (news.line) say(event.type === "notice" ? news.line : clip(oneLine(news.line)));
    }
  }
  const timer = setInterval(draw, 250);
  watch().catch((error) => say(`! Progress cannot be shown: ${messageOf(error)}`));
  return {
    say,
    stop() {
      stopping.abort();
      clearInterval(timer);
      terminal.raw("\r\x1b[K");
    },
  };
}
