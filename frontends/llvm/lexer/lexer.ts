/** A cursor over the tokens of LLVM's text. It makes no object or string for a token that it has met before. */
import type { Name } from "../../../ir/general/detail.ts";
import { quote, spellName } from "../../../ir/general/print/names.ts";
import type { Place } from "../../../ir/module.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { type Counted, maxCounts, maxNesting } from "../limits.ts";
import { placesIn } from "./places.ts";
import { Class, classes, nesting, Token, unescape } from "./tokens.ts";
import { byteString, hashSeed, hashStep, Word, Words } from "./words.ts";

const { space, punctuation, sigil, digit, letter } = Class;
const quoteMark = 0x22, semicolon = 0x3b, colon = 0x3a, minus = 0x2d, zero = 0x30, newline = 10, carriageReturn = 13;

/** The digits that a double always holds exactly. */
const exactDigits = 15;

/** Printable ASCII with no backslash, which stands for itself in a string. */
const plainText = /^[ -[\]-~]*$/;

const decoder = new TextDecoder();

/** The `word` of a token that has none, such as a numbered name. */
export const noWord: Word = new Word(-1, "");

/** Text from the input as a message quotes it. */
export function quoted(text: string): string {
  return `\`${text.length > 80 ? `${text.slice(0, 80)}...` : text}\``;
}

/** A name with its sigil, as a message quotes it. */
export function showName(sigil: string, name: Name): string {
  return quoted(sigil + spellName(name));
}

