/** Shuffles, votes and the special registers. */
import { shuffleSource } from "../../../ir/formulas/warp_shuffle.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { specialRegisterName, specialRegisters, SRZ } from "../../../isa/sass/special_registers.ts";
import type { Semantics } from "../dialect.ts";
import { type Machine, warpSize } from "../machine.ts";

/** The lanes that run the instruction with a predicate true. */
export function ballot(m: Machine, predicate: Inst = m.b.fn.true): Inst {
  return m.b.ballot(m.b.and(m.guard, predicate), warpSize);
}

/** Whether there is such a lane. */
export function any(m: Machine, predicate: Inst): Inst {
  return m.b.unary(Op.any, m.b.and(m.guard, predicate));
}

/** The value of a special register. */
function specialRegister(m: Machine, index: number): Inst {
  const { b } = m, name = specialRegisters[index] ?? "", axis = "XYZ".indexOf(name.slice(-1));
  const fromLane = (bits: number): Inst => b.shl(b.i32(bits), m.fact(Op.laneId));
  switch (name.replace(/\.[XYZ]$/, ".")) {
    case "LANEID":
      return m.fact(Op.laneId);
    case "VIRTID":
      return b.or(m.fact(Op.laneId), b.shl(b.lshr(m.fact(Op.threadIndex), 5), 8));
    case "TID":
      return b.or(b.or(m.fact(Op.threadId, 0), b.shl(m.fact(Op.threadId, 1), 16)), b.shl(m.fact(Op.threadId, 2), 26));
    case "TID.":
      return m.fact(Op.threadId, axis);
    case "CTAID.":
      return m.fact(Op.groupId, axis);
    case "NTID":
      return b.mul(b.mul(m.fact(Op.groupSize, 0), m.fact(Op.groupSize, 1)), m.fact(Op.groupSize, 2));
    case "THREAD_KILL":
      return m.environment.stage === "fragment" ? b.select(b.nullary(Op.isHelper), -1, 0) : b.i32(0);
    case "Y_DIRECTION":
      return b.bitcast(b.constant(Type.f32, m.environment.yDirection ?? 1), Type.i32);
    case "EQMASK":
      return fromLane(1);
    case "LTMASK":
      return b.not(fromLane(-1));
    case "LEMASK":
      return b.not(fromLane(-2));
    case "GTMASK":
      return fromLane(-2);
    case "GEMASK":
      return fromLane(-1);
    default:
      return index === SRZ ? b.i32(0) : m.refuse(`\`${specialRegisterName(index)}\` is not supported`);
  }
}

/** Whether a butterfly stays in each quad, and its control leaves no lane out of range. */
function swapsInQuad(distance: Inst, control: Inst): boolean {
  return distance.isConstant && distance.imm >= 1 && distance.imm <= 3 && control.isConstant &&
    ((control.imm | control.imm >> 8) & 31) === 31 && (control.imm & 0x300) === 0;
}

/** The meanings of this family. */
export const laneMeanings = {
  /** A lane whose guard is false still supplies its register. */
  SHFL(m, i) {
    const { b } = m, mode = i.get("mode").toLowerCase();
    const operand = m.word(i.b), control = m.word(i.c);
    if (mode === "bfly" && m.environment.stage === "fragment" && swapsInQuad(operand, control)) {
      m.write(i.d, b.create(Op.quadSwap, Type.i32, m.everywhere(i.a), null, null, null, operand.imm - 1));
      return m.setPredicate(i.p, b.fn.true);
    }
    const [lane, inRange] = shuffleSource(b, mode, m.fact(Op.laneId), operand, control);
    m.write(i.d, b.binary(Op.shuffle, m.everywhere(i.a), lane));
    m.setPredicate(i.p, inRange);
  },
  VOTE(m, i) {
    const { b } = m, mode = i.get("mode"), x = m.test(i.s);
    if (m.isWritten(i.d)) m.write(i.d, ballot(m, x));
    if (!m.isKept(i.p)) return;
    if (mode === "ANY") return m.setPredicate(i.p, any(m, x));
    m.setPredicate(i.p, b.not(mode === "ALL" ? any(m, b.not(x)) : b.and(any(m, x), any(m, b.not(x)))));
  },
  S2R: (m, i) => m.write(i.d, specialRegister(m, i.a.index)),
  CS2R(m, i) {
    const low = specialRegister(m, i.a.index);
    if (!i.has("64")) return m.write(i.d, low);
    m.write(i.d, m.b.pack(low, i.a.index === SRZ ? low : specialRegister(m, i.a.index + 1)));
  },
} satisfies Record<string, Semantics>;
