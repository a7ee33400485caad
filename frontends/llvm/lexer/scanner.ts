/** Cuts LLVM's text into tokens. It makes no object or string for a token that it has met before. */
import type { Place } from "../../../ir/module.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { type Counted, maxCounts } from "../limits.ts";
import { placesIn } from "./places.ts";
import { quoted } from "./quoting.ts";
import { Class, classes, Token, unescape } from "./tokens.ts";
import { byteString, hashSeed, hashStep, noWord, type Word, Words } from "./words.ts";

const { other, space, punctuation, sigil, digit, letter } = Class;
/** V8 builds a module's own constants into its code, and loads imported ones at each use. */
const classOf = classes, seed = hashSeed;
const quoteMark = 0x22, semicolon = 0x3b, colon = 0x3a, minus = 0x2d, zero = 0x30, newline = 10, carriageReturn = 13;

/** The digits that a double always holds exactly. */
const exactDigits = 15;

const decoder = new TextDecoder();

/** Decoding UTF-8 is the quickest way, and gives a character for each byte of a text that is all ASCII. */
function charactersOf(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.length === bytes.length ? text : new TextDecoder("latin1").decode(bytes);
}

/** The token at the cursor is described by `token`, `start`, `end`, `word` and `number`. */
export class Scanner {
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
  /** One character for each byte, and the right one for ASCII. A slice of it costs far less than decoding. */
  protected readonly source: string;
  private readonly words = new Words();

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.source = charactersOf(bytes);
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
    let at = this.previousEnd = this.end, byte = 0, kind: number = space;
    for (; at < length; at++) {
      kind = classOf[byte = bytes[at]];
      if (kind === space) continue;
      if (kind !== other) break;
      if (byte === semicolon) {
        while (at + 1 < length && bytes[at + 1] !== newline && bytes[at + 1] !== carriageReturn) at++;
      } else if (byte === 0x2f && bytes[at + 1] === 0x2a) at = this.endOfComment(at);
      else break;
    }
    this.start = at;
    this.word = noWord;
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
    let at = start, hash = seed;
    for (; at < length; at++) {
      const byte = bytes[at];
      if (classOf[byte] < digit) break;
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
    let at = start, hash = seed;
    for (; at < end && bytes[at] >= 0x20 && bytes[at] < 0x7f && bytes[at] !== 0x5c; at++) {
      hash = hashStep(hash, bytes[at]);
    }
    if (at === end && end > start) return this.setWord(bytes, this.source, start, end, hash);
    const name = unescape(bytes.subarray(start, end));
    if (name.length === 0 || name.includes(0)) this.fail("a name may not be empty, or hold a zero byte");
    this.setWord(name, byteString(name), 0, name.length, name.reduce(hashStep, seed));
  }

  /** Sets `number` to the digits that start here, and gives their end. */
  private scanDigits(start: number): number {
    const { bytes } = this, { length } = bytes;
    let at = start, value = 0;
    for (; at < length && classOf[bytes[at]] === digit; at++) value = value * 10 + (bytes[at] - zero);
    this.number = at - start > exactDigits ? NaN : value;
    return at;
  }

  private endOfString(open: number): number {
    const close = this.source.indexOf('"', open + 1);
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
    const byte = at < this.bytes.length ? this.bytes[at] : 0, kind = classOf[byte];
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
    let end = start < bytes.length && classOf[bytes[start]] >= digit ? this.scanWord(start) : start;
    if (bytes[end] === 0x5c) {
      while (bytes[end] === 0x5c || classOf[bytes[end]] >= digit) end++;
      this.setEscapedWord(start, end);
    }
    this.finish(end === start ? Token.bang : Token.metadataName, end);
  }

  private numeral(start: number): void {
    const { bytes } = this, signed = classOf[bytes[start]] !== digit, from = signed ? start + 1 : start;
    let end = this.scanDigits(from);
    const following = end < bytes.length ? bytes[end] : 0;
    if (end > from && classOf[following] < digit && bytes[start] !== 0x2b) {
      if (following === colon && !signed) {
        if (!(this.number < 2 ** 32 - 1)) this.fail("this number is too large for a name");
        return this.finish(Token.label, end + 1);
      }
      if (signed) this.number = 0 - this.number;
      if (following !== colon) return this.finish(Token.integer, end);
    }
    const digitsEnd = end;
    while (classOf[bytes[end]] >= digit || bytes[end] === 0x2b) end++;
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
    if (classOf[byte] < digit) {
      if (byte === 0xc2 && bytes[at + 1] === 0xa0) this.fail("this is a no-break space, where LLVM needs a plain one");
      const printable = byte > 0x20 && byte < 0x7f;
      this.fail(`unexpected ${printable ? quoted(String.fromCharCode(byte)) : `byte 0x${byte.toString(16)}`}`);
    }
    const end = this.scanWord(at);
    if (byte === Token.comdat && bytes[end] !== colon) this.afterSigil(byte, at + 1);
    else if (this.word.text === "..." && bytes[end] !== colon) this.finish(Token.ellipsis, end);
    else this.labelAt(at);
  }

  protected tooMany(what: Counted): never {
    this.fail(`the module has more than ${maxCounts[what].toLocaleString("en-US")} ${what}`);
  }

  /** Stops with an error, by default at the cursor. */
  fail(message: string, offset: number = this.start, help?: string): never {
    throw new Refusal({ message, place: this.place(offset), help });
  }
}
