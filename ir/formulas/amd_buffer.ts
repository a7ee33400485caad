/**
 * Where an access through an AMD buffer descriptor (V#) goes, and whether it is in bounds, from gfx7 to gfx12. The
 * descriptor is a value like any other, and what is constant in it folds away.
 */
import type { Builder } from "../builder.ts";
import type { Inst } from "../instruction.ts";
import { Op } from "../ops.ts";
import { Type } from "../types.ts";
import type { Wave } from "./amd_lanes.ts";
import { field } from "./fields.ts";

/** The base address in a descriptor's first two words. */
export function bufferBase(b: Builder, words: readonly Inst[]): Inst {
  return b.pack(words[0], b.and(words[1], 0xffff));
}

/** The stride field of a descriptor. */
export function bufferStride(b: Builder, words: readonly Inst[]): Inst {
  return field(b, words[1], 16, 14);
}

/** One part of an access. */
export interface BufferPlace {
  /** In global memory. */
  readonly address: Inst;
  /** If false, a load gives zero, and a store or an atomic does nothing. */
  readonly inside: Inst;
}

/** An untyped vector access to a buffer. */
export class BufferResource {
  private readonly b: Builder;
  private readonly base: Inst;
  private readonly stride: Inst;
  private readonly records: Inst;
  private readonly swizzled: Inst;
  private readonly addsLane: Inst;
  private readonly indexed: boolean;
  private readonly index: Inst;

  /**
   * @param words The descriptor's four words.
   * @param major The generation, 7 to 12.
   * @param index Null if the instruction has none, which some generations tell from an index of 0.
   * @param offset The vector offset plus the instruction's own.
   */
  constructor(
    wave: Wave,
    private readonly words: readonly Inst[],
    private readonly major: number,
    index: Inst | null,
    private readonly offset: Inst,
    private readonly scalarOffset: Inst,
  ) {
    const b = this.b = wave.b;
    this.base = b.add(bufferBase(b, words), b.resize(scalarOffset, Type.i64));
    this.records = words[2];
    this.swizzled = b.ne(b.lshr(words[1], major < 11 ? 31 : 30), 0);
    this.addsLane = b.ne(b.and(words[3], 1 << 23), 0);
    this.indexed = index !== null;
    this.index = b.add(index ?? b.i32(0), b.select(this.addsLane, wave.laneId(), 0));
    this.stride = this.wholeStride();
  }

  private wholeStride(): Inst {
    const { b, words, major } = this, stride = bufferStride(b, words);
    // Where the lane is added to the index, the data format's bits extend the stride.
    if (major === 8 || major === 9) {
      return b.or(stride, b.select(this.addsLane, b.shl(field(b, words[3], 15, 4), 14), 0));
    }
    if (major < 12) return stride;
    // The stride is scaled by 1, 4, 8 or 32.
    return b.shl(stride, b.and(b.lshr(b.i32(0x5320), b.shl(field(b, words[3], 18, 2), 2)), 7));
  }

  /** Groups of 8 to 64 records are interleaved, in elements of 2 to 16 bytes. */
  private swizzle(offset: Inst): Inst {
    const { b, words, major, index } = this, indexShift = b.add(field(b, words[3], 21, 2), 3);
    const size = major < 9 ? field(b, words[3], 19, 2) : major < 11 ? b.i32(1) : b.lshr(words[1], 30);
    const elementShift = b.add(size, 1), inElement = b.and(offset, b.sub(b.shl(b.i32(1), elementShift), 1));
    const group = b.lshr(index, indexShift), inGroup = b.sub(index, b.shl(group, indexShift));
    const row = b.shl(b.add(b.mul(group, this.stride), b.sub(offset, inElement)), indexShift);
    return b.add(row, b.or(b.shl(inGroup, elementShift), inElement));
  }

  /** Whether `bytes` bytes at `start` end within `limit`. */
  private fits(start: Inst, bytes: number, limit: Inst): Inst {
    const { b } = this;
    return b.binary(Op.ule, b.add(b.resize(start, Type.i64), bytes), b.resize(limit, Type.i64));
  }

  /** `position` is the distance from the base, and `offset` that from the start of the record. */
  private isInside(position: Inst, offset: Inst, bytes: number): Inst {
    const { b, major, records, stride, swizzled } = this, hasStride = b.ne(stride, 0);
    // Where the size is in bytes, the scalar offset counts toward it.
    const room = b.sub(records, b.binary(Op.umin, this.scalarOffset, records));
    const recordExists = b.ult(this.index, records);
    const inRecord = b.and(recordExists, major < 11 ? b.ult(offset, stride) : this.fits(offset, bytes, stride));
    if (major < 9) {
      const structured = major === 7 ? hasStride : b.and(hasStride, swizzled);
      const byRecord = this.indexed ? inRecord : b.select(this.addsLane, inRecord, recordExists);
      return b.select(structured, byRecord, this.fits(position, bytes, room));
    }
    if (major === 9) {
      const raw = this.fits(position, bytes, room);
      return this.indexed ? b.select(hasStride, recordExists, raw) : b.or(this.addsLane, raw);
    }
    const check = field(b, this.words[3], 28, 2);
    const raw = major === 10
      ? this.fits(b.select(swizzled, position, offset), bytes, room)
      : b.select(b.and(swizzled, hasStride), inRecord, this.fits(offset, bytes, room));
    return b.select(
      b.ult(check, 2),
      b.select(b.eq(check, 0), inRecord, recordExists),
      b.select(b.eq(check, 2), b.ne(records, 0), raw),
    );
  }

  /** The place of `bytes` bytes, `part` bytes into the access. Each dword of a load or store is a part of its own. */
  at(part: number, bytes: number): BufferPlace {
    const { b, swizzled } = this, offset = b.add(this.offset, part);
    const linear = b.add(b.mul(this.index, this.stride), offset);
    const position = swizzled.isZero ? linear : b.select(swizzled, this.swizzle(offset), linear);
    return { address: b.add(this.base, b.resize(position, Type.i64)), inside: this.isInside(position, offset, bytes) };
  }
}
