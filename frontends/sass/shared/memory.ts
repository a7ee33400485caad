/** Loads, stores and atomics. The hardware faults on an address that is not a multiple of the size. */
import { Update, type UpdateInfo } from "../../../ir/atomics.ts";
import { field } from "../../../ir/formulas/fields.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { access, Scope, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { absent, type Instruction, type Operand, RZ, URZ } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import { offsetInTable } from "../graphics/descriptors.ts";
import type { Machine } from "../machine.ts";

const sizes: Readonly<Record<string, number | undefined>> = {
  U8: 1,
  S8: 1,
  U16: 2,
  S16: 2,
  64: 8,
  128: 16,
  "U.128": 16,
};
const strides: Readonly<Record<string, number | undefined>> = { X4: 2, X8: 3, X16: 4 };

/** The modifiers by which an access sees, or is seen by, other workgroups while they run. */
const coherent = ["STRONG.GPU", "STRONG.SYS", "MMIO.GPU", "MMIO.SYS", "CA", "CG", "CV", "WB", "CS", "WT"];

/** How many bytes an instruction moves. */
export function bytesOf(i: Instruction): number {
  return sizes[i.get("size")] ?? 4;
}

/** Where an access goes. */
export interface Location {
  readonly space: Space;
  readonly address: Inst;
  readonly offset: number;
}

/** The location that the operand `a` names. A generic address is a global one unless the environment has a window. */
export function locate(m: Machine, i: Instruction, space: Space): Location {
  const { b } = m, { a } = i, { value, uniform, part } = a;
  // With no register, the offset is the address, and has no sign.
  const offset = a.index === RZ && uniform === URZ ? value & 0xffffff : value;
  if (space === Space.shared) m.requireStage("compute", i);
  if (space === Space.shared || space === Space.private) {
    const address = b.add(b.shl(m.word(a), strides[part] ?? 0), m.register(uniform, 0, true));
    return { space, address, offset: offset + (space === Space.shared ? m.sharedBase : 0) };
  }
  if (space === Space.generic && !m.constants.banks.hasWindows) space = Space.global;
  // With a uniform register, `E` is about that one, and the part says how wide the other is.
  const base = m.register(uniform, 0, true), isWide = part === "" ? i.has("E") : part === "64";
  if (!isWide && !i.has("E")) {
    return { space, address: b.resize(b.add(b.add(m.word(a), base), value), Type.i64), offset: 0 };
  }
  const address = isWide ? m.pair(a) : b.resize(m.word(a), Type.i64);
  return { space, address: b.add(address, b.pack(base, i.has("E") ? m.register(uniform, 1, true) : 0)), offset: value };
}

/** The type of each piece of an access, which keeps a coherent one of 64 bits whole. */
function pieceOf(bytes: number, volatile: boolean): Type {
  return intType(8 * Math.min(bytes, volatile ? 8 : 4));
}

function isCoherent(i: Instruction): boolean {
  return i.modifiers.some((name) => coherent.includes(name));
}

function refuseResult(m: Machine, i: Instruction): void {
  if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
}

/** Ends a load whose memory can only be read by words. */
function writeWords(m: Machine, i: Instruction, address: Inst, wordAt: (address: Inst) => Inst): void {
  const { b } = m, bytes = bytesOf(i);
  const words = Array.from({ length: bytes + 3 >> 2 }, (_, n) => wordAt(b.add(address, 4 * n)));
  m.checkAligned(i.d, words.length);
  if (bytes < 4) m.write(i.d, field(b, b.lshr(words[0], b.shl(address, 3)), 0, 8 * bytes, i.get("size")[0] === "S"));
  else words.forEach((word, n) => m.write(i.d, word, n));
}

/** A load from a space. With the predicate `s` false, it gives zeros. */
export const load = (from: Space): Semantics => (m, i) => {
  const { b } = m, size = i.get("size"), bytes = bytesOf(i), volatile = isCoherent(i);
  const { space, address, offset } = locate(m, i, from), type = pieceOf(bytes, volatile);
  const readOnly = space === Space.global && (i.has("CONSTANT") || i.has("CI")), guard = b.and(m.guard, m.test(i.s));
  refuseResult(m, i);
  m.checkAligned(i.d, bytes + 3 >> 2);
  const table = address.type === Type.i64 ? m.constants.descriptors.tableUnder(address) : undefined;
  if (table !== undefined) {
    const start = b.add(offsetInTable(b, address), offset);
    return writeWords(m, i, start, (at) => b.select(m.test(i.s), m.constants.inTable(table, at, guard), 0));
  }
  for (let at = 0; at < bytes; at += bitWidth(type) / 8) {
    const aux = access(readOnly ? Space.constant : space, at === 0 ? bytes : at & -at, volatile);
    const value = b.load(type, guard, address, offset + at, aux);
    m.write(i.d, bytes < 4 ? b.resize(value, Type.i32, size[0] === "S") : value, at >> 2);
  }
};

