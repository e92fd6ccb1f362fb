import type { Schemas } from "chi-sdk";
import type { Attachment } from "./attachment.ts";
import { OWN_COMMANDS } from "./own-commands.ts";

type Command = Schemas["SlashCommand"];

export interface Argument {
  value: string;
  description?: string;
}

const THINKING: Array<Schemas["Thinking"]> = ["default", "off", "low", "medium", "high"];

/** The words that a usage such as `/toolkit [add|remove TOOL | use KIT]` allows first. Capitals stand for a value. */
export function keywordsOf(usage: string): string[] {
  const [, first = ""] = usage.match(/^\S+ \[([^\]]*)\]/) ?? usage.match(/^\S+ (\S+\|\S+)/) ?? [];
  return first.split("|").flatMap((choice) => choice.match(/^\s*([a-z][\w-]*)(?=\s|$)/)?.[1] ?? []);
}

/** The commands that can be typed here, and their arguments. */
export class CommandList {
  #known: Command[] | undefined;
  #learning: Promise<void> = Promise.resolve();

  constructor(private readonly attachment: Attachment) {}

  learn(): void {
    this.#learning = this.attachment.commands().then(
      (commands) => {
        this.#known = commands;
      },
      // The last list serves until the next `/`. The event stream reports an outage.
      () => undefined,
    );
  }

  /** Typing may outrun the list, so this waits for one that is on its way unless the last one has a match. */
  async startingWith(start: string): Promise<Command[]> {
    const fits = ({ name }: Command): boolean => name.startsWith(start);
    if (!this.#known?.some(fits)) await this.#learning;
    return [...(this.#known ?? []), ...OWN_COMMANDS].filter(fits);
  }

  /** What a command takes first. */
  async argumentsOf(name: string, signal: AbortSignal): Promise<Argument[]> {
    if (name === "thinking") return THINKING.map((value) => ({ value }));
    if (name === "model") {
      // With no list there is nothing to offer, and /models says why.
      const models = await this.attachment.models(signal).catch(() => []);
      return models.flatMap(({ id, aliases }) => [
        { value: id },
        ...aliases.map((value) => ({ value, description: id })),
      ]);
    }
    const command = (await this.startingWith(name)).find((one) => one.name === name);
    return keywordsOf(command?.usage ?? "").map((value) => ({ value }));
  }
}
