/**
 * The scalar instructions that compilers use on lane masks as well as on integers: moves, selects, bitwise logic and
 * changes to EXEC. At the wave's width they work on masks, which leaves open which of the two views is needed.
 */
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { EXEC_LO, M0, NULL } from "../../../isa/amd/operand.ts";
import type { Machine, Semantics } from "../machine.ts";
import { Mask } from "../state/cell.ts";
import { bothWidths, source } from "./alu.ts";

/** `op`, with complements before it and after it. */
interface Logic {
  readonly op: OpInfo;
  readonly notFirst?: true;
  readonly notSecond?: true;
  readonly notResult?: true;
}

const logics: Readonly<Record<string, Logic>> = {
  and: { op: Op.and },
  or: { op: Op.or },
  xor: { op: Op.xor },
  andn1: { op: Op.and, notFirst: true },
  andn2: { op: Op.and, notSecond: true },
  orn1: { op: Op.or, notFirst: true },
  orn2: { op: Op.or, notSecond: true },
  nand: { op: Op.and, notResult: true },
  nor: { op: Op.or, notResult: true },
  xnor: { op: Op.xor, notResult: true },
};

/** `op` on two operands of the destination's width. `not` ignores the second, and `select` goes by SCC. */
function apply(m: Machine, i: Instruction, logic: Logic, first: number, second: number): Inst | Mask {
  const { op, notFirst, notSecond, notResult } = logic, { b } = m;
  const condition = op === Op.select ? m.scc() : null;
  if (i.opcode.dst.dwords * 32 === m.waveSize) {
    const x = m.maskOperand(first), y = m.maskOperand(second);
    if (x.fromLanes || y.fromLanes || !(x.fromInteger || y.fromInteger || condition !== null)) {
      const result = m.combine(
        op,
        notFirst ? m.combine(Op.not, x) : x,
        notSecond ? m.combine(Op.not, y) : y,
        condition,
      );
      return notResult ? m.combine(Op.not, result) : result;
    }
  }
  const x = source(m, first, i.opcode.dst), y = source(m, second, i.opcode.dst);
  if (op === Op.not) return b.not(x);
  if (condition !== null) return b.select(condition, x, y);
  const result = b.binary(op, notFirst ? b.not(x) : x, notSecond ? b.not(y) : y);
  return notResult ? b.not(result) : result;
}

function write(m: Machine, code: number, value: Inst | Mask): void {
  if (value instanceof Mask) m.setMask(code, value);
  else m.setScalar(code, value);
}

function move(m: Machine, i: Instruction, to: number, from: number): void {
  const { type, dwords } = i.opcode.dst;
  const low = m.scalarCell(from, false, type), high = dwords === 2 ? m.scalarCell(from, true, type) : null;
  m.setScalarCell(to, low);
  if (high !== null && to !== NULL) m.setScalarCell(to + 1, high);
}

/** Runs `body` for each value from 0 up to `count` that `index` can have, with the condition that it has that value. */
function forEachIndex(m: Machine, index: Inst, count: number, body: (value: number, hit: Inst) => void): void {
  if (count <= 0) m.refuse("M0 can only index from a numbered scalar register");
  if (!index.isConstant) {
    for (let value = 0; value < count; value++) body(value, m.b.eq(index, value));
  } else if (index.imm >>> 0 < count) body(index.imm, m.b.fn.true);
  else m.refuse("M0 indexes past the last scalar register");
}

/** A move between registers at run-time distances from `src0` and `dst`. Out of range, it reads s0 and writes nothing. */
function moveRelative(from: (m: Machine) => Inst | null, to: (m: Machine) => Inst | null): Semantics {
  return (m, i) => {
    const { b } = m, { dwords } = i.opcode.dst, sourceIndex = from(m), destinationIndex = to(m);
    const { sgprs } = m.generation;
    const words = Array.from({ length: dwords }, (_, word) => {
      if (sourceIndex === null) return word === 0 ? m.scalar(i.src0, i.opcode.src0.type) : m.scalarHigh(i.src0);
      let value = m.scalar(word);
      forEachIndex(m, sourceIndex, sgprs - i.src0 - dwords + 1, (index, hit) => {
        value = b.select(hit, m.scalar(i.src0 + index + word), value);
      });
      return value;
    });
    words.forEach((value, word) => {
      if (destinationIndex === null) return m.setScalar(i.dst === NULL ? NULL : i.dst + word, value);
      forEachIndex(m, destinationIndex, sgprs - i.dst - dwords + 1, (index, hit) => {
        const code = i.dst + index + word;
        m.setScalar(code, b.select(hit, value, m.scalar(code)));
      });
    });
  };
}

const select: Logic = { op: Op.select }, not: Logic = { op: Op.not };

const rows: Record<string, Semantics> = {
  "s_mov_b#": (m, i) => move(m, i, i.dst, i.src0),
  "s_cmov_b#": (m, i) => write(m, i.dst, apply(m, i, select, i.src0, i.dst)),
  "s_cselect_b#": (m, i) => write(m, i.dst, apply(m, i, select, i.src0, i.src1)),
  "s_not_b#"(m, i) {
    const result = apply(m, i, not, i.src0, i.src0);
    write(m, i.dst, result);
    m.setScc(result);
  },
  "s_movrels_b#": moveRelative((m) => m.scalar(M0), () => null),
  "s_movreld_b#": moveRelative(() => null, (m) => m.scalar(M0)),
  s_movrelsd_2_b32: moveRelative((m) => m.b.and(m.scalar(M0), 1023), (m) => m.b.and(m.b.lshr(m.scalar(M0), 16), 1023)),
};

for (const [name, logic] of Object.entries(logics)) {
  rows[`s_${name}_b#`] = (m, i) => {
    const result = apply(m, i, logic, i.src0, i.src1);
    write(m, i.dst, result);
    m.setScc(result);
  };
  rows[`s_${name}_saveexec_b#`] = (m, i) => {
    const result = apply(m, i, logic, i.src0, EXEC_LO);
    move(m, i, i.dst, EXEC_LO);
    write(m, EXEC_LO, result);
    m.setScc(result);
  };
  rows[`s_${name}_wrexec_b#`] = (m, i) => {
    const result = apply(m, i, logic, i.src0, EXEC_LO);
    write(m, i.dst, result);
    write(m, EXEC_LO, result);
    m.setScc(result);
  };
}

/** The semantics, by meaning. */
export const scalarLogic: Readonly<Record<string, Semantics>> = bothWidths(rows);
