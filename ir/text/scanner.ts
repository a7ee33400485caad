/** Splits IR text into lines and tokens, and says where an error is. */
import type { Place } from "../module.ts";

/** A token, or something that starts at one. */
export interface Located {
  /** The offset of its first character in the text. */
  readonly at: number;
}

/** Text that is not IR. */
export class ParseError extends Error {
  override readonly name = "ParseError";
  /** What is wrong, without the position. */
  readonly reason: string;
  /** The line and column, as `12:5`, and the line itself. */
  readonly place: Place;

  constructor(reason: string, place: Place) {
    super(`${place.where}: ${reason}\n  ${place.text}`);
    this.reason = reason;
    this.place = place;
  }
}

const token = /[%^@]?"[^"\\\n]*(?:\\.[^"\\\n]*)*"|-?\d+\.?\d*[eE][+-]\d+|[-%^@]?[\w.$]+|->|[^]/y;
const gap = /[ \t\r]*(?:;[^\n]*)?/y;

function clipped(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length)}...` : text;
}

/** A token as a message quotes it. */
export function quoted(text: string): string {
  return `\`${clipped(text, 60)}\``;
}

/** A cursor over tokens. The end of a line is the token `"\n"`, and the end of the text is `""`. */
export class Scanner {
  /** The token at the cursor. */
  token = "";
  /** Where it starts. */
  at = 0;
  private readonly text: string;
  private readonly lineStarts: number[] = [0];

  constructor(text: string) {
    this.text = text.replace(/^\uFEFF/, "");
    this.take();
  }

  /** Moves on, and gives the token that was at the cursor. */
  take(): string {
    const { text, token: taken } = this;
    gap.lastIndex = this.at + taken.length;
    if (taken === "\n") this.lineStarts.push(gap.lastIndex);
    gap.test(text);
    this.at = token.lastIndex = gap.lastIndex;
    this.token = token.test(text) ? text.slice(this.at, token.lastIndex) : "";
    return taken;
  }

  /** Takes a token if it is the one given. */
  accept(wanted: string): boolean {
    if (this.token !== wanted) return false;
    this.take();
    return true;
  }

  /** Takes a token that must be the one given. */
  expect(wanted: string): void {
    if (!this.accept(wanted)) this.expected(quoted(wanted));
  }

  /** Whether the line has no more tokens. */
  get atLineEnd(): boolean {
    return this.token === "\n" || this.token === "";
  }

  /** Moves to the next line that has a token. This one must have no more. */
  endLine(): void {
    if (!this.atLineEnd) this.expected("the end of the line");
    while (this.token === "\n") this.take();
  }

  /** Takes one of some words, and gives its index. */
  choice(words: readonly string[], what: string): number {
    const index = words.indexOf(this.token);
    if (index < 0) this.expected(`${what} (${words.join(", ")})`);
    this.take();
    return index;
  }

  /** Takes an integer, in decimal or hexadecimal. */
  integer(): number {
    const negative = this.accept("-") !== (this.token[0] === "-"), digits = this.token.replace(/^-/, "");
    if (!/^(?:\d+|0x[\da-fA-F]+)$/.test(digits)) this.expected("an integer");
    if (!Number.isSafeInteger(Number(digits))) this.fail(`${quoted(digits)} is too large`);
    this.take();
    return negative ? 0 - Number(digits) : Number(digits);
  }

  /** Takes a string, written as in JSON. */
  string(): string {
    if (this.token[0] !== '"') this.expected("a string");
    return this.unquote(this.token);
  }

  /** Takes a name that starts with `%`, `^` or `@`, and gives what follows that. */
  name(sigil: string, what: string): string {
    if (this.token[0] !== sigil || this.token.length === 1) this.expected(`${what}, such as \`${sigil}name\``);
    return this.token[1] === '"' ? this.unquote(this.token.slice(1)) : this.take().slice(1);
  }

  private unquote(literal: string): string {
    let value: string;
    try {
      value = JSON.parse(literal);
    } catch {
      this.fail("the string has a bad escape or a control character, or is not closed");
    }
    this.take();
    return value;
  }

  /** The line, the column and the line's text at an offset that the cursor has reached. */
  place(at: number): Place {
    const { text, lineStarts } = this;
    let line = 0;
    for (let end = lineStarts.length; end - line > 1;) {
      const middle = line + end >>> 1;
      if (lineStarts[middle] <= at) line = middle;
      else end = middle;
    }
    const start = lineStarts[line], end = text.indexOf("\n", at);
    const content = text.slice(start, end < 0 ? text.length : end).trim().replaceAll("\t", " ");
    return { where: `${line + 1}:${at - start + 1}`, text: clipped(content, 200) };
  }

  /** Stops with an error, by default at the cursor. */
  fail(reason: string, { at }: Located = this): never {
    throw new ParseError(reason, this.place(at));
  }

  /** Stops because the token at the cursor is not what the syntax needs. */
  expected(what: string): never {
    const found = this.atLineEnd ? `the end of the ${this.token === "" ? "text" : "line"}` : quoted(this.token);
    this.fail(`expected ${what}, found ${found}`);
  }
}
