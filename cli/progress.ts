import type { ChiEvent } from "chi-sdk";
import { oneLine } from "./escape.ts";
import type { Output } from "./output.ts";

export interface Progress {
  show(event: ChiEvent): void;
  /** A line that stays, above the status line. */
  say(text: string): void;
  /** Whether a notice with this text has been shown. */
  noticed(text: string): boolean;
  stop(): void;
}

function callInWords({ name, arguments: input }: ChiEvent<"tool.started">["call"]): string {
  const subject = [input.command, input.pattern, input.path, input.url].find(
    (value) => typeof value === "string",
  );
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
export function showProgress(terminal: Output): Progress {
  const began = Date.now();
  const notices = new Set<string>();
  let doing = "waiting";
  const clip = (text: string): string => {
    const room = (terminal.stream.columns || 80) - 1;
    return text.length > room ? `${text.slice(0, room - 1)}…` : text;
  };
  const draw = (): void =>
    terminal.raw(
      `\r\x1b[K\x1b[2m${clip(oneLine(`${doing}, ${Math.floor((Date.now() - began) / 1000)} s`))}\x1b[0m`,
    );
  const say = (text: string): void => {
    terminal.raw(`\r\x1b[K${oneLine(text)}\n`);
    draw();
  };
  const timer = setInterval(draw, 250);
  return {
    show(event) {
      const news = newsOf(event);
      doing = news.doing ?? doing;
      if (event.type === "notice") notices.add(event.text);
      if (news.line) say(event.type === "notice" ? news.line : clip(oneLine(news.line)));
    },
    say,
    noticed: (text) => notices.has(text),
    stop() {
      clearInterval(timer);
      terminal.raw("\r\x1b[K");
    },
  };
}