/** A store to a space. */
export const store = (to: Space): Semantics => (m, i) => {
  const { b } = m, bytes = bytesOf(i), volatile = isCoherent(i);
  const { space, address, offset } = locate(m, i, to), type = pieceOf(bytes, volatile);
  m.checkAligned(i.b, bytes + 3 >> 2);
  for (let at = 0; at < bytes; at += bitWidth(type) / 8) {
    const value = type === Type.i64 ? m.pair(i.b, at >> 2) : b.resize(m.word(i.b, at >> 2), type);
    b.store(m.guard, address, offset + at, value, access(space, at === 0 ? bytes : at & -at, volatile));
  }
};

/** By name: the update for unsigned, signed, float and two f16 values. */
const updates: Readonly<Record<string, readonly (UpdateInfo | undefined)[]>> = {
  ADD: [Update.add, Update.add, Update.fadd, Update.faddHalves],
  MIN: [Update.umin, Update.smin, undefined, Update.fminHalves],
  MAX: [Update.umax, Update.smax, undefined, Update.fmaxHalves],
  INC: [Update.inc],
  DEC: [Update.dec],
  AND: [Update.and, Update.and],
  OR: [Update.or, Update.or],
  XOR: [Update.xor, Update.xor],
  EXCH: [Update.exchange, Update.exchange],
};

/** The update with this name, for a type such as `S32`. */
export function updateFor(m: Machine, name: string, kind: string): UpdateInfo {
  return updates[name]?.[kind.startsWith("F16") ? 3 : kind[0] === "F" ? 2 : kind[0] === "S" ? 1 : 0] ??
    m.refuse(`\`${name}\` is not supported for ${kind}`);
}

/** An atomic in a space. `CAS` compares with `b`, and stores `c` or else the registers after `b`; `CAST` says if it did. */
export const atomic = (within: Space): Semantics => (m: Machine, i) => {
  const { b } = m, name = i.get("update"), kind = i.get("type"), wide = kind.includes("64");
  const { space, address, offset } = locate(m, i, within);
  const read = (operand: Operand, n = 0): Inst => wide ? m.pair(operand, 2 * n) : m.word(operand, n);
  refuseResult(m, i);
  if (name.startsWith("CAS")) {
    const expected = read(i.b), value = i.c === absent ? read(i.b, 1) : read(i.c);
    const old = b.atomic(Update.compareExchange, space, m.guard, address, offset, value, expected);
    return m.write(i.d, name === "CAS" ? old : b.resize(b.eq(old, expected), old.type));
  }
  const update = updateFor(m, name, kind);
  const value = update.float ? b.bitcast(read(i.b), wide ? Type.f64 : Type.f32) : read(i.b);
  m.write(i.d, b.atomic(update, space, m.guard, address, offset, value));
};

/** A word of `LDC`. In the modes `IL`, `IS` and `ISL`, bits 16 and up of the address count on from the bank. */
function constantWord(m: Machine, i: Instruction, address: Inst): Inst {
  const { b, constants } = m, { bank, index } = i.b, mode = i.get("mode");
  if (!["IL", "IS", "ISL"].includes(mode)) return m.constantAt(i.b, address);
  const register = m.register(index), step = b.lshr(mode === "IL" ? address : register, 16), chosen = b.add(step, bank);
  const offset = mode === "IL" ? b.and(address, 0xffff) : b.sub(address, b.shl(step, 16));
  const limit = mode === "ISL" ? 14 : 32, banks = chosen.isConstant ? [chosen.imm] : constants.described;
  let value = b.i32(0), isStray = b.fn.true;
  for (const known of banks.filter((known) => known >= bank && known < limit)) {
    const isChosen = b.eq(chosen, known);
    value = b.select(isChosen, constants.indexed(known, offset, b.and(m.guard, isChosen)), value);
    isStray = b.and(isStray, b.not(isChosen));
  }
  // Past the last bank that the mode can reach, the hardware gives zero.
  m.trap(b.and(isStray, b.ult(chosen, limit)));
  return value;
}

/** The meanings of this family. */
export const memoryMeanings = {
  LDG: load(Space.global),
  LDS: load(Space.shared),
  LDL: load(Space.private),
  LD: load(Space.generic),
  STG: store(Space.global),
  STS: store(Space.shared),
  STL: store(Space.private),
  ST: store(Space.generic),
  ATOMG: atomic(Space.global),
  ATOMS: atomic(Space.shared),
  ATOM: atomic(Space.generic),
  RED: atomic(Space.generic),
  LDC(m, i) {
    const { index, value } = i.b, address = m.b.add(m.register(index), index === RZ ? value & 0xffff : value);
    writeWords(m, i, address, (at) => constantWord(m, i, at));
  },
  /** A fence in a thread that did not ask for it does no harm, so the guard is left out. */
  MEMBAR: ({ b }, i) => void b.nullary(Op.fence, i.get("scope") === "CTA" ? Scope.workgroup : Scope.device),
} satisfies Record<string, Semantics>;
