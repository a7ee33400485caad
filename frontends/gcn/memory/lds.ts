/** Instructions on shared memory (LDS). */
import { Update, type UpdateInfo } from "../../../ir/atomics.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Flag, type Instruction, type Opcode } from "../../../isa/amd/instruction.ts";
import { M0, NONE } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { laneExchanges } from "./lane_exchange.ts";
import { atomicOperand, loadPart, loadWords, Location, storePart, storeWords, type Transfer } from "./transfer.ts";

const shared = (m: Machine, address: Inst, offset: number, guard = m.exec()): Location =>
  new Location(m, Space.shared, guard, address, offset);

const addressed = (transfer: Transfer): Semantics => (m, i) => transfer(m, i, shared(m, m.vector(i.addr), i.offset));

const baseInM0 = (m: Machine): Inst => m.b.and(m.scalar(M0), 0xffff);

/** The `addtid` forms go to consecutive dwords by lane. */
const byLane = (transfer: Transfer): Semantics => (m, i) =>
  transfer(m, i, shared(m, m.b.add(baseInM0(m), m.b.shl(m.laneId(), 2)), i.offset));

/** Two accesses, whose offsets count elements, or runs of 64 of them. */
const paired = (operation: string, dwords: number, stride: number): Semantics => (m, i) => {
  const memory = shared(m, m.vector(i.addr), 0), results: Inst[] = [], coincide = i.offset === i.offset1;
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
  add_f: Update.fadd,
  min_f: Update.fmin,
  max_f: Update.fmax,
};

const atomic = (update: UpdateInfo, wide: boolean): Transfer => (m, i, memory) => {
  const first = atomicOperand(m, i.data, wide, update);
  const second = update.op === Op.atomic2 ? atomicOperand(m, i.data1, wide, update) : undefined;
  // Unlike the other compare-and-swaps, `ds_cmpst` has the value to compare with first.
  const swapped = update === Update.compareExchange || update === Update.fcompareExchange;
  const old = swapped ? memory.atomic(update, 0, second!, first) : memory.atomic(update, 0, first, second);
  if (i.dst !== NONE) m.setVector(i.dst, old);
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
  const { b } = m, memory = shared(m, b.and(b.add(m.vector(i.addr), i.offset), 0xfff8), 0);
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

function patterned({ name }: Opcode): Semantics | undefined {
  const pair = /^ds_(read|write|wrxchg)2(st64)?(?:_rtn)?_b(32|64)$/.exec(name);
  if (pair !== null) return paired(pair[1], Number(pair[3]) / 32, pair[2] === undefined ? 1 : 64);
  const [, operation, letter, bits, suffix] = /^ds_([a-z]+)(?:_rtn)?_([biuf])(\d+)(_d16(?:_hi)?)?$/.exec(name) ?? [];
  const dwords = Number(bits) / 32, part = bits === "8" ? Type.i8 : Type.i16;
  if (operation === "read") return addressed(dwords < 1 ? loadPart(part, letter === "i", suffix) : loadWords(dwords));
  if (operation === "write") return addressed(dwords < 1 ? storePart(part, suffix) : storeWords(dwords));
  const update = updates[`${operation}_${letter}`];
  return update && addressed(atomic(update, dwords === 2));
}

/** The semantics of a DS opcode. */
export function ldsSemantics(opcode: Opcode): Semantics | undefined {
  const semantics = named.get(opcode.name) ?? patterned(opcode);
  return semantics && ((m: Machine, i: Instruction) => {
    if (i.flags & Flag.GDS) m.refuse("the global data share is not supported");
    semantics(m, i);
  });
}
