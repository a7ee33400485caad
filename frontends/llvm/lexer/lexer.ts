/** A cursor over the tokens of LLVM's text: the steps that the readers take, and the limits on them. */
import type { Name } from "../../../ir/general/detail.ts";
import { quote } from "../../../ir/general/print/names.ts";
import { type Counted, maxCounts, maxNesting } from "../limits.ts";
import { quoted } from "./quoting.ts";
import { Scanner } from "./scanner.ts";
import { nesting, Token, unescape } from "./tokens.ts";
import { byteString, noWord } from "./words.ts";

const quoteMark = 0x22, semicolon = 0x3b, backslash = 0x5c;

const decoder = new TextDecoder();

/** Reads the tokens of one text. */
export class Lexer extends Scanner {
  /** Whether `counter` counts. Text that is read again has been counted already. */
  counting = true;
  private depth = 0;

  /** The name or label at the cursor. */
  get name(): Name {
    return this.word === noWord ? this.number : this.word.text;
  }

  /** The token at the cursor, as it is written. */
  get text(): string {
    const { token, start, end } = this;
    if (token === Token.integer || token === Token.float) return this.source.slice(start, end);
    return decoder.decode(this.bytes.subarray(start, end));
  }

  /** Whether the cursor is at this kind of token. */
  at(token: Token): boolean {
    return this.token === token;
  }

  /** Whether the cursor is at this keyword. */
  atWord(text: string): boolean {
    return this.token === Token.word && this.word.text === text;
  }

  /** Whether the cursor is at a keyword that has one of these `Role` bits. */
  atRole(roles: number): boolean {
    return this.token === Token.word && (this.word.roles & roles) !== 0;
  }

  /** Steps over this kind of token, if the cursor is at one. */
  accept(token: Token): boolean {
    if (this.token !== token) return false;
    this.next();
    return true;
  }

  /** Steps over this keyword, if the cursor is at it. */
  acceptWord(text: string): boolean {
    if (!this.atWord(text)) return false;
    this.next();
    return true;
  }

  /** Steps over a token of one character. */
  expect(token: Token): void {
    if (!this.accept(token)) this.expected(quoted(String.fromCharCode(token)));
  }

  /** Steps over a keyword. */
  expectWord(text: string): void {
    if (!this.acceptWord(text)) this.expected(quoted(text));
  }

  /** Steps over the keyword at the cursor, and gives it. */
  take(): string {
    const { text } = this.word;
    this.next();
    return text;
  }

  /** Reads a keyword that has one of these `Role` bits. */
  takeRole(roles: number, what: string): string {
    return this.atRole(roles) ? this.take() : this.expected(what);
  }

  /** Reads an integer from 0 to `max`. */
  unsigned(what: string, max: number = 2 ** 32 - 1): number {
    if (this.token !== Token.integer) this.expected(what);
    const value = Number.isNaN(this.number) ? Number(this.text.replace(/^u/, "")) : this.number;
    if (!(value >= 0 && value <= max)) this.fail(`${what} must be from 0 to ${max}`);
    this.next();
    return value;
  }

  /** Reads `"..."` or `c"..."` as the bytes that it stands for. */
  stringBytes(): Uint8Array {
    const bytes = unescape(this.bytes.subarray(this.start + (this.token === Token.bytes ? 2 : 1), this.end - 1));
    this.next();
    return bytes;
  }

  /** Reads a string, with one character for each byte. */
  string(): string {
    if (this.token !== Token.string) this.expected("a string");
    const { bytes } = this, start = this.start + 1, end = this.end - 1;
    for (let at = start; at < end; at++) {
      // Only printable ASCII other than a backslash stands for itself.
      if (bytes[at] < 0x20 || bytes[at] >= 0x7f || bytes[at] === backslash) return byteString(this.stringBytes());
    }
    this.next();
    return this.source.slice(start, end);
  }

  /** The tokens from an offset up to the cursor, in ASCII and with one space for each gap. */
  since(start: number): string {
    const { bytes, previousEnd: end } = this;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte <= 0x20 ? byte < 0x20 || bytes[at + 1] === 0x20 : byte >= 0x7f || byte === semicolon) break;
      if (byte === 0x2f && bytes[at + 1] === 0x2a) break;
    }
    return at >= end ? this.source.slice(start, end) : this.detour(start, () => this.respell(end));
  }

  private respell(end: number): string {
    let text = "";
    for (; this.start < end; this.next()) {
      if (text !== "" && this.start > this.previousEnd) text += " ";
      const token = this.bytes.subarray(this.start, this.end), open = token.indexOf(quoteMark);
      const close = token.lastIndexOf(quoteMark);
      text += open < 0 ? byteString(token) : byteString(token.subarray(0, open)) +
        quote(byteString(unescape(token.subarray(open + 1, close)))) + byteString(token.subarray(close + 1));
    }
    return text;
  }

  /** Steps over a token or, if it opens a bracket, over all up to the one that closes it. */
  skip(): void {
    const { start } = this;
    let depth = 0;
    do {
      if (this.token === Token.end) this.fail("this is never closed", start);
      depth += nesting(this.token);
      this.next();
    } while (depth > 0);
  }

  /** Steps over a `(`, all that it holds and its `)`. */
  skipParentheses(): void {
    if (this.token !== Token.open) this.expected("`(`");
    this.skip();
  }

  /** Steps to the next item of a list whose opening bracket has been read, or over `close` at its end. */
  nextItem(close: Token, index: number): boolean {
    if (this.accept(close)) return false;
    if (index > 0 && !this.accept(Token.comma)) this.expected(`\`,\` or ${quoted(String.fromCharCode(close))}`);
    this.countItems(1);
    return true;
  }

  /** Goes one level deeper into a type, a constant or metadata. */
  enter(): void {
    if (++this.depth > maxNesting) this.tooDeep();
  }

  /** Undoes `enter`. */
  leave(): void {
    this.depth--;
  }

  /** Stops at nesting past the limit. */
  tooDeep(offset: number = this.start): never {
    this.fail(`this is nested more than ${maxNesting} deep`, offset);
  }

  /** A function that counts things of one kind, and stops when there are too many. */
  counter(what: Counted): (amount: number) => void {
    let left: number = maxCounts[what];
    return (amount) => {
      if (this.counting && (left -= amount) < 0) this.tooMany(what);
    };
  }

  /** Counts items of lists, and whatever else takes as much memory. */
  readonly countItems: (amount: number) => void = this.counter("items in lists");

  /** Stops because the token at the cursor is not what the syntax needs. */
  expected(what: string, help?: string): never {
    if (this.token === Token.end) this.fail(`expected ${what}, found the end of the file`, this.previousEnd);
    this.fail(`expected ${what}, found ${quoted(this.text)}`, this.start, help);
  }
}
