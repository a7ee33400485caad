/** The guest's memory, which code reaches through the buffers of the plan, and never past what the host has bound. */
import { type BufferPlace, BufferResource } from "../../../ir/formulas/amd_buffer.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { NONE, NULL } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";
import { isCoherent, Location, type Memory } from "../memory/transfer.ts";
import type { Resources } from "./resources.ts";

const { i32, i64 } = Type;

/** Where each part of an access goes. */
export interface Places {
  at(part: number, bytes: number): BufferPlace;
}

/** The bytes that a V# covers, from the dword that its base is in. */
function sizeOf(resources: Resources, words: readonly number[], major: number): number {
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
function within({ b }: Machine, buffer: number, start: (part: number, bytes: number) => BufferPlace): Places {
  const base = b.nullary(Op.bufferAddress, buffer), size = b.resize(b.nullary(Op.bufferBytes, buffer), i64);
  return {
    at(part, bytes) {
      const { address, inside } = start(part, bytes);
      return { address: b.add(base, address), inside: b.and(inside, b.ult(b.add(address, bytes - 1), size)) };
    },
  };
}

/** A word with the bits that shape an access as constants, if the guest can say what they are. */
function shaping(m: Machine, value: number, mask: number): Inst {
  const { planner } = m.resources, known = planner.assume(value, mask);
  return known === undefined ? m.b.and(planner.emit(m.b, value), mask) : m.b.i32(known);
}

/** Whether a V# gives each lane of a wave its own part, as that of scratch memory does. */
export function addsLane(m: Machine, words: readonly number[]): boolean {
  return !!m.resources.planner.assume(words[3], 1 << 23);
}

/** A vector access through the V# of these values. `offset` is the vector offset plus the instruction's. */
export function boundBuffer(m: Machine, i: Instruction, words: number[], index: Inst | null, offset: Inst): Places {
  const { b, resources, generation: { major } } = m;
  const buffer = resources.buffer(words, sizeOf(resources, words, major), i.data !== NONE);
  let flags = shaping(m, words[3], major < 10 ? 0xf80000 : 0x30ec0000);
  // Where the lane is added to the index, the data format extends the stride.
  if (major < 10 && !b.and(flags, 1 << 23).isZero) flags = shaping(m, words[3], 0xff8000);
  const moved = [shaping(m, words[0], 3), shaping(m, words[1], ~0xffff), m.scalar(i.base + 2), flags];
  const resource = new BufferResource(m, moved, major, index, offset, m.scalar(i.soffset));
  return within(m, buffer, (part, bytes) => resource.at(part, bytes));
}

/** An access at a distance, an i64, from the guest's address in two values. The host chooses how much to bind. */
export function boundPointer(m: Machine, i: Instruction, words: number[], distance: Inst): Places {
  const { b } = m, buffer = m.resources.buffer(words, null, i.data !== NONE);
  const start = b.add(distance, b.add(b.resize(shaping(m, words[0], 3), i64), i.offset));
  return within(m, buffer, (part) => {
    const address = b.add(start, part);
    return { address, inside: b.binary(Op.sle, b.constant(i64, 0), address) };
  });
}

/** Memory at such places, for the active lanes. */
export function memoryAt(m: Machine, i: Instruction, places: Places): Memory {
  const location = (offset: number, type: Type): Location => {
    const { address, inside } = places.at(offset, bitWidth(type) / 8);
    return new Location(m, Space.global, m.b.and(m.exec(), inside), address, 0, isCoherent(i));
  };
  return {
    load: (type, offset) => location(offset, type).load(type, 0),
    store: (offset, value) => location(offset, value.type).store(0, value),
    atomic: (update, offset, c, d) => location(offset, c.type).atomic(update, 0, c, d),
  };
}

/**
 * A scalar load through a pointer or a V# of the guest's. One at a fixed distance from a pointer is how descriptors are
 * read, and the host does it as it evaluates the plan.
 */
export function loadFromGuest(m: Machine, i: Instruction, words: number[], type: Type, signed: boolean): void {
  const { b, resources } = m, { planner } = resources, bytes = bitWidth(type) / 8, isPointer = words.length === 2;
  const hasOffset = i.soffset !== NONE && i.soffset !== NULL, offset = i.offset - (i.offset & bytes - 1);
  const register = hasOffset ? b.and(m.scalar(i.soffset), -bytes) : b.i32(0), changes = isCoherent(i) || m.rereads;
  if (isPointer && bytes === 4 && !changes) {
    const distance = hasOffset ? resources.valueOf(i, i.soffset, register) : null;
    if (distance !== undefined) {
      const base = resources.address(words);
      const address = distance === null ? base : planner.apply(Op.add, 64, base, planner.apply(Op.zext, 64, distance));
      for (let word = 0; word < i.dstDwords; word++) {
        m.setScalar(i.dst + word, planner.emit(b, planner.load(address, offset + 4 * word)));
      }
      return;
    }
  }
  const buffer = resources.buffer(words, isPointer ? null : sizeOf(resources, words, m.generation.major), false);
  let size = b.nullary(Op.bufferBytes, buffer);
  if (!isPointer) size = b.binary(Op.umin, size, planner.emit(b, sizeOf(resources, words, m.generation.major)));
  const start = b.add(b.resize(register, i64), offset), address = b.add(b.nullary(Op.bufferAddress, buffer), start);
  const aux = changes ? access(Space.global, bytes, isCoherent(i)) : access(Space.constant, bytes);
  for (let word = 0; word < i.dstDwords; word++) {
    const last = b.add(start, 4 * word + bytes - 1);
    const exists = last.isConstant && last.aux === 0 ? b.ult(b.low(last), size) : b.ult(last, b.resize(size, i64));
    m.setScalar(i.dst + word, b.resize(b.load(type, exists, address, 4 * word, aux), i32, signed));
  }
}
