/** Checks a general instruction against LLVM's rules: one row for each op. */
import { byGeneralOp, type GeneralName } from "../../general/ops.ts";
import type { Inst } from "../../instruction.ts";
import type { Type } from "../../types.ts";
import { counted } from "../signature.ts";
import * as control from "./control.ts";
import { bitsOf, elementOf, kinds, type Rule } from "./kinds.ts";
import * as memory from "./memory.ts";
import * as values from "./values.ts";

/** The fewest operands that an op may have, the most, and its rule. */
type Row = readonly [least: number, most: number, rule: Rule];

const { integers, floats, pointers } = kinds, { cast } = values, any = Infinity;
const onIntegers: Row = [2, 2, values.uniform(integers)], onFloats: Row = [2, 2, values.uniform(floats)];
const narrows = (from: Type, to: Type): boolean => bitsOf(to) < bitsOf(from);
const widens = (from: Type, to: Type): boolean => bitsOf(to) > bitsOf(from);

const rows = byGeneralOp<Row>(
  {
    add: onIntegers,
    sub: onIntegers,
    mul: onIntegers,
    udiv: onIntegers,
    sdiv: onIntegers,
    urem: onIntegers,
    srem: onIntegers,
    shl: onIntegers,
    lshr: onIntegers,
    ashr: onIntegers,
    and: onIntegers,
    or: onIntegers,
    xor: onIntegers,
    fneg: [1, 1, values.uniform(floats)],
    fadd: onFloats,
    fsub: onFloats,
    fmul: onFloats,
    fdiv: onFloats,
    frem: onFloats,
    icmp: [2, 2, values.compare(kinds.comparable, "eq ne ugt uge ult ule sgt sge slt sle")],
    fcmp: [2, 2, values.compare(floats, "false oeq ogt oge olt ole one ord ueq ugt uge ult ule une uno true")],
    trunc: [1, 1, cast(integers, integers, narrows)],
    zext: [1, 1, cast(integers, integers, widens)],
    sext: [1, 1, cast(integers, integers, widens)],
    fptrunc: [1, 1, cast(floats, floats, narrows)],
    fpext: [1, 1, cast(floats, floats, widens)],
    fptoui: [1, 1, cast(floats, integers)],
    fptosi: [1, 1, cast(floats, integers)],
    uitofp: [1, 1, cast(integers, floats)],
    sitofp: [1, 1, cast(integers, floats)],
    ptrtoint: [1, 1, cast(pointers, integers)],
    ptrtoaddr: [1, 1, cast(pointers, integers)],
    inttoptr: [1, 1, cast(integers, pointers)],
    bitcast: [1, 1, values.bitcast],
    addrspacecast: [1, 1, cast(pointers, pointers, (from, to) => elementOf(from) !== elementOf(to))],
    select: [3, 3, values.select],
    getelementptr: [1, any, values.getelementptr],
    extractelement: [2, 2, values.extractelement],
    insertelement: [3, 3, values.insertelement],
    shufflevector: [3, 3, values.shufflevector],
    extractvalue: [1, 1, values.extractvalue],
    insertvalue: [2, 2, values.insertvalue],
    freeze: [1, 1, values.uniform(kinds.storable)],

    alloca: [0, 1, memory.alloca],
    load: [1, 1, memory.load],
    orderedLoad: [1, 1, memory.orderedLoad],
    store: [2, 2, memory.store],
    atomicrmw: [2, 2, memory.atomicrmw],
    cmpxchg: [3, 3, memory.cmpxchg],
    fence: [0, 0, memory.fence],
    va_arg: [1, 1, memory.vaArg],
    call: [1, any, control.call],
    landingpad: [0, any, control.landingpad],
    catchpad: [1, any, control.catchpad],
    cleanuppad: [1, any, control.cleanuppad],
    debug: [
      0,
      any,
      ({ detail }, count) => detail!.pieces?.length === count + 1 ? null : "its text does not fit its operands",
    ],

    switch: [1, any, control.switch_],
    indirectbr: [1, 1, control.indirectbr],
    invoke: [1, any, control.invoke],
    callbr: [1, any, control.callbr],
    resume: [1, 1, control.resume],
    catchswitch: [1, 1, control.catchswitch],
    catchret: [1, 1, control.catchret],
    cleanupret: [1, 1, control.cleanupret],
    unreachable: [0, 0, control.exit],

    constant: [0, any, () => "a constant may not stand in a block"],
  } satisfies Record<GeneralName, Row>,
);

/** What is wrong with a general instruction whose `count` operands are all values. */
export function generalFault(inst: Inst, count: number): string | null {
  const { op } = inst, row = rows[op.id]!;
  if (inst.detail === null) return `${op.name} has no detail`;
  if (count < row[0] || count > row[1]) return `${op.name} cannot take ${counted(count, "operand")}`;
  return row[2](inst, count);
}
