/**
 * Scalar loads, stores and atomics. They run once for the wave, whatever EXEC is, and round each part of their address
 * down to a dword, or to the size of a smaller load.
 */
import { bufferBase, bufferStride } from "../../../ir/formulas/amd_buffer.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Aperture, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, Type } from "../../../ir/types.ts";
import type { Instruction, Opcode } from "../../../isa/amd/instruction.ts";
import { NONE, NULL } from "../../../isa/amd/operand.ts";
import { loadFromGuest } from "../graphics/bound_memory.ts";
import type { Machine, Semantics } from "../machine.ts";
import { descriptorAt } from "./buffer.ts";
import { type Atomic, atomicOf, isCoherent } from "./transfer.ts";

/** Where an access starts, and whether the part at some distance from there exists. */
interface Place {
  readonly address: Inst;
  readonly offset: number;
  exists(part: number): Inst;
}

/** Finds the place of an access whose parts have `bytes` bytes. */
type Addressing = (m: Machine, i: Instruction, bytes: number) => Place;

function registerOffset(m: Machine, i: Instruction, bytes: number): Inst {
  return m.b.resize(i.soffset === NONE ? m.b.i32(0) : m.b.and(m.scalar(i.soffset), -bytes), Type.i64);
}

/** The literal offset of gfx7 reaches further than an IR access's. */
function place(m: Machine, address: Inst, offset: number, exists: Place["exists"] = () => m.b.fn.true): Place {
  return offset < 2 ** 30 ? { address, offset, exists } : { address: m.b.add(address, offset), offset: 0, exists };
}

const roundDown = (offset: number, bytes: number): number => offset - (offset & bytes - 1);

const byAddress: Addressing = (m, i, bytes) => {
  const { b } = m;
  let base = m.scalar64(i.base), offset = roundDown(i.offset, bytes);
  if (
    base.op === Op.add && base.a.op === Op.arguments && base.b.isConstant && base.b.aux === 0 && base.b.imm >>> 20 === 0
  ) {
    offset += base.b.imm & -bytes;
    base = base.a;
  }
  return place(m, b.add(base.op === Op.arguments ? base : b.and(base, -bytes), registerOffset(m, i, bytes)), offset);
};

/** The buffer's size is its records times its stride, a stride of 0 counting as 1. */
const inBuffer: Addressing = (m, i, bytes) => {
  if (i.offset < 0) m.refuse("a scalar buffer access cannot have a negative offset");
  const { b } = m, words = descriptorAt(m, i.base), start = registerOffset(m, i, bytes);
  const stride = b.binary(Op.umax, bufferStride(b, words), 1), offset = roundDown(i.offset, bytes);
  const size = b.mul(b.resize(words[2], Type.i64), b.resize(stride, Type.i64));
  const address = b.add(b.and(bufferBase(b, words), -bytes), start);
  return place(m, address, offset, (part) => b.ult(b.add(start, offset + part), size));
};

/** The register offset counts runs of 64 bytes. */
const inScratch: Addressing = (m, i) => {
  const { b } = m, base = m.scalar64(i.base);
  if (base.isConstant) m.refuse("a scalar access to scratch memory reaches other lanes' data");
  return place(m, b.add(b.and(base, -4), b.shl(registerOffset(m, i, 1), 6)), roundDown(i.offset, 4));
};

/** The hidden arguments that hold the apertures before gfx9, by their offsets among those of code object version 5. */
const hiddenApertures: Readonly<Record<number, number>> = { 0xc0: Aperture.private, 0xc4: Aperture.shared };

/**
 * LLVM has a called function read those from its pointer to the kernel's arguments, which such a function lacks, so that
 * the address is the bare offset. Nothing is ever mapped there, and what was meant is plain.
 */
function readsNullAperture(m: Machine, i: Instruction, address: Inst, offset: number): boolean {
  if (m.generation.major >= 9 || !address.isConstant || address.aux !== 0) return false;
  const words = Array.from({ length: i.dstDwords }, (_, word) => hiddenApertures[address.imm + offset + word * 4]);
  if (words.some((word) => word === undefined)) return false;
  words.forEach((value, word) => m.setScalar(i.dst + word, m.b.i32(value)));
  m.nullApertureRead ??= i;
  return true;
}

