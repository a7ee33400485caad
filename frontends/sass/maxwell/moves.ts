/** Moves, and logic on predicates and condition codes. */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { type Instruction, PT } from "../../../isa/sass/instruction.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { Cell } from "../registers.ts";
import { combine, combined, setPredicates, setRegister } from "../shared/compare.ts";
import { Flag, flag, flagged, testFlags } from "./flags.ts";

/** The cells that `PR` or `CC` names, from bit 0 up. */
function cellsOf({ e }: Instruction): number[] {
  if (e.part === "CC") return [Flag.zero, Flag.sign, Flag.carry, Flag.overflow];
  return Array.from({ length: PT }, (_, n) => Cell.predicate + n);
}

const bitOf = ({ b }: Machine, word: Inst, position: number): Inst => b.ne(b.and(word, 1 << position), 0);

/** The meanings of this family. */
export const moveMeanings = {
  /** `e` says which lanes of each quad are written. */
  MOV(m, i) {
    const { b } = m, lanes = Number(i.e.part), value = m.word(i.b);
    if (lanes === 15) return m.write(i.d, value);
    const chosen = bitOf(m, b.lshr(b.i32(lanes * 0x11111111), m.fact(Op.laneId)), 0);
    m.write(i.d, b.select(chosen, value, m.word(i.d)));
  },
  /** `a`, with the bits of one byte that the mask `b` picks replaced. */
  P2R(m, i) {
    const { b } = m, position = 8 * Number(i.get("byte")[1]), mask = b.shl(b.and(m.word(i.b), 0xff), position);
    const bits = cellsOf(i).reduce((all, cell, n) => {
      const bit = b.and(mask, 1 << position + n);
      return bit.isZero ? all : b.or(all, b.select(flag(m, cell), bit, 0));
    }, b.and(m.word(i.a), b.not(mask)));
    m.write(i.d, bits);
  },
  R2P(m, i) {
    const { b } = m, position = 8 * Number(i.a.part[1]), mask = m.word(i.b), word = m.word(i.a);
    const cells = cellsOf(i),
      values = cells.map((cell, n) => b.select(bitOf(m, mask, n), bitOf(m, word, position + n), flag(m, cell)));
    cells.forEach((cell, n) => m.set(cell, values[n]));
    if (i.e.part === "CC") m.set(Flag.secondCarry, b.and(flag(m, Flag.secondCarry), b.not(bitOf(m, mask, 2))));
  },
  PSET: flagged((m, i) => setRegister(m, i, combine(m.b, i.get("inner"), m.test(i.t), m.test(i.u)))),
  /** `q` starts from the opposite of the first source, not of the inner result. */
  PSETP(m, i) {
    const { b } = m, first = m.test(i.t), second = m.test(i.u);
    const from = (x: Inst): Inst => combined(m, i, combine(b, i.get("inner"), x, second)), result = from(first);
    if (m.isKept(i.q)) m.setPredicate(i.q, from(b.not(first)));
    m.setPredicate(i.p, result);
  },
  CSET: flagged((m, i) => setRegister(m, i, testFlags(m, i.get("test")))),
  CSETP: (m, i) => setPredicates(m, i, testFlags(m, i.get("test"))),
  LEPC: (m, i) => m.write(i.d, m.b.i32(i.address)),
} satisfies Record<string, Semantics>;
