/** LLVM's rules for calls, terminators and exception handling. */
import type { Block } from "../../block.ts";
import { General } from "../../general/ops.ts";
import { blockName } from "../../general/print/names.ts";
import { printType } from "../../general/print/types.ts";
import { shapeOf } from "../../general/types.ts";
import type { Inst } from "../../instruction.ts";
import type { OpInfo } from "../../op_info.ts";
import { Op } from "../../ops.ts";
import { counted } from "../signature.ts";
import { among, exactly, kinds, mismatch, result, type Rule } from "./kinds.ts";

/** A callee, the arguments that its type asks for, and the operands of any bundles. */
export const call: Rule = (inst, count) => {
  const { call } = inst.detail!, signature = call === null ? null : shapeOf(call.type);
  if (call === null || signature?.kind !== "function") return `the ${inst.op.name} has no function type`;
  const { params, variadic } = signature, given = call.arguments.length;
  let listed = 1 + given;
  for (const bundle of call.bundles) listed += bundle.count;
  if (listed !== count) return `the ${inst.op.name} describes ${counted(listed, "operand")}, but has ${count}`;
  if (variadic ? given < params.length : given !== params.length) {
    return `${printType(call.type)} takes ${variadic ? "at least " : ""}${
      counted(params.length, "argument")
    }, not ${given}`;
  }
  for (let i = 0; i < params.length; i++) {
    const { type } = inst.operand(i + 1);
    if (type !== params[i]) return `argument ${i + 1} is ${printType(type)}, but must be ${printType(params[i])}`;
  }
  return among(inst, 0, kinds.pointer) ?? exactly(inst, result, signature.result);
};

/** Checks that a terminator names from `least` to `most` labels, and that they are just its block's successors. */
function targetsFault({ op, detail, block }: Inst, least: number, most = least): string | null {
  const targets = detail!.targets ?? [], { length } = block!.successors;
  if (targets.length < least || targets.length > most) {
    return `the ${op.name} cannot name ${counted(targets.length, "label")}`;
  }
  const agree = new Set(targets).size === length && targets.every((target) => target >= 0 && target < length);
  return agree ? null : `the labels of the ${op.name} are not its block's ${counted(length, "successor")}`;
}

/** A value and distinct constants of its type. */
export const switch_: Rule = (inst, count) => {
  const { type } = inst.operand(0), seen = new Set<number | bigint>();
  if (!kinds.integer.has(type)) return mismatch(inst, 0, kinds.integer.words);
  for (let i = 1; i < count; i++) {
    const value = inst.operand(i), wide = value.detail?.constant;
    if (value.type !== type) return mismatch(inst, i, printType(type));
    const key = value.isConstant ? value.id : wide?.kind === "bits" ? wide.bits : wide?.kind === "zero" ? 0n : null;
    if (key === null) return `case ${i} of the switch is not an integer constant`;
    if (seen.has(key)) return `case ${i} of the switch repeats an earlier one`;
    seen.add(key);
  }
  return targetsFault(inst, count);
};

/** An address, and any labels. */
export const indirectbr: Rule = (inst) => among(inst, 0, kinds.pointer) ?? targetsFault(inst, 0, Infinity);

/** A terminator that leaves the function or never runs. */
export const exit: Rule = (inst) => targetsFault(inst, 0);

/** A call that names at least its default label. */
export const callbr: Rule = (inst, count) => call(inst, count) ?? targetsFault(inst, 1, Infinity);

/** A block's first instruction that is neither a phi nor a debug record, as far as the links agree. */
function leader(block: Block): Inst | null {
  let inst = block.first;
  while (
    (inst?.op === Op.phi || inst?.op === General.debug) && inst.next?.previous === inst && inst.next !== block.first
  ) {
    inst = inst.next;
  }
  return inst;
}

const funcletPads = [General.catchswitch, General.cleanuppad], unwindPads = [General.landingpad, ...funcletPads];

function target({ block, detail }: Inst, index: number): Block | undefined {
  return block?.successors[detail?.targets?.at(index) ?? -1];
}