/** The words of the pointer or the descriptor, if they are the guest's. */
function guestWords(m: Machine, i: Instruction, find: Addressing): number[] | null {
  if (!m.resources.hasGuest) return null;
  if (find === inScratch) m.refuse("a scalar access to scratch memory reaches other lanes' data");
  if (find === byAddress) return m.resources.addressed(m, i, i.base, 2, "the address");
  if (i.offset < 0) m.refuse("a scalar buffer access cannot have a negative offset");
  return m.resources.addressed(m, i, i.base, 4, "the buffer's descriptor");
}

const load = (find: Addressing, type: Type, signed: boolean): Semantics => (m, i) => {
  const words = guestWords(m, i, find);
  if (words !== null) return i.dst === NULL ? undefined : loadFromGuest(m, i, words, type, signed);
  const { b } = m, bytes = bitWidth(type) / 8, { address, offset, exists } = find(m, i, bytes);
  if (i.dst === NULL || find === byAddress && readsNullAperture(m, i, address, offset)) return;
  const aux = address.op === Op.arguments ? access(Space.constant, bytes) : access(Space.global, bytes, isCoherent(i));
  for (let word = 0; word < i.dstDwords; word++) {
    const value = b.load(type, exists(word * 4), address, offset + word * 4, aux);
    m.setScalar(i.dst + word, b.resize(value, Type.i32, signed));
  }
};

/** One lane writes for the wave, after the others' earlier accesses and before their later ones. */
function writing(m: Machine, { address }: Place, write: (leader: Inst) => void): void {
  if (m.resources.hasGuest) m.refuse("a scalar write is not supported where memory is a guest's");
  if (address.op === Op.arguments) m.refuse("the kernel's arguments cannot be written");
  m.b.nullary(Op.waveSync);
  write(m.b.eq(m.laneId(), 0));
  m.b.nullary(Op.waveSync);
}

const store = (find: Addressing): Semantics => (m, i) => {
  const { b } = m, at = find(m, i, 4), aux = access(Space.global, 4, isCoherent(i));
  writing(m, at, (leader) => {
    for (let word = 0; word < i.opcode.data.dwords; word++) {
      b.store(b.and(leader, at.exists(word * 4)), at.address, at.offset + word * 4, m.scalar(i.data + word), aux);
    }
  });
};

const atomic = (find: Addressing, { update, dwords }: Atomic): Semantics => (m, i) => {
  const { b } = m,
    at = find(m, i, 4),
    operand = (code: number): Inst => dwords === 2 ? m.scalar64(code) : m.scalar(code);
  const c = operand(i.data), d = update.op === Op.atomic2 ? operand(i.data + dwords) : undefined;
  writing(m, at, (leader) => {
    const old = b.atomic(update, Space.global, b.and(leader, at.exists(dwords * 4 - 4)), at.address, at.offset, c, d);
    if (i.dst === NONE) return;
    m.setScalar(i.dst, b.binary(Op.shuffle, b.resize(old, Type.i32), 0));
    if (dwords === 2) m.setScalar(i.dst + 1, b.binary(Op.shuffle, b.high(old), 0));
  });
};

/** The semantics of a scalar load, store or atomic. */
export function scalarMemorySemantics({ meaning }: Opcode): Semantics | undefined {
  const [, kind, operation, sign, size] = /^s_(buffer_|scratch_)?(load|store|atomic)_(?:([us])(byte|short))?/
    .exec(meaning) ?? [];
  const find = kind === undefined ? byAddress : kind === "buffer_" ? inBuffer : inScratch;
  if (operation === "store") return store(find);
  if (operation === "load") return load(find, size === "byte" ? Type.i8 : size ? Type.i16 : Type.i32, sign === "s");
  const found = atomicOf(meaning);
  return found && atomic(find, found);
}
