// Replaces secrets in text with their names.

export interface Secret {
  /** What is shown in its place, such as the name of its variable. */
  name: string;
  value: string;
}

/** Anything shorter is likely a stand-in, such as `EMPTY`, or a word that other text has too. */
const MIN_SECRET_LENGTH = 16;

/** A secret is known by its start, so one that was cut short is masked too. */
const MAX_START_LENGTH = 48;

/** chi keeps only a hash of most of its tokens, so they are known by their form. */
const TOKEN = "chi_[0-9a-f]{64}";
const TOKEN_LENGTH = 68;
const TOKEN_NAME = "chi token";
const UNFINISHED_TOKEN = /^(c|ch|chi|chi_[0-9a-f]*)$/;

/** Returns what stands in place of the secret with this name. */
function formatMask(name: string): string {
  return `[secret: ${name}]`;
}

export class SecretMask {
  /** Each value as text, and as its UTF-8 bytes with one character for each. */
  private readonly secrets: Array<Secret & { start: string }>;
  private readonly starts: RegExp;

  constructor(private readonly given: readonly Secret[]) {
    this.secrets = given
      .filter(({ value }) => value.length >= MIN_SECRET_LENGTH)
      .flatMap(({ name, value }) => {
        const spellings = new Set([value, Buffer.from(value).toString("latin1")]);
        return [...spellings].map((each) => ({ name, value: each, start: getStart(each) }));
      });

    const literals = this.secrets.map(({ start }) => start.replace(/\W/g, "\\$&"));
    this.starts = new RegExp([TOKEN, ...literals].join("|"), "g");
  }

  /** Returns a mask for these secrets too. */
  including(more: readonly Secret[]): SecretMask {
    return new SecretMask([...this.given, ...more]);
  }

  /** All that may stand in place of a secret. */
  get masks(): string[] {
    return [TOKEN_NAME, ...this.secrets.map(({ name }) => name)].map(formatMask);
  }

  maskText(text: string): string {
    return this.scan(text, { mayGoOn: false }).masked;
  }

  /** Masks a piece of a stream. `held` is its end, if that could be the first part of a secret. */
  scan(text: string, { mayGoOn }: { mayGoOn: boolean }): { masked: string; held: string } {
    let masked = "";
    let position = 0;

    for (const match of text.matchAll(this.starts)) {
      if (match.index < position) continue;
      masked += text.slice(position, match.index);

      const { name, length, isWhole } = this.identify(text, match.index, match[0]);
      position = match.index + length;
      if (mayGoOn && !isWhole && position === text.length) {
        return { masked, held: text.slice(match.index) };
      }
      masked += formatMask(name);
    }

    const end = mayGoOn ? this.findUnfinishedStart(text, position) : text.length;
    return { masked: masked + text.slice(position, end), held: text.slice(end) };
  }

  /** Of the secrets that start at `index`, finds the one that the text spells the most of. */
  private identify(text: string, index: number, matched: string) {
    let best = { name: TOKEN_NAME, length: 0 };
    let isWhole = true;

    for (const { name, value, start } of this.secrets) {
      if (!text.startsWith(start, index)) continue;

      let length = start.length;
      while (length < value.length && text[index + length] === value[length]) length++;

      if (length > best.length) best = { name, length };
      if (length < value.length && index + length === text.length) isWhole = false;
    }
    return { name: best.name, length: Math.max(best.length, matched.length), isWhole };
  }

  private findUnfinishedStart(text: string, from: number): number {
    for (let index = Math.max(from, text.length - TOKEN_LENGTH); index < text.length; index++) {
      const end = text.slice(index);
      if (UNFINISHED_TOKEN.test(end)) return index;
      if (this.secrets.some(({ start }) => start.startsWith(end))) return index;
    }
    return text.length;
  }
}

/** Masks bytes that arrive in pieces, wherever the pieces are split. Other bytes pass unchanged. */
export class MaskedStream {
  private held = "";

  constructor(private readonly mask: SecretMask) {}

  get isHolding(): boolean {
    return this.held !== "";
  }

  /**
   * The bytes that are held back, if they are too few to give a secret away. A prompt that happens
   * to end as a secret starts can be shown whole with them.
   */
  get harmlessEnd(): Buffer {
    return Buffer.from(this.held.length < MIN_SECRET_LENGTH / 2 ? this.held : "", "latin1");
  }

  /** Takes the next piece, and returns what can be passed on so far. */
  write(chunk: Buffer): Buffer {
    const text = this.held + chunk.toString("latin1");
    const { masked, held } = this.mask.scan(text, { mayGoOn: true });

    this.held = held;
    return Buffer.from(masked, "latin1");
  }

  /** Returns what was held back, once no more will come. */
  end(): Buffer {
    const rest = this.mask.maskText(this.held);
    this.held = "";
    return Buffer.from(rest, "latin1");
  }
}

/** Half of a secret tells it from others of its kind, which share a prefix such as `sk-ant-api`. */
function getStart(value: string): string {
  const half = Math.ceil(value.length / 2);
  return value.slice(0, Math.min(Math.max(half, MIN_SECRET_LENGTH), MAX_START_LENGTH));
}
