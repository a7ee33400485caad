/**
 * Branches and the reconvergence stack. `SSY`, `PBK`, `PCNT` and their kin push the address at which the threads that
 * are here will meet again. `SYNC`, `BRK`, `CONT` and theirs go to the highest entry of their own kind, and drop it
 * with all that is above it. The stack is followed while the code is searched, so nothing of it is left at run time.
 */
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Instruction, Kind } from "../../../isa/sass/instruction.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import type { Control, Semantics, Transfer } from "../dialect.ts";
import type { Stack } from "../flow/stack.ts";
import { testFlags } from "./flags.ts";

const condition: Transfer["condition"] = (m, i) => testFlags(m, i.e.part.slice("CC.".length));

/** A transfer under a test of the condition codes. */
const tested = (flow: Control["flow"], lift?: Semantics): Control => ({
  flow(i, stack, next) {
    if (i.has("LMT")) throw new Refusal("what `LMT` does to a branch is not known");
    if (i.e.part === "CC.F") return { to: "next" };
    const transfer = flow(i, stack, next);
    return i.e.part === "CC.T" ? transfer : { ...transfer, condition };
  },
  lift,
});

function destination({ b }: Instruction): Transfer["to"] {
  return b.kind === Kind.target ? b.value : "indirect";
}

/** Computes a target that the instruction does not hold. A relative one counts from the next word. */
const aim = (relative: boolean): Semantics => (m, i) => {
  if (i.b.kind === Kind.target) return;
  m.target = m.b.add(m.word(i.a), m.b.add(m.word(i.b), relative ? i.address + 8 : 0));
};

const jump = (relative: boolean): Control => tested((i) => ({ to: destination(i) }), aim(relative));

const call = (relative: boolean): Control => ({
  flow: (i, stack, next) => ({ to: destination(i), stack: stack.call(next), meetAt: next }),
  lift: aim(relative),
});

const push = (kind: string): Control => ({
  flow({ b }, stack) {
    if (b.kind !== Kind.target) throw new Refusal("a point of reconvergence in a constant bank is not supported");
    return { to: "next", stack: kind === "call" ? stack.call(b.value) : stack.push(kind, b.value), meetAt: b.value };
  },
});

function popped(entry: Stack): Transfer {
  return { to: entry.address, stack: entry.below! };
}

const pop = (kind: string, pusher = kind): Control =>
  tested((_, stack) => {
    const entry = stack.find(kind);
    if (entry === null) throw new Refusal(`no \`${pusher}\` says where this goes`);
    return popped(entry);
  });

/** The meanings of this family. */
export const controlMeanings = {
  BRA: jump(true),
  BRX: jump(true),
  JMP: jump(false),
  JMX: jump(false),
  CAL: call(true),
  JCAL: call(false),
  PRET: push("call"),
  RET: pop("call", "CAL"),
  SSY: push("SSY"),
  SYNC: pop("SSY"),
  PBK: push("PBK"),
  BRK: pop("PBK"),
  PCNT: push("PCNT"),
  CONT: pop("PCNT"),
  PLONGJMP: push("PLONGJMP"),
  LONGJMP: pop("PLONGJMP"),
  PEXIT: push("PEXIT"),
  EXIT: tested((_, stack) => {
    const entry = stack.find("PEXIT");
    return entry === null ? { to: "exit" } : popped(entry);
  }),
  BPT: {
    flow(i) {
      if (!i.has("TRAP")) throw new Refusal("a breakpoint needs a debugger");
      return { to: "exit" };
    },
    lift: ({ b }) => void b.create(Op.trap, Type.void, b.fn.true),
  },
} satisfies Record<string, Control>;
