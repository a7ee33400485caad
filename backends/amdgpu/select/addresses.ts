/** Address modes: what of an address goes in scalar registers, in vector registers, and in the instruction's offset. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { NULL } from "../../../isa/amd/operand.ts";
import type { MachineInst } from "../mir/instruction.ts";
import { File } from "../mir/operand.ts";
import { isConstant, ZERO } from "./builder.ts";
import type { Selector } from "./selector.ts";
import { sum, type Words } from "./wide.ts";
import { apply, Word } from "./words.ts";

/** Offsets stay below this, so that sums of a few do not overflow. */
const largestAddend = 1 << 24;

/** The constant that a value adds to its first operand, or 0. */
export function addendOf(s: Selector, value: Inst): number {
  if ((!s.is(value, Op.add) && !s.is(value, Op.or)) || !value.b.isConstant) return 0;
  const { imm, aux } = value.b;
  if (Math.abs(imm) >= largestAddend || (value.type === Type.i64 && aux !== imm >> 31)) return 0;
  return value.op === Op.add || (imm > 0 && (imm & ~s.known.zeros(value.a)) === 0) ? imm : 0;
}

function displaced(s: Selector, base: Inst, by: number): Words {
  return sum(s, s.low(base), s.high(base), s.constant(by), s.constant(by >> 31));
}

/** By generation, the bits of a signed offset in a global or scratch instruction. */
const offsetBits: Readonly<Record<number, number>> = { 9: 13, 10: 12, 11: 13, 12: 24 };

/** Sets the address of a global or flat instruction to `address + offset`. */
export function setGlobalAddress(s: Selector, inst: MachineInst, address: Inst, offset: number): void {
  const limit = 1 << offsetBits[s.major] - 1, isFlat = inst.opcode.format === "flat", least = isFlat ? 0 : -limit;
  const addend = addendOf(s, address);
  if (addend !== 0 && offset + addend >= least && offset + addend < limit) address = address.a, offset += addend;
  inst.offset = offset >= least && offset < limit ? offset : offset & limit - 1;
  const excess = offset - inst.offset;
  const split = s.is(address, Op.add) && s.inVector(address) && !isFlat;
  const base = !split ? address : s.inVector(address.a) ? address.b : address.a;
  const index = !split ? null : base === address.a ? address.b : address.a;
  if (isFlat || s.inVector(base) || (index !== null && s.high(index) !== ZERO)) {
    inst.addr = s.registerPair(File.vector, ...displaced(s, address, excess));
    inst.addrDwords = 2;
    return;
  }
  inst.base = s.registerPair(File.scalar, ...displaced(s, base, excess));
  inst.addr = s.toVector(index === null ? ZERO : s.low(index));
  inst.addrDwords = 1;
}

/** Sets the address of a scalar load, which is the same in every lane. */
export function setScalarAddress(s: Selector, inst: MachineInst, address: Inst, offset: number): void {
  const addend = addendOf(s, address),
    fits = (value: number): boolean => value >= 0 && value < 1 << 20 && value % 4 === 0;
  if (addend !== 0 && fits(offset + addend)) address = address.a, offset += addend;
  inst.offset = fits(offset) ? offset : 0;
  const [low, high] = displaced(s, address, offset - inst.offset);
  inst.base = s.registerPair(File.scalar, s.toScalar(low), s.toScalar(high));
  inst.soffset = NULL;
}

/** Whether an offset fits an LDS instruction with one address. */
export const fitsShared = (offset: number): boolean => offset >= 0 && offset <= 0xffff;

/**
 * Sets the address of an LDS instruction, and gives the offset that is left for it to hold.
 *
 * @param fits Whether the instruction can hold an offset.
 */
export function setSharedAddress(
  s: Selector,
  inst: MachineInst,
  address: Inst,
  offset: number,
  fits: (offset: number) => boolean,
): number {
  const addend = addendOf(s, address);
  if (addend !== 0 && fits(offset + addend)) address = address.a, offset += addend;
  let word = s.low(address);
  if (isConstant(word)) offset = offset + s.bitsOf(word) | 0, word = ZERO;
  const held = fits(offset) ? offset : 0;
  inst.addr = s.toVector(apply(s, Word.add, word, s.constant(offset - held)));
  inst.addrDwords = 1;
  return held;
}

/** Sets the address of a scratch instruction. The hardware does not wrap a negative register round with the offset. */
export function setPrivateAddress(s: Selector, inst: MachineInst, address: Inst, offset: number): void {
  const limit = 1 << offsetBits[s.major] - 1, addend = addendOf(s, address);
  if (addend > 0 && s.significantBits(address.a) < 32) address = address.a, offset += addend;
  let word = s.low(address);
  if (isConstant(word)) offset = offset + s.bitsOf(word) | 0, word = ZERO;
  inst.offset = offset > 0 && (word === ZERO || s.significantBits(address) < 32) ? offset & limit - 1 : 0;
  inst.addr = s.toVector(apply(s, Word.add, word, s.constant(offset - inst.offset)));
  inst.addrDwords = 1;
}
