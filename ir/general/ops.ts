/**
 * The rows of the op table for LLVM's instructions, which only a general function has. Each is variadic, with its
 * operands in LLVM's order and the rest in the instruction's `detail`. LLVM's `phi`, `br` and `ret` are the core ops
 * `phi`, `jump`, `branch` and `return`.
 */
import { OpInfo, type OpRow } from "../op_info.ts";
import { ops } from "../ops.ts";
import { Type } from "../types.ts";

type Traits = NonNullable<OpRow["traits"]>;

const row = (summary: string, traits: Traits, successors?: number): OpRow => ({
  summary,
  result: Type.void,
  uniform: "never",
  successors,
  traits: ["variadic", "general", ...traits],
});
const computes = row("Computes a value from its operands alone, as in LLVM.", ["recomputable"]);
const acts = (summary: string): OpRow => row(summary, ["reads", "writes"]);
const calls: Traits = ["reads", "writes", "convergent", "changesLanes"];
const leaves = (summary: string, traits: Traits = ["effect"]): OpRow => row(summary, traits, Infinity);

const rows = {
  add: computes,
  sub: computes,
  mul: computes,
  udiv: computes,
  sdiv: computes,
  urem: computes,
  srem: computes,
  shl: computes,
  lshr: computes,
  ashr: computes,
  and: computes,
  or: computes,
  xor: computes,
  fneg: computes,
  fadd: computes,
  fsub: computes,
  fmul: computes,
  fdiv: computes,
  frem: computes,
  icmp: computes,
  fcmp: computes,
  trunc: computes,
  zext: computes,
  sext: computes,
  fptrunc: computes,
  fpext: computes,
  fptoui: computes,
  fptosi: computes,
  uitofp: computes,
  sitofp: computes,
  ptrtoint: computes,
  ptrtoaddr: computes,
  inttoptr: computes,
  bitcast: computes,
  addrspacecast: computes,
  select: computes,
  getelementptr: computes,
  extractelement: computes,
  insertelement: computes,
  shufflevector: computes,
  extractvalue: computes,
  insertvalue: computes,
  freeze: row("Picks one value for an undefined one. Two of them may pick differently.", []),

  alloca: row("A stack slot of `elementType`, times the operand if there is one.", []),
  load: row("A load that is neither volatile nor atomic.", ["reads"]),
  orderedLoad: acts("A `load` that is volatile or atomic."),
  store: acts("Stores the first operand at the second."),
  atomicrmw: acts("Updates memory at the first operand, by `predicate`."),
  cmpxchg: acts("The operands are the address, the expected value and the new one."),
  fence: acts("Orders accesses."),
  va_arg: acts("Takes the next variadic argument."),
  call: row("The operands are the callee, the arguments, and those of any bundles.", calls),
  landingpad: acts("The operands are its clauses."),
  catchpad: acts("The operands are its parent and its arguments."),
  cleanuppad: acts("The operands are its parent and its arguments."),
  debug: row("A debug record. Its operands need not dominate it, and do not keep their definitions alive.", []),

  switch: leaves("The operands are the value and each case's constant. `targets` has the default, then the cases.", []),
  indirectbr: leaves("Goes to the block whose address the operand is.", []),
  invoke: leaves("A call whose result exists only on the edge to the first of its `targets`.", calls),
  callbr: leaves("A call of inline assembly that goes on to one of its `targets`.", calls),
  resume: leaves("Goes on unwinding."),
  catchswitch: leaves("Chooses a handler."),
  catchret: leaves("Leaves a handler."),
  cleanupret: leaves("Leaves a cleanup."),
  unreachable: leaves("Control never gets here.", []),

  constant: {
    ...row("Any constant but a scalar number or `undef`; `detail.constant` says which.", []),
    uniform: "always",
    traits: ["floating", "general"],
  },
} satisfies Record<string, OpRow>;

/** The name of a general op. Apart from `orderedLoad`, `debug` and `constant`, it is LLVM's opcode. */
export type GeneralName = keyof typeof rows;

/** Every general op. Their ids follow those of `ops`. */
export const generalOps: readonly OpInfo[] = Object.entries(rows).map(([name, row], index) =>
  new OpInfo(ops.length + index, name, row)
);

/** Every general op, by name. */
export const General: { readonly [Name in GeneralName]: OpInfo } = Object.freeze(
  Object.fromEntries(generalOps.map((op) => [op.name, op])) as Record<GeneralName, OpInfo>,
);

/** Turns a record by general op name into an array indexed by `id`. */
export function byGeneralOp<T>(entries: { readonly [Name in GeneralName]?: T }): readonly (T | undefined)[] {
  return [...ops.map(() => undefined), ...generalOps.map((op) => entries[op.name as GeneralName])];
}
