/**
 * Control flow from Volta on. A convergence barrier never sends a thread anywhere: `BSSY` names the point at which the
 * threads meet, and the branches do the rest. So a barrier's own mask is not kept.
 */
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { absent, type Instruction } from "../../../isa/sass/instruction.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import type { Meanings, Semantics, Transfer } from "../dialect.ts";
import type { Machine } from "../machine.ts";

const bothPredicates = (m: Machine, i: Instruction): Inst => m.b.and(m.test(i.s), m.test(i.t));

function when(i: Instruction, transfer: Transfer): Transfer {
  return i.s.isTrue && i.t.isTrue ? transfer : { ...transfer, condition: bothPredicates };
}

/** The code is taken to lie at address 0, so the high word of an address adds nothing. */
const computeTarget: Semantics = (m, i) => void (m.target = m.b.add(m.word(i.a), i.b.value));

/** The meanings of this family. */
export const controlMeanings: Meanings = {
  BRA: { flow: (i) => when(i, { to: i.b.value }) },
  BRX: { flow: (i) => when(i, { to: "indirect" }), lift: computeTarget },
  /** It only jumps: the caller has put the return address in a register. */
  CALL: {
    flow: (i, stack, next) => when(i, { to: i.a === absent ? i.b.value : "indirect", stack: stack.call(next) }),
    lift: computeTarget,
  },
  RET: {
    flow(i, { below, address }) {
      if (below === null) throw new Refusal("there is no call to return from");
      return when(i, { to: "indirect", expected: address, stack: below });
    },
    lift: computeTarget,
  },
  EXIT: { flow: (i) => when(i, { to: "exit" }) },
  BSSY: { flow: (i) => ({ to: "next", meetAt: i.b.value }) },
  /** Code reads a barrier only to put it back later. */
  BMOV: (m, i) => m.write(i.d, m.b.fn.undef(Type.i32)),
  WARPSYNC: {
    flow: (i) => when(i, { to: "next", meetAt: i.address }),
    lift: (m) => void m.b.nullary(Op.waveSync),
  },
};
