/** Interns keywords and names by their bytes, so that each is made into a string, and looked up in tables, only once. */
import type { Type } from "../../../ir/types.ts";
import { rolesOf } from "./keywords.ts";

/** A distinct spelling. As a name it stands for a local, a global or a type, according to the sigil before it. */
export class Word {
  /** Dense, for side tables. */
  readonly id: number;
  /** One character for each byte. */
  readonly text: string;
  /** The type that it names as a keyword, once it has been asked; -1 before. */
  type: Type = -1;
  private knownRoles = -1;

  constructor(id: number, text: string) {
    this.id = id;
    this.text = text;
  }

  /** Its `Role` bits as a keyword. */
  get roles(): number {
    return this.knownRoles < 0 ? this.knownRoles = rolesOf(this.text) : this.knownRoles;
  }
}

/** The `word` of a token that has none, such as a numbered name. */
export const noWord: Word = new Word(-1, "");

/** A string with one character for each byte. No `TextDecoder` does that: its `latin1` is Windows-1252. */
export function byteString(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; at += 4096) {
    text += String.fromCharCode.apply(null, bytes.subarray(at, at + 4096) as unknown as number[]);
  }
  return text;
}

/** Random, so that no file can be made whose names all collide. Nothing that is read depends on it. */
export const hashSeed: number = (Math.random() * 2 ** 32) | 0;

/** Adds a byte to a hash that began as {@link hashSeed}. */
export function hashStep(hash: number, byte: number): number {
  return Math.imul(hash ^ byte, 0x9e3779b1) ^ (hash >>> 15);
}

/** An open-addressed table of words. */
export class Words {
  private readonly all: Word[] = [];
  /** Pairs of a hash and a word's id plus one. */
  private slots = new Int32Array(1024);

  /** By a word's id, the bytes that it was first met in, and where. */
  private readonly homes: Uint8Array[] = [];
  private readonly starts: number[] = [];

  /** The word spelled by these bytes, whose hash the caller has worked out. `source` has a character for each byte. */
  intern(bytes: Uint8Array, source: string, start: number, end: number, hash: number): Word {
    const { slots } = this, mask = slots.length - 2, length = end - start;
    let slot = (hash >>> 7) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const id = slots[slot + 1] - 1, word = this.all[id], home = this.homes[id], from = this.starts[id];
      if (word.text.length !== length) continue;
      let same = 0;
      while (same < length && home[from + same] === bytes[start + same]) same++;
      if (same === length) return word;
    }
    const word = new Word(this.all.length, source.slice(start, end));
    this.homes.push(bytes);
    this.starts.push(start);
    slots[slot] = hash;
    slots[slot + 1] = this.all.push(word);
    if (this.all.length * 4 > slots.length) this.grow();
    return word;
  }

  private grow(): void {
    const old = this.slots, slots = this.slots = new Int32Array(old.length * 2), mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] >>> 7) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from];
      slots[slot + 1] = old[from + 1];
    }
  }
}

/** A table by name. It is indexed by a word's id or by the number, so a lookup hashes no string. */
export class NameTable<T> {
  private readonly named: (T | undefined)[] = [];
  private numbered: (T | undefined)[] = [];
  /** The ids of the words that have an entry. */
  private readonly ids: number[] = [];

  /** The entry for a name, which is a word, or a number if the word's id is negative. */
  get(word: Word, number: number): T | undefined {
    const table = word.id < 0 ? this.numbered : this.named, index = word.id < 0 ? number : word.id;
    return index < table.length ? table[index] : undefined;
  }

  /** Sets the entry for a name. */
  set(word: Word, number: number, entry: T): T {
    if (word.id < 0) return this.numbered[number] = entry;
    // A gap would turn the array into a hash table.
    while (this.named.length < word.id) this.named.push(undefined);
    this.ids.push(word.id);
    return this.named[word.id] = entry;
  }

  /** Removes every entry, at the cost of their number. */
  clear(): void {
    for (const id of this.ids) this.named[id] = undefined;
    this.ids.length = 0;
    this.numbered = [];
  }
}
