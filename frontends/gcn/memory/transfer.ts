/** What vector memory instructions move between registers and memory, written once for every way of addressing it. */
import { Update, type UpdateInfo } from "../../../ir/atomics.ts";
import { atomicUpdateOf } from "../../../ir/graphics/amd/updates.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, floatType, Type } from "../../../ir/types.ts";
import { Flag, type Instruction } from "../../../isa/amd/instruction.ts";
import { M0, NONE } from "../../../isa/amd/operand.ts";
import type { Machine } from "../machine.ts";

/** The memory that one instruction addresses, by byte offsets from its address. Inactive lanes touch nothing. */
export interface Memory {
  load(type: Type, offset: number): Inst;
  store(offset: number, value: Inst): void;
  atomic(update: UpdateInfo, offset: number, c: Inst, d?: Inst): Inst;
}

/** Memory at one address in one space. The hardware takes any alignment, so none is promised. */
export class Location implements Memory {
  private readonly aux: number;

  constructor(
    private readonly m: Machine,
    private readonly space: Space,
    private readonly guard: Inst,
    private readonly address: Inst,
    private readonly offset: number,
    volatile = false,
  ) {
    this.aux = access(space, 1, volatile);
  }

  load(type: Type, offset: number): Inst {
    return this.m.b.load(type, this.guard, this.address, this.offset + offset, this.aux);
  }

  store(offset: number, value: Inst): void {
    this.m.b.store(this.guard, this.address, this.offset + offset, value, this.aux);
  }

  atomic(update: UpdateInfo, offset: number, c: Inst, d?: Inst): Inst {
    return this.m.b.atomic(update, this.space, this.guard, this.address, this.offset + offset, c, d);
  }
}

/** Whether an instruction bypasses the caches that other workgroups do not share. */
export function isCoherent(i: Instruction): boolean {
  return (i.flags & (Flag.GLC | Flag.DLC | Flag.SCC) | i.scope) !== 0;
}

/** The part of an instruction that does not depend on how it addresses memory. */
export type Transfer = (m: Machine, i: Instruction, memory: Memory) => void;

/** Where a load goes: a vector register, or each lane's dword of shared memory from M0 and the instruction's offset. */
function deliver(m: Machine, i: Instruction, word: number, value: Inst): void {
  if (i.dst !== NONE) return m.setVector(i.dst + word, value);
  if (word > 0) m.refuse("a load to shared memory moves one dword at most");
  const address = m.b.add(m.b.and(m.scalar(M0), 0xffff), m.b.shl(m.laneId(), 2));
  new Location(m, Space.shared, m.exec(), address, i.offset).store(0, value);
}

/** Loads whole dwords. */
export const loadWords = (count: number): Transfer => (m, i, memory) => {
  for (let word = 0; word < count; word++) deliver(m, i, word, memory.load(Type.i32, word * 4));
};

/** Stores whole dwords. */
export const storeWords = (count: number): Transfer => (m, i, memory) => {
  for (let word = 0; word < count; word++) memory.store(word * 4, m.vector(i.data + word));
};

/** Loads a byte or a short and widens it: to the whole register, or with `_d16` or `_d16_hi` to one half of it. */
export const loadPart = (type: Type, signed: boolean, suffix = ""): Transfer => (m, i, memory) => {
  const { b } = m, value = b.resize(memory.load(type, 0), Type.i32, signed);
  if (suffix === "") return deliver(m, i, 0, value);
  // With ECC on the registers, a load cannot write half of one, and clears the other half.
  const high = suffix === "_d16_hi", kept = m.sramEcc ? b.i32(0) : b.and(m.vector(i.dst), high ? 0xffff : ~0xffff);
  m.setVector(i.dst, b.or(kept, high ? b.shl(value, 16) : b.and(value, 0xffff)));
};

/** Stores the low byte or short of a register, or with `_d16_hi` of its high half. */
export const storePart = (type: Type, suffix = ""): Transfer => (m, i, memory) =>
  memory.store(0, m.b.resize(m.b.lshr(m.vector(i.data), suffix === "" ? 0 : 16), type));

/** An atomic's operand, of one or two dwords, as the type that the update works on. */
export function atomicOperand(m: Machine, code: number, wide: boolean, update: UpdateInfo): Inst {
  const bits = wide ? m.vector64(code) : m.vector(code);
  return update.float ? m.b.bitcast(bits, floatType(bitWidth(bits.type))) : bits;
}

/** What an atomic does, and to how many dwords. */
export interface Atomic {
  readonly update: UpdateInfo;
  readonly dwords: number;
}

/** The atomic outside LDS that has this meaning. */
export function atomicOf(meaning: string): Atomic | undefined {
  const update = atomicUpdateOf(meaning);
  return update && { update, dwords: /_(x2|f64)$/.test(meaning) ? 2 : 1 };
}

/** A compare-and-swap has the new value first, and then the one to compare with. */
const atomic = ({ update, dwords }: Atomic): Transfer => (m, i, memory) => {
  const operand = (code: number): Inst => atomicOperand(m, code, dwords === 2, update), c = operand(i.data);
  const d = update === Update.wrap ? m.b.i32(0) : update.op === Op.atomic2 ? operand(i.data + dwords) : undefined;
  const old = memory.atomic(update, 0, c, d);
  if (i.dst !== NONE) m.setVector(i.dst, old);
};

/** The transfer of a flat, global, scratch or untyped buffer opcode, by its meaning. */
export function transferOf(meaning: string): Transfer | undefined {
  const words = /^[a-z]+_(load|store|load_lds)_dword(?:x(\d)|_addtid)?$/.exec(meaning);
  if (words !== null) return (words[1] === "store" ? storeWords : loadWords)(Number(words[2] ?? 1));
  const part = /^[a-z]+_(load|store|load_lds)_([us]?)(byte|short)(_d16(?:_hi)?)?$/.exec(meaning);
  if (part !== null) {
    const type = part[3] === "byte" ? Type.i8 : Type.i16;
    return part[1] === "store" ? storePart(type, part[4]) : loadPart(type, part[2] === "s", part[4]);
  }
  const found = atomicOf(meaning);
  return found && atomic(found);
}