/** Checks that one of a terminator's labels leads to one of these pads. */
function landingFault(inst: Inst, index: number, pads: readonly OpInfo[]): string | null {
  const block = target(inst, index)!, first = leader(block);
  if (first !== null && pads.includes(first.op)) return null;
  return `the ${inst.op.name} leads to ${blockName(block)}, which must start with ${
    pads.map(({ name }) => name).join(" or ")
  }`;
}

/** A call with a normal label and one to unwind to. */
export const invoke: Rule = (inst, count) =>
  call(inst, count) ?? targetsFault(inst, 2) ?? landingFault(inst, 1, unwindPads);

/** Whether the only edge from a terminator to a block is one that an exception takes. */
function unwindsTo(terminator: Inst | null, block: Block): boolean {
  if (terminator?.op === General.invoke) return target(terminator, 0) !== block;
  return terminator?.op === General.catchswitch || terminator?.op === General.cleanupret;
}

function personalityFault({ op, block }: Inst): string | null {
  return block!.fn.detail?.suffix.includes("personality ")
    ? null
    : `a function with a ${op.name} must have a personality`;
}

function padFault(pad: Inst): string | null {
  const block = pad.block!, { name } = pad.op;
  if (leader(block) !== pad) return `a ${name} must come first in its block, after any phis`;
  if (block.id === 0) return `a ${name} cannot be in the entry block`;
  const stray = block.predecessors.find((source) => !unwindsTo(source.last, block));
  if (stray !== undefined) return `only unwinding may reach a ${name}, but ${blockName(stray)} leads straight to it`;
  return personalityFault(pad);
}

/** Constant clauses: a pointer to catch, or an array to filter by. */
export const landingpad: Rule = (inst, count) => {
  if (count === 0 && inst.detail!.flags !== "cleanup") return "a landingpad must have a clause or be a cleanup";
  for (let i = 0; i < count; i++) {
    const { op, type } = inst.operand(i);
    if (!op.floating || op === Op.param) return `clause ${i + 1} of the landingpad is not a constant`;
    if (!kinds.pointer.has(type) && shapeOf(type).kind !== "array") return mismatch(inst, i, "a pointer or an array");
  }
  return (kinds.token.has(inst.type) ? null : among(inst, result, kinds.storable)) ?? padFault(inst);
};

/** The exception to go on with. */
export const resume: Rule = (inst) => targetsFault(inst, 0) ?? personalityFault(inst);

function parentFault(inst: Inst, ...parents: OpInfo[]): string | null {
  if (parents.includes(inst.operand(0).op)) return among(inst, 0, kinds.token);
  const names = parents.map((op) => op === General.constant ? "none" : `a ${op.name}`);
  return `operand 1 of ${inst.op.name} must be ${names.join(" or ")}`;
}

/** Its `catchswitch`, and any arguments. */
export const catchpad: Rule = (inst) => parentFault(inst, General.catchswitch) ?? padFault(inst);

/** The pad that it is within, and any arguments. */
export const cleanuppad: Rule = (inst) =>
  parentFault(inst, General.catchpad, General.cleanuppad, General.constant) ?? padFault(inst);

/** The pad that it is within. Its labels are its handlers, then where to unwind to unless that is the caller. */
export const catchswitch: Rule = (inst, count) => {
  const unwinds = inst.detail!.predicate === "caller" ? 0 : 1;
  let fault = cleanuppad(inst, count) ?? targetsFault(inst, 1 + unwinds, Infinity);
  for (let i = 0; fault === null && i < inst.detail!.targets!.length - unwinds; i++) {
    fault = landingFault(inst, i, [General.catchpad]);
  }
  return fault ?? (unwinds === 0 ? null : landingFault(inst, -1, funcletPads));
};

/** The pad that it leaves, and one label. */
export const catchret: Rule = (inst) => parentFault(inst, General.catchpad) ?? targetsFault(inst, 1);

/** The pad that it leaves, and a label unless it unwinds to the caller. */
export const cleanupret: Rule = (inst) =>
  parentFault(inst, General.cleanuppad) ?? targetsFault(inst, 0, 1) ??
    (inst.block!.successors.length === 0 ? null : landingFault(inst, 0, funcletPads));
