/**
 * Aligned accesses of any width, made of those that the host has.
 *
 * Shared and private memory are arrays of words. A narrower value is a field of a word, and a wider one is two words.
 */
import { Update } from "../../ir/atomics.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Space } from "../../ir/memory.ts";
import { bitWidth, lowMask, Type } from "../../ir/types.ts";
import { buildLoop } from "../../ir/control.ts";
import type { Host } from "../../pipeline/host.ts";
import { hasNarrow } from "../../pipeline/invariants/plain_memory.ts";

/** A place in memory, `address + offset`, that `alignment` divides. */
export interface Location {
  readonly space: Space;
  readonly address: Inst;
  readonly offset: number;
  readonly alignment: number;
  readonly volatile: boolean;
}

/** The location `bytes` further on. */
export function advance(at: Location, bytes: number): Location {
  const alignment = bytes === 0 ? at.alignment : Math.min(at.alignment, bytes & -bytes);
  return { space: at.space, address: at.address, offset: at.offset + bytes | 0, alignment, volatile: at.volatile };
}

/** A value inside an aligned word: that word's location, and the value's first bit in it. */
export interface Field {
  readonly word: Location;
  readonly shift: Inst;
}

/** The field that starts at a location, in words of this many bytes. */
export function fieldAt(b: Builder, at: Location, bytes: number): Field {
  if (at.alignment >= bytes) return { word: at, shift: b.i32(0) };
  const full = b.add(at.address, at.offset), low = b.resize(full, Type.i32);
  const word = { space: at.space, address: b.and(full, -bytes), offset: 0, alignment: bytes, volatile: at.volatile };
  return { word, shift: b.shl(b.and(low, bytes - 1), 3) };
}

/** Some bits of a word: `bits` has none outside `mask`. */
export interface Patch {
  readonly word: Location;
  readonly mask: Inst;
  readonly bits: Inst;
}

/** Builds unguarded integer accesses, each aligned to its size. */
export class Words {
  readonly b: Builder;
  private readonly shared: Type;
  private readonly host: Host;

  /** @param shared The type of the words of shared memory. */
  constructor(b: Builder, shared: Type, host: Host) {
    this.host = host;
    this.b = b;
    this.shared = shared;
  }

  /** The type that the host moves for a value of `type` at a location. */
  wordFor({ space, volatile }: Location, type: Type): Type {
    if (bitWidth(type) < 32 && hasNarrow(this.host, space, volatile)) return type;
    return space === Space.shared ? this.shared : space === Space.private ? Type.i32 : type;
  }

  load(type: Type, at: Location): Inst {
    const { b } = this, word = this.wordFor(at, type);
    if (word === type) return b.load(type, b.fn.true, at.address, at.offset, auxOf(at));
    if (type === Type.i64) return b.pack(this.load(word, at), this.load(word, advance(at, 4)));
    const field = fieldAt(b, at, bitWidth(word) >> 3);
    return b.resize(b.lshr(this.load(word, field.word), field.shift), type);
  }

  store(at: Location, value: Inst): void {
    const { b } = this, { type } = value, word = this.wordFor(at, type);
    if (word === type) return b.store(b.fn.true, at.address, at.offset, value, auxOf(at));
    if (type === Type.i64) {
      this.store(at, b.low(value));
      return this.store(advance(at, 4), b.high(value));
    }
    this.patch([{ word: at, mask: b.fn.constant(type, lowMask(type)), bits: value }]);
  }

  /** Writes some bits at each of a few places in shared or private memory, and leaves the others to other lanes. */
  patch(narrow: readonly Patch[]): void {
    const { b } = this, patches = narrow.map((patch) => this.widen(patch));
    const { space, volatile } = patches[0].word;
    if (space === Space.shared && !volatile) return this.clearThenSet(patches);
    // Another wave may be watching a volatile location, and must not see it cleared.
    for (const { word, mask, bits } of patches) {
      this.update(mask.type, word, (old) => b.or(b.and(old, b.not(mask)), bits));
    }
  }

  private widen(patch: Patch): Patch {
    const { b } = this, type = this.wordFor(patch.word, patch.mask.type);
    const { word, shift } = fieldAt(b, patch.word, bitWidth(type) >> 3);
    return { word, mask: b.shl(b.resize(patch.mask, type), shift), bits: b.shl(b.resize(patch.bits, type), shift) };
  }

  /**
   * Two lanes that store to the very same byte would leave the `or` of their values. The later one sees the other's
   * bits when it sets its own, and goes again, so that one whole value wins.
   */
  private clearThenSet(patches: readonly Patch[]): void {
    const { b } = this, always = b.fn.true;
    buildLoop(b, () => {
      let mixed = b.fn.false;
      for (const { word: { space, address, offset }, mask, bits } of patches) {
        b.atomic(Update.and, space, always, address, offset, b.not(mask));
        const seen = b.atomic(Update.or, space, always, address, offset, bits);
        mixed = b.or(mixed, b.ne(b.and(seen, b.xor(mask, bits)), 0));
      }
      return mixed;
    });
  }

  /** Replaces a value by a function of it, as one step for every other lane, and gives the old value. */
  update(type: Type, at: Location, change: (old: Inst) => Inst): Inst {
    const { b } = this;
    if (at.space === Space.private) {
      const old = this.load(type, at);
      this.store(at, change(old));
      return old;
    }
    const word = this.wordFor(at, type);
    if (word !== type) {
      const field = fieldAt(b, at, bitWidth(word) >> 3),
        read = (whole: Inst): Inst => b.resize(b.lshr(whole, field.shift), type);
      return read(this.update(word, field.word, (whole) => {
        const old = read(whole);
        return b.xor(whole, b.shl(b.resize(b.xor(old, change(old)), word), field.shift));
      }));
    }
    let seen = this.load(type, { ...at, volatile: true });
    buildLoop(b, (header) => {
      const old = b.phi(header, type, [seen]);
      seen = b.atomic(Update.compareExchange, at.space, b.fn.true, at.address, at.offset, change(old), old);
      old.setOperand(1, seen);
      return b.ne(seen, old);
    });
    return seen;
  }
}

function auxOf(at: Location): number {
  return access(at.space, at.alignment, at.volatile);
}
