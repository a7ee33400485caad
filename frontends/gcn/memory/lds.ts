/** Instructions on shared memory (LDS). */
import { Update, type UpdateInfo } from "../../../ir/atomics.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { floatType, intType, Type } from "../../../ir/types.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import { M0, NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { laneExchanges } from "./lane_exchange.ts";
import {
  atomicOperand,
  loadPart,
  loadWords,
  Location,
  type Memory,
  storePart,
  storeWords,
  type Transfer,
} from "./transfer.ts";

const shared = (m: Machine, address: Inst, offset: number, guard = m.exec()): Location =>
  new Location(m, Space.shared, guard, address, offset);

/** The same, less what lies at or past the size in M0, where that is a limit. An M0 that was never set is none. */
function limited(m: Machine, address: Inst, offset: number): Memory {
  const { b } = m, m0 = m.generation.m0LimitsLds ? m.scalar(M0) : null;
  if (m0 === null || m0.op === Op.undef) return shared(m, address, offset);
  const size = b.and(m0, 0x1ffff), isOpen = b.ult(b.i32(0xffff), size);
  if (isOpen.isAllOnes) return shared(m, address, offset);
  const at = (part: number): Location =>
    shared(m, address, offset, b.and(m.exec(), b.or(isOpen, b.ult(b.add(address, offset + part), size))));
  return {
    load: (type, part) => at(part).load(type, part),
    store: (part, value) => at(part).store(part, value),
    atomic: (update, part, c, d) => at(part).atomic(update, part, c, d),
  };
}

const addressed = (transfer: Transfer): Semantics => (m, i) => transfer(m, i, limited(m, m.vector(i.addr), i.offset));

const baseInM0 = (m: Machine): Inst => m.b.and(m.scalar(M0), 0xffff);

/** The `addtid` forms go to consecutive dwords by lane. */
const byLane = (transfer: Transfer): Semantics => (m, i) =>
  transfer(m, i, shared(m, m.b.add(baseInM0(m), m.b.shl(m.laneId(), 2)), i.offset));

/** Two accesses, whose offsets count elements, or runs of 64 of them. */
const paired = (operation: string, dwords: number, stride: number): Semantics => (m, i) => {
  const memory = limited(m, m.vector(i.addr), 0), results: Inst[] = [], coincide = i.offset === i.offset1;
  for (const [elements, data] of [[i.offset, i.data], [i.offset1, i.data1]]) {
    const offset = elements * dwords * 4 * stride;
    if (operation === "wrxchg") {
      const old = memory.atomic(Update.exchange, offset, atomicOperand(m, data, dwords === 2, Update.exchange));
      // Both elements are read before either is written.
      results.push(coincide ? results[0] ?? old : old);
      continue;
    }
    for (let word = 0; word < dwords; word++) {
      if (operation === "read") results.push(memory.load(Type.i32, offset + word * 4));
      else memory.store(offset + word * 4, m.vector(data + word));
    }
    // When both offsets are equal, only the first value is written.
    if (operation === "write" && coincide) break;
  }
  results.forEach((value, index) => m.setVector(i.dst + (value.type === Type.i64 ? 2 : 1) * index, value));
};

/** By the operation in the mnemonic and the letter of its type. */
const updates: Readonly<Record<string, UpdateInfo | undefined>> = {
  add_u: Update.add,
  sub_u: Update.sub,
  rsub_u: Update.rsub,
  inc_u: Update.inc,
  dec_u: Update.dec,
  min_i: Update.smin,
  max_i: Update.smax,
  min_u: Update.umin,
  max_u: Update.umax,
  and_b: Update.and,
  or_b: Update.or,
  xor_b: Update.xor,
  mskor_b: Update.maskOr,
  wrap_b: Update.wrap,
  wrxchg_b: Update.exchange,
  cmpst_b: Update.compareExchange,
  cmpst_f: Update.fcompareExchange,
  cmpstore_b: Update.compareExchange,
  cmpstore_f: Update.fcompareExchange,
  cond_sub_u: Update.wrap,
  sub_clamp_u: Update.subClamp,
  pk_add_f: Update.faddHalves,
  pk_add_bf: Update.faddBfloats,
  add_f: Update.fadd,
  min_f: Update.fmin,
  max_f: Update.fmax,
};

/** Unlike the other compare-and-swaps, `ds_cmpst` has the value to compare with first, and is `swapped`. */
const atomic = (update: UpdateInfo, wide: boolean, swapped: boolean): Transfer => (m, i, memory) => {
  const operand = (code: number): Inst => code === NONE ? m.b.i32(0) : atomicOperand(m, code, wide, update);
  const first = operand(i.data), second = update.op === Op.atomic2 ? operand(i.data1) : undefined;
  const old = swapped ? memory.atomic(update, 0, second!, first) : memory.atomic(update, 0, first, second);
  if (i.dst !== NONE) m.setVector(i.dst, old);
};

/**
 * The `src2` forms take their operand from memory, a signed 15-bit count of dwords away. That is in the offset or, if
 * the offset's top bit is set, above the 17 bits of the address.
 */
const fromMemory = (update: UpdateInfo, bits: number): Semantics => (m, i) => {
  const { b } = m, word = m.vector(i.addr), inAddress = i.offset >= 0x8000, type = intType(bits);
  const target = b.and(word, (inAddress ? 0x1ffff : -1) & -bits / 8);
  const distance = inAddress ? b.ashr(word, 17) : b.i32(i.offset << 17 >> 17);
  const value = limited(m, b.and(b.add(target, b.shl(distance, 2)), -bits / 8), 0).load(type, 0);
  limited(m, target, 0).atomic(update, 0, update.float ? b.bitcast(value, floatType(bits)) : value);
};

/** Adds or subtracts the number of active lanes, and gives all of them the old count. */
const counter = (update: UpdateInfo): Semantics => (m, i) => {
  const { b } = m, count = b.unary(Op.popcount, b.ballot(m.exec(), m.waveSize));
  const leader = b.and(b.eq(m.laneId(), 0), b.ne(count, 0));
  const old = shared(m, baseInM0(m), i.offset, leader).atomic(update, 0, count);
  m.setVector(i.dst, b.binary(Op.shuffle, old, 0));
};

/** Reads two dwords, and replaces each whose new value has its top bit set, with that bit cleared. */
const conditionalExchange: Semantics = (m, i) => {
  const { b } = m, memory = limited(m, b.and(b.add(m.vector(i.addr), i.offset), 0xfff8), 0);
  const olds = [0, 1].map((word) => {
    const value = m.vector(i.data + word), replaced = b.ashr(value, 31);
    return memory.atomic(Update.maskOr, word * 4, replaced, b.and(value, b.lshr(replaced, 1)));
  });
  olds.forEach((old, word) => m.setVector(i.dst + word, old));
};

const named = new Map<string, Semantics>(Object.entries({
  ...laneExchanges,
  ds_nop: () => {},
  ds_read_addtid_b32: byLane(loadWords(1)),
  ds_write_addtid_b32: byLane(storeWords(1)),
  ds_append: counter(Update.add),
  ds_consume: counter(Update.sub),
  ds_condxchg32_rtn_b64: conditionalExchange,
}));

function patterned(name: string): Semantics | undefined {
  const pair = /^ds_(read|write|wrxchg)2(st64)?(?:_rtn)?_b(32|64)$/.exec(name);
  if (pair !== null) return paired(pair[1], Number(pair[3]) / 32, pair[2] === undefined ? 1 : 64);
  const [, operation, form, letter, bits, suffix] = /^ds_(\w+?)(_rtn|_src2)?_(bf|[biuf])(\d+)(_d16(?:_hi)?)?$/
    .exec(name) ?? [];
  const dwords = Number(bits) / 32,
    part = bits === "8" ? Type.i8 : Type.i16,
    update = updates[`${operation}_${letter}`];
  if (form === "_src2") return fromMemory(operation === "write" ? Update.exchange : update!, Number(bits));
  if (operation === "read") return addressed(dwords < 1 ? loadPart(part, letter === "i", suffix) : loadWords(dwords));
  if (operation === "write") return addressed(dwords < 1 ? storePart(part, suffix) : storeWords(dwords));
  return update && addressed(atomic(update, dwords === 2, operation === "cmpst"));
}

/** The semantics of a DS opcode. */
export function ldsSemantics({ meaning }: Opcode): Semantics | undefined {
  const semantics = named.get(meaning) ?? patterned(meaning);
  return semantics && ((m: Machine, i: Instruction) => {
    if (i.flags & Flag.GDS) m.refuse("the global data share is not supported");
    semantics(m, i);
  });
}
