// The smallest pieces of what an editor is sent. Editors render text as Markdown.
import type { ContentBlock, SessionUpdate, ToolCallContent } from "@agentclientprotocol/sdk";

export function textBlock(text: string): ContentBlock {
  return { type: "text", text };
}

/** Returns a code block that the text cannot end early. */
export function fence(text: string, language = ""): string {
  let marker = "```";
  for (const [run] of text.matchAll(/`{3,}/g)) {
    if (run.length >= marker.length) marker = `${run}\``;
  }

  return `${marker}${language}\n${text.replace(/\n$/, "")}\n${marker}`;
}

/** Returns text for a tool call, which the editor shows exactly as it is. */
export function verbatimContent(text: string, language?: string): ToolCallContent {
  return { type: "content", content: textBlock(fence(text, language)) };
}

/** Something that chi has to say, rather than the model. */
export function notice(severity: "info" | "warning" | "error", title: string): SessionUpdate {
  return { sessionUpdate: "notice", severity, title };
}
