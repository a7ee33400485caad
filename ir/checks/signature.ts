/** Checks an instruction's types and attributes against its row of the op table. Each check gives a fault or null. */
import { updateOf } from "../atomics.ts";
import { Flush, Round } from "../evaluate/float.ts";
import { printType } from "../general/print/types.ts";
import type { Inst } from "../instruction.ts";
import { addressType, alignmentOf, Scope, Space, spaceOf, updateIdOf } from "../memory.ts";
import type { TypeRule } from "../op_info.ts";
import { bitWidth, isFloat, Type, typeNames } from "../types.ts";

/** "1 operand", "2 operands". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function oneOf(types: readonly Type[]): string {
  const names = types.map((type) => typeNames[type]), last = names.pop()!;
  return names.length === 0 ? last : `${names.join(", ")} or ${last}`;
}

function typeFault(inst: Inst, count: number, mask: Type): string | null {
  const { op } = inst, bound: { T?: Type; U?: Type } = {};
  if (count !== op.operands.length) return `${op.name} takes ${counted(op.operands.length, "operand")}, not ${count}`;
  const allowed = (rule: TypeRule): readonly Type[] => {
    if (rule === "address") return [addressType(spaceOf(inst.aux))];
    if (rule === "mask") return mask === Type.void ? [Type.i32, Type.i64] : [mask];
    if (typeof rule === "number") return [rule];
    return bound[rule] === undefined ? op[rule] : [bound[rule]];
  };
  for (let i = 0; i <= count; i++) {
    const rule = i < count ? op.operands[i] : op.result, { type } = i < count ? inst.operand(i) : inst;
    if (!allowed(rule).includes(type)) {
      const what = i < count ? `operand ${i + 1}` : "the result";
      const wave = rule === "mask" && mask !== Type.void ? " in a wave of this size" : "";
      return `${what} of ${op.name} is ${typeNames[type] ?? printType(type)}, but must be ${
        oneOf(allowed(rule))
      }${wave}`;
    }
    if (rule === "T" || rule === "U") bound[rule] = type;
  }
  if (op.relation === null || op.relation(bound.T!, bound.U!)) return null;
  return `${op.name} cannot turn ${typeNames[bound.U!]} into ${typeNames[bound.T!]}`;
}

/** A hash table of the combinations of op and types that have passed. Programs use few, so nearly every check hits. */
const accepted = new Int32Array(4096).fill(-1);

/**
 * Checks the operand count and the types of an op that is not variadic.
 *
 * @param types The operands' types, none of them void, in four bits each; 15, which no op accepts, for those too high.
 * @param mask The type of a ballot; void outside a kernel, where either width will do.
 */
export function signatureFault(inst: Inst, count: number, types: number, mask: Type): string | null {
  const key = inst.op.id << 23 | (mask & 7) << 20 | Math.min(inst.type, 15) << 16 | types;
  const slot = Math.imul(key, 0x9e3779b1) + spaceOf(inst.aux) * 0x100000 >>> 20;
  if (accepted[slot] === key) return null;
  const fault = typeFault(inst, count, mask);
  if (fault === null) accepted[slot] = key;
  return fault;
}

function accessFault(inst: Inst): string | null {
  const { op, aux } = inst, space = spaceOf(aux);
  if ((inst.imm | 0) !== inst.imm) return `the offset ${inst.imm} is not a signed 32-bit integer`;
  if (space > Space.generic) return `${op.name} names no memory space`;
  if (alignmentOf(aux) > 16) return `the alignment ${alignmentOf(aux)} is above 16`;
  if (op.writes && space === Space.constant) return `${op.name} writes to constant memory`;
  if (op.attribute === "access") return updateIdOf(aux) === 0 ? null : `${op.name} names an atomic update`;
  const update = updateOf(aux);
  if (update === undefined) return `${op.name} names no atomic update`;
  if (update.op !== op) return `the update ${update.name} goes with ${update.op.name}, not ${op.name}`;
  if (update.float !== isFloat(inst.type) || (update.packed && inst.type !== Type.i32)) {
    return `the update ${update.name} does not work on ${typeNames[inst.type]}`;
  }
  return alignmentOf(aux) * 8 < bitWidth(inst.type) ? "an atomic must be aligned to its size" : null;
}

function rangeFault({ op, imm, aux }: Inst, highest: number): string | null {
  if (aux === 0 && imm >>> 0 === imm && imm <= highest) return null;
  return `the attributes of ${op.name} are out of range: imm is ${imm} and aux is ${aux}`;
}

/** Checks `imm` and `aux`. A callee is checked with the rest of its call, and an image with its operands. */
export function attributeFault(inst: Inst): string | null {
  switch (inst.op.attribute) {
    case "none":
      return rangeFault(inst, 0);
    case "flush":
      return rangeFault(inst, Flush.both | Round.zero);
    case "access":
    case "atomic":
      return accessFault(inst);
    case "axis":
      return rangeFault(inst, 2);
    case "scope":
      return rangeFault(inst, Scope.device);
    case "extent":
      return inst.imm >>> 1 === inst.imm >> 1 && inst.aux > 0 && (inst.aux & inst.aux - 1) === 0
        ? null
        : `a slot cannot have the size ${inst.imm} and the alignment ${inst.aux}`;
    case "choice":
      return rangeFault(inst, inst.op.choices.reduce((count, words) => count * words.length, 1) - 1);
    case "image":
      return null;
    case "index":
    case "callee":
      return rangeFault(inst, Infinity);
    case "bits":
    case "position":
      return `a ${inst.op.name} may not stand in a block`;
  }
}
