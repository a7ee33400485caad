/** LLVM's rules for the instructions that use memory. */
import { printType } from "../../general/print/types.ts";
import { shapeOf } from "../../general/types.ts";
import type { Inst } from "../../instruction.ts";
import { Type } from "../../types.ts";
import { among, bitsOf, exactly, type Kind, kinds, lengthOf, mismatch, result, type Rule } from "./kinds.ts";

const loadOrderings = ["unordered", "monotonic", "acquire", "seq_cst"];
const storeOrderings = ["unordered", "monotonic", "release", "seq_cst"];
const fenceOrderings = ["acquire", "release", "acq_rel", "seq_cst"];
const updateOrderings = ["monotonic", ...fenceOrderings];
const exchangeOrderings = updateOrderings.flatMap((success) =>
  ["monotonic", "acquire", "seq_cst"].map((failure) => `${success} ${failure}`)
);

const exchangeable: Kind = {
  words: "a number or a pointer",
  has: (type) => lengthOf(type) === 0 && kinds.primitive.has(type),
};

/** What each operation of `atomicrmw` works on. */
const updates = new Map<string, Kind>([
  ["xchg", exchangeable],
  ..."add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat".split(" ")
    .map((name): [string, Kind] => [name, kinds.integer]),
  ..."fadd fsub fmax fmin fmaximum fminimum".split(" ").map((name): [string, Kind] => [name, kinds.floats]),
]);

function orderingFault({ detail }: Inst, what: string, allowed: readonly string[]): string | null {
  return allowed.includes(detail!.ordering) ? null : `${what} cannot have the ordering \`${detail!.ordering}\``;
}

function alignmentFault({ detail }: Inst): string | null {
  const { align } = detail!;
  return (align & align - 1) === 0 && (align < 2 ** 31 || align === 2 ** 31 || align === 2 ** 32)
    ? null
    : `the alignment ${align} is not a power of two up to 2^32`;
}

/** Checks the value that an atomic instruction moves. */
function atomicFault(inst: Inst, position: number, kind: Kind): string | null {
  const { type } = position === result ? inst : inst.operand(position), bits = bitsOf(type) * (lengthOf(type) || 1);
  const whole = bits === 0 || (bits >= 8 && (bits & bits - 1) === 0);
  return among(inst, position, kind) ??
    (whole ? null : mismatch(inst, position, "a power of two of bytes to be atomic"));
}

function accessFault(inst: Inst, address: number, value: number, orderings: readonly string[]): string | null {
  const fault = among(inst, address, kinds.pointer) ?? among(inst, value, kinds.storable) ?? alignmentFault(inst);
  if (fault !== null || inst.detail!.ordering === "") return fault;
  if (inst.detail!.align === 0) return "an atomic access must state its alignment";
  return orderingFault(inst, value === result ? "a load" : "a store", orderings) ??
    atomicFault(inst, value, kinds.primitive);
}

/** An optional count. */
export const alloca: Rule = (inst, count) => {
  const { elementType } = inst.detail!;
  if (!kinds.storable.has(elementType)) return `alloca cannot hold ${printType(elementType)}`;
  return (count === 0 ? null : among(inst, 0, kinds.integer)) ?? among(inst, result, kinds.pointer) ??
    alignmentFault(inst);
};

/** An address. */
export const orderedLoad: Rule = (inst) => accessFault(inst, 0, result, loadOrderings);

/** The same, for the op that passes may move and drop. */
export const load: Rule = (inst, count) =>
  inst.detail!.volatile || inst.detail!.ordering !== ""
    ? "a volatile or atomic load must be an orderedLoad"
    : orderedLoad(inst, count);

/** A value and an address. */
export const store: Rule = (inst) => accessFault(inst, 1, 0, storeOrderings) ?? exactly(inst, result, Type.void);

/** An address and a value. */
export const atomicrmw: Rule = (inst) => {
  const { predicate } = inst.detail!, kind = updates.get(predicate);
  if (kind === undefined) return `atomicrmw has no operation \`${predicate}\``;
  return among(inst, 0, kinds.pointer) ?? atomicFault(inst, 1, kind) ?? exactly(inst, result, inst.operand(1).type) ??
    orderingFault(inst, "atomicrmw", updateOrderings) ?? alignmentFault(inst);
};

/** An address and two values. The result is the old value and whether it matched. */
export const cmpxchg: Rule = (inst) => {
  const { type } = inst.operand(1), shape = shapeOf(inst.type);
  const isPair = shape.kind === "struct" && shape.fields?.length === 2 && shape.fields[0] === type &&
    shape.fields[1] === Type.i1;
  return among(inst, 0, kinds.pointer) ?? atomicFault(inst, 1, kinds.integerOrPointer) ?? exactly(inst, 2, type) ??
    (isPair ? null : mismatch(inst, result, `{ ${printType(type)}, i1 }`)) ??
    orderingFault(inst, "cmpxchg", exchangeOrderings) ?? alignmentFault(inst);
};

/** Just an ordering. */
export const fence: Rule = (inst) => orderingFault(inst, "a fence", fenceOrderings) ?? exactly(inst, result, Type.void);

/** The address of an argument list. */
export const vaArg: Rule = (inst) => among(inst, 0, kinds.pointer) ?? among(inst, result, kinds.storable);
