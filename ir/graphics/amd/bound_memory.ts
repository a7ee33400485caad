/** The guest's memory, which code reaches through the buffers of the plan, and never past what the host has bound. */
import { type BufferPlace, BufferResource } from "../../formulas/amd_buffer.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { bitWidth, Type } from "../../types.ts";
import type { Descriptors } from "./descriptors.ts";
import type { Site } from "./site.ts";

const { i64 } = Type;

/** Where each part of an access goes. */
export interface Places {
  at(part: number, bytes: number): BufferPlace;
}

/** The bytes that a V# covers, from the dword that its base is in. */
function sizeOf(resources: Descriptors, words: readonly number[], major: number): number {
  const { planner } = resources, wide = (value: number): number => planner.apply(Op.zext, 64, value);
  const field = (word: number, first: number, width: number): number => resources.field(words, { word, first, width });
  let unit = resources.with(Op.umax, field(1, 16, 14), 1);
  if (major === 8 || major >= 10) {
    const inBytes = major === 8 ? resources.with(Op.eq, field(1, 31, 1), 0) : resources.with(Op.eq, field(3, 28, 2), 3);
    unit = planner.apply(Op.select, 32, inBytes, planner.constant(1), unit);
  }
  const product = planner.apply(Op.mul, 64, wide(words[2]), wide(unit));
  const size = planner.apply(Op.add, 64, product, wide(resources.with(Op.and, words[0], 3)));
  return planner.apply(Op.trunc, 32, planner.apply(Op.umin, 64, size, wide(planner.constant(-1))));
}

/** The places at `start` and on in a buffer of the plan. `start` is an i64. */
function within({ b }: Site, buffer: number, start: (part: number, bytes: number) => BufferPlace): Places {
  const base = b.nullary(Op.bufferAddress, buffer), size = b.resize(b.nullary(Op.bufferBytes, buffer), i64);
  return {
    at(part, bytes) {
      const { address, inside } = start(part, bytes);
      return { address: b.add(base, address), inside: b.and(inside, b.ult(b.add(address, bytes - 1), size)) };
    },
  };
}

/** A word with the bits that shape an access as constants, if the guest can say what they are. */
function shaping(m: Site, value: number, mask: number): Inst {
  const { planner } = m.resources, known = planner.assume(value, mask);
  return known === undefined ? m.b.and(planner.emit(m.b, value), mask) : m.b.i32(known);
}

/** Whether a V# gives each lane of a wave its own part, as that of scratch memory does. */
export function addsLane(m: Site, words: readonly number[]): boolean {
  return !!m.resources.planner.assume(words[3], 1 << 23);
}

/** A vector access to a buffer. */
export interface BufferUse {
  readonly writes: boolean;
  /** The third word of its V#. */
  readonly records: Inst;
  readonly index: Inst | null;
  /** The vector offset plus the instruction's. */
  readonly offset: Inst;
  readonly scalarOffset: Inst;
}

/** An access through the V# of these values. */
export function boundBuffer(
  m: Site,
  words: number[],
  { writes, records, index, offset, scalarOffset }: BufferUse,
): Places {
  const { b, resources, generation: { major } } = m;
  const buffer = resources.buffer(words, sizeOf(resources, words, major), writes);
  let flags = shaping(m, words[3], major < 10 ? 0xf80000 : 0x30ec0000);
  // Where the lane is added to the index, the data format extends the stride.
  if (major < 10 && !b.and(flags, 1 << 23).isZero) flags = shaping(m, words[3], 0xff8000);
  const moved = [shaping(m, words[0], 3), shaping(m, words[1], ~0xffff), records, flags];
  const resource = new BufferResource(m, moved, major, index, offset, scalarOffset);
  return within(m, buffer, (part, bytes) => resource.at(part, bytes));
}

/** An access at a distance, an i64, from the guest's address in two values. The host chooses how much to bind. */
export function boundPointer(m: Site, words: number[], writes: boolean, distance: Inst): Places {
  const { b } = m, buffer = m.resources.buffer(words, null, writes);
  const start = b.add(distance, b.resize(shaping(m, words[0], 3), i64));
  return within(m, buffer, (part) => {
    const address = b.add(start, part);
    return { address, inside: b.binary(Op.sle, b.constant(i64, 0), address) };
  });
}

/** A scalar load of `count` values, a dword apart, at `start` (an i64) from a pointer of two words or a V# of four. */
export function loadScalars(m: Site, words: number[], start: Inst, type: Type, count: number, aux: number): Inst[] {
  const { b, resources } = m, { planner } = resources, bytes = bitWidth(type) / 8, isPointer = words.length === 2;
  const buffer = resources.buffer(words, isPointer ? null : sizeOf(resources, words, m.generation.major), false);
  let size = b.nullary(Op.bufferBytes, buffer);
  if (!isPointer) size = b.binary(Op.umin, size, planner.emit(b, sizeOf(resources, words, m.generation.major)));
  const address = b.add(b.nullary(Op.bufferAddress, buffer), start);
  return Array.from({ length: count }, (_, word) => {
    const last = b.add(start, 4 * word + bytes - 1);
    const exists = last.isConstant && last.aux === 0 ? b.ult(b.low(last), size) : b.ult(last, b.resize(size, i64));
    return b.load(type, exists, address, 4 * word, aux);
  });
}