/** The token at the cursor is described by `token`, `start`, `end`, `word` and `number`. */
export class Lexer {
  readonly bytes: Uint8Array;
  readonly place: (offset: number) => Place;
  token: Token = Token.end;
  start = 0;
  end = 0;
  /** Where the token before this one ends. */
  previousEnd = 0;
  /** A keyword, or a name without its sigil. */
  word: Word = noWord;
  /** An integer's value, or NaN if it is too long to be exact; the number of a numbered name. */
  number = 0;
  /** Whether `count` counts. Text that is read again has been counted already. */
  counting = true;
  /** One character for each byte, and the right one for ASCII. A slice of it costs far less than decoding. */
  private readonly source: string;
  private readonly words = new Words();
  private depth = 0;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.source = new TextDecoder("latin1").decode(bytes);
    this.place = placesIn(bytes);
  }

  /** Goes to the first token at or after an offset. */
  seek(offset: number): void {
    this.end = offset;
    this.next();
  }

  /** Reads something elsewhere in the text, and comes back. */
  detour<T>(offset: number, read: () => T): T {
    const { token, start, end, previousEnd, word, number } = this;
    this.seek(offset);
    const result = read();
    Object.assign(this, { token, start, end, previousEnd, word, number });
    return result;
  }

  /** Goes to the next token. */
  next(): void {
    const { bytes } = this, { length } = bytes;
    let at = this.previousEnd = this.end, byte = 0;
    for (; at < length; at++) {
      byte = bytes[at];
      if (byte === semicolon) {
        while (at + 1 < length && bytes[at + 1] !== newline && bytes[at + 1] !== carriageReturn) at++;
      } else if (byte === 0x2f && bytes[at + 1] === 0x2a) at = this.endOfComment(at);
      else if (classes[byte] !== space) break;
    }
    this.start = at;
    this.word = noWord;
    const kind = classes[byte];
    if (at >= length) this.finish(Token.end, length);
    else if (kind === punctuation) this.finish(byte, at + 1);
    else if (kind === letter) this.keyword(at);
    else if (kind === sigil) this.afterSigil(byte, at + 1);
    else if (kind === digit || byte === minus || byte === 0x2b) this.numeral(at);
    else this.rareToken(byte, at);
  }

  private finish(token: Token, end: number): void {
    this.token = token;
    this.end = end;
  }

  private endOfComment(start: number): number {
    const { bytes } = this;
    for (let at = start + 3; at < bytes.length; at++) if (bytes[at] === 0x2f && bytes[at - 1] === 0x2a) return at;
    this.fail("this comment has no end", start);
  }

  /** Sets `word` to the name that starts here, and gives its end. */
  private scanWord(start: number): number {
    const { bytes } = this, { length } = bytes;
    let at = start, hash = hashSeed;
    for (; at < length; at++) {
      const byte = bytes[at];
      if (classes[byte] < digit) break;
      hash = hashStep(hash, byte);
    }
    this.setWord(bytes, this.source, start, at, hash);
    return at;
  }

  private setWord(bytes: Uint8Array, source: string, start: number, end: number, hash: number): void {
    this.word = this.words.intern(bytes, source, start, end, hash);
    if (this.word.id >= maxCounts["distinct names"]) this.tooMany("distinct names");
  }

  /** Sets `word` to the name between these offsets, which may have escapes. */
  private setEscapedWord(start: number, end: number): void {
    const { bytes } = this;
    let at = start, hash = hashSeed;
    for (; at < end && bytes[at] >= 0x20 && bytes[at] < 0x7f && bytes[at] !== 0x5c; at++) {
      hash = hashStep(hash, bytes[at]);
    }
    if (at === end && end > start) return this.setWord(bytes, this.source, start, end, hash);
    const name = unescape(bytes.subarray(start, end));
    if (name.length === 0 || name.includes(0)) this.fail("a name may not be empty, or hold a zero byte");
    this.setWord(name, byteString(name), 0, name.length, name.reduce(hashStep, hashSeed));
  }

  /** Sets `number` to the digits that start here, and gives their end. */
  private scanDigits(start: number): number {
    const { bytes } = this, { length } = bytes;
    let at = start, value = 0;
    for (; at < length && classes[bytes[at]] === digit; at++) value = value * 10 + (bytes[at] - zero);
    this.number = at - start > exactDigits ? NaN : value;
    return at;
  }

  private endOfString(open: number): number {
    const close = this.bytes.indexOf(quoteMark, open + 1);
    return close < 0 ? this.fail("this string has no end") : close + 1;
  }

  private keyword(start: number): void {
    const { bytes } = this, first = bytes[start], second = bytes[start + 1];
    if (first === 0x63 && second === quoteMark) return this.finish(Token.bytes, this.endOfString(start + 1));
    const end = this.scanWord(start);
    if (bytes[end] === colon) return this.finish(Token.label, end + 1);
    const hexadecimal = second === zero && /^[us]0x[\da-fA-F]+$/.test(this.word.text);
    if (hexadecimal) this.number = NaN;
    this.finish(hexadecimal ? Token.integer : Token.word, end);
  }

  private afterSigil(mark: number, at: number): void {
    const byte = at < this.bytes.length ? this.bytes[at] : 0, kind = classes[byte];
    if (kind === digit && mark !== Token.comdat) {
      this.finish(mark === Token.bang ? Token.metadataNumber : mark, this.scanDigits(at));
      if (!(this.number < 2 ** 32 - 1)) this.fail("this number is too large for a name");
    } else if (mark === Token.bang) this.afterBang(at);
    else if (kind >= digit && mark !== Token.summary) {
      this.finish(mark === Token.group ? Token.record : mark, this.scanWord(at));
    } else if (byte === quoteMark && mark !== Token.group && mark !== Token.summary) {
      this.finish(mark, this.endOfString(at));
      this.setEscapedWord(at + 1, this.end - 1);
    } else this.fail(`expected a name after \`${String.fromCharCode(mark)}\``);
  }

  /** A metadata name has its escapes without quotes. */
  private afterBang(start: number): void {
    const { bytes } = this;
    let end = start < bytes.length && classes[bytes[start]] >= digit ? this.scanWord(start) : start;
    if (bytes[end] === 0x5c) {
      while (bytes[end] === 0x5c || classes[bytes[end]] >= digit) end++;
      this.setEscapedWord(start, end);
    }
    this.finish(end === start ? Token.bang : Token.metadataName, end);
  }

  private numeral(start: number): void {
    const { bytes } = this, signed = classes[bytes[start]] !== digit, from = signed ? start + 1 : start;
    let end = this.scanDigits(from);
    const following = end < bytes.length ? bytes[end] : 0;
    if (end > from && classes[following] < digit && bytes[start] !== 0x2b) {
      if (following === colon && !signed) {
        if (!(this.number < 2 ** 32 - 1)) this.fail("this number is too large for a name");
        return this.finish(Token.label, end + 1);
      }
      if (signed) this.number = 0 - this.number;
      if (following !== colon) return this.finish(Token.integer, end);
    }
    const digitsEnd = end;
    while (classes[bytes[end]] >= digit || bytes[end] === 0x2b) end++;
    if (bytes[end] === colon) return this.labelAt(start);
    // As in `[4x i8]`.
    if (following === 0x78 && !signed && this.number !== 0) return this.finish(Token.integer, digitsEnd);
    this.finish(Token.float, end);
  }

  private labelAt(start: number): void {
    const end = this.scanWord(start);
    if (this.bytes[end] !== colon) this.fail(`unexpected ${quoted(this.word.text || "+")}`);
    this.finish(Token.label, end + 1);
  }

  private rareToken(byte: number, at: number): void {
    const { bytes } = this;
    if (byte === quoteMark) {
      const end = this.endOfString(at);
      if (bytes[end] !== colon) return this.finish(Token.string, end);
      this.setEscapedWord(at + 1, end - 1);
      return this.finish(Token.label, end + 1);
    }
    if (classes[byte] < digit) {
      if (byte === 0xc2 && bytes[at + 1] === 0xa0) this.fail("this is a no-break space, where LLVM needs a plain one");
      const printable = byte > 0x20 && byte < 0x7f;
      this.fail(`unexpected ${printable ? quoted(String.fromCharCode(byte)) : `byte 0x${byte.toString(16)}`}`);
    }
    const end = this.scanWord(at);
    if (byte === Token.comdat && bytes[end] !== colon) this.afterSigil(byte, at + 1);
    else if (this.word.text === "..." && bytes[end] !== colon) this.finish(Token.ellipsis, end);
    else this.labelAt(at);
  }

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
    const text = this.source.slice(this.start + 1, this.end - 1);
    if (!plainText.test(text)) return byteString(this.stringBytes());
    this.next();
    return text;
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

  private tooMany(what: Counted): never {
    this.fail(`the module has more than ${maxCounts[what].toLocaleString("en-US")} ${what}`);
  }

  /** Stops with an error, by default at the cursor. */
  fail(message: string, offset: number = this.start, help?: string): never {
    throw new Refusal({ message, place: this.place(offset), help });
  }

  /** Stops because the token at the cursor is not what the syntax needs. */
  expected(what: string, help?: string): never {
    if (this.token === Token.end) this.fail(`expected ${what}, found the end of the file`, this.previousEnd);
    this.fail(`expected ${what}, found ${quoted(this.text)}`, this.start, help);
  }
}
