/** LLVM's rules for the instructions that compute: arithmetic, compares, casts, vectors, aggregates and addresses. */
import type { Constant } from "../../general/detail.ts";
import { printType } from "../../general/print/types.ts";
import { shapeOf, typeOf } from "../../general/types.ts";
import type { Inst } from "../../instruction.ts";
import { Op } from "../../ops.ts";
import { Type } from "../../types.ts";
import { among, bitsOf, elementOf, exactly, type Kind, kinds, lengthOf, mismatch, result, type Rule } from "./kinds.ts";

/** The vector of a length that `lengthOf` gave; for 0, the element itself. */
function vectorOf(element: Type, length: number): Type {
  return length === 0 ? element : typeOf({ kind: "vector", element, count: Math.abs(length), scalable: length < 0 });
}

/** The operands and the result have one type, in this class. */
export const uniform = (kind: Kind): Rule => (inst, count) =>
  among(inst, 0, kind) ?? exactly(inst, count - 1, inst.operand(0).type) ?? exactly(inst, result, inst.operand(0).type);

/** A compare of this class of types, by one of these predicates. */
export function compare(kind: Kind, predicates: string): Rule {
  const known = new Set(predicates.split(" "));
  return (inst) => {
    const { type } = inst.operand(0), { predicate } = inst.detail!;
    if (!known.has(predicate)) return `${inst.op.name} has no predicate \`${predicate}\``;
    return among(inst, 0, kind) ?? exactly(inst, 1, type) ?? exactly(inst, result, vectorOf(Type.i1, lengthOf(type)));
  };
}

function castFault(inst: Inst): string {
  return `${inst.op.name} cannot turn ${printType(inst.operand(0).type)} into ${printType(inst.type)}`;
}

/** A cast that works on each element, with a further condition on the two types. */
export const cast = (from: Kind, to: Kind, allows?: (from: Type, to: Type) => boolean): Rule => (inst) => {
  const source = inst.operand(0).type, target = inst.type;
  const fits = from.has(source) && to.has(target) && lengthOf(source) === lengthOf(target);
  return fits && (allows === undefined || allows(source, target)) ? null : castFault(inst);
};

/** The width of a whole value, negated if it is scalable. */
function totalBits(type: Type): number {
  return bitsOf(type) * (lengthOf(type) || 1) || (printType(type) === "x86_amx" ? 8192 : 0);
}

/** A cast between pointers of one space, or between other types of one width. */
export const bitcast: Rule = (inst) => {
  const source = inst.operand(0).type, target = inst.type;
  const fits = kinds.pointers.has(source)
    ? elementOf(source) === elementOf(target) && (lengthOf(source) || 1) === (lengthOf(target) || 1)
    : totalBits(source) !== 0 && totalBits(source) === totalBits(target);
  return fits ? null : castFault(inst);
};

/** One condition, or one for each element. */
export const select: Rule = (inst) => {
  const { type } = inst.operand(1), length = lengthOf(inst.operand(0).type) === 0 ? 0 : lengthOf(type);
  return exactly(inst, 0, vectorOf(Type.i1, length)) ?? among(inst, 1, kinds.storable) ?? exactly(inst, 2, type) ??
    exactly(inst, result, type);
};

/** A vector and an index. */
export const extractelement: Rule = (inst) =>
  among(inst, 0, kinds.vector) ?? among(inst, 1, kinds.integer) ??
    exactly(inst, result, elementOf(inst.operand(0).type));

/** A vector, an element and an index. */
export const insertelement: Rule = (inst) => {
  const { type } = inst.operand(0);
  return among(inst, 0, kinds.vector) ?? exactly(inst, 1, elementOf(type)) ?? among(inst, 2, kinds.integer) ??
    exactly(inst, result, type);
};

function picksBelow(mask: Constant, limit: number): boolean {
  if (mask.kind === "aggregate") return mask.elements.every((element) => picksBelow(element, limit));
  if (mask.kind === "splat") return picksBelow(mask.element, limit);
  return mask.kind === "bits"
    ? mask.bits < limit
    : mask.kind === "zero" || mask.kind === "undef" || mask.kind === "poison";
}

/** Two vectors and a constant mask. */
export const shufflevector: Rule = (inst) => {
  const { type } = inst.operand(0), mask = inst.operand(2), length = lengthOf(mask.type);
  const fault = among(inst, 0, kinds.vector) ?? exactly(inst, 1, type);
  if (fault !== null) return fault;
  if (elementOf(mask.type) !== Type.i32 || length * lengthOf(type) <= 0) return mismatch(inst, 2, "a vector of i32");
  const limit = length < 0 ? 1 : 2 * lengthOf(type), constant = mask.detail?.constant;
  if (mask.op !== Op.undef && !(constant && picksBelow(constant, limit))) {
    return `the mask of shufflevector must be a constant whose elements are below ${limit}`;
  }
  return exactly(inst, result, vectorOf(elementOf(type), length));
};

/** Checks that an operand or the result has the type that `detail.indices` leads to. */
function memberFault(inst: Inst, position: number): string | null {
  const { indices } = inst.detail!;
  if (indices === null || indices.length === 0) return `${inst.op.name} has no index`;
  let { type } = inst.operand(0);
  for (const index of indices) {
    const shape = shapeOf(type);
    if (shape.kind === "struct" && shape.fields === null) return null;
    if (shape.kind === "struct" && index < shape.fields!.length) type = shape.fields![index];
    else if (shape.kind === "array" && index < shape.count) type = shape.element;
    else return `${printType(type)} has no member ${index}`;
  }
  return exactly(inst, position, type);
}

/** An aggregate, and the path to one of its members. */
export const extractvalue: Rule = (inst) => among(inst, 0, kinds.aggregate) ?? memberFault(inst, result);

/** An aggregate, a new member, and the path to it. */
export const insertvalue: Rule = (inst) =>
  among(inst, 0, kinds.aggregate) ?? memberFault(inst, 1) ?? exactly(inst, result, inst.operand(0).type);

/** The number that every element of a constant is; else -1. */
function commonElement(constant: Constant): number {
  if (constant.kind === "splat") return commonElement(constant.element);
  if (constant.kind !== "aggregate") {
    return constant.kind === "bits" ? Number(constant.bits) : constant.kind === "zero" ? 0 : -1;
  }
  const first = commonElement(constant.elements[0]);
  return constant.elements.every((element) => commonElement(element) === first) ? first : -1;
}

function fieldIndex(index: Inst): number {
  if (elementOf(index.type) !== Type.i32) return -1;
  return index.isConstant ? index.imm >>> 0 : index.detail?.constant ? commonElement(index.detail.constant) : -1;
}

function pathFault(inst: Inst, count: number): string | null {
  let type = inst.detail!.elementType;
  if (!kinds.storable.has(type)) return `getelementptr cannot step through ${printType(type)}`;
  for (let i = 2; i < count; i++) {
    const shape = shapeOf(type);
    if (shape.kind === "array" || shape.kind === "vector") type = shape.element;
    else if (shape.kind !== "struct") return `getelementptr cannot index into ${printType(type)}`;
    else if (shape.fields === null) return null;
    else {
      const index = fieldIndex(inst.operand(i));
      if (index < 0) return `operand ${i + 1} of getelementptr picks a field, so it must be an i32 constant`;
      if (index >= shape.fields.length) return `${printType(type)} has no member ${index}`;
      type = shape.fields[index];
    }
  }
  return null;
}

/** A base and indices. Any of them may be vectors, of one length, and then so is the result. */
export const getelementptr: Rule = (inst, count) => {
  const base = inst.operand(0).type;
  let length = lengthOf(base);
  for (let i = 1; i < count; i++) {
    const { type } = inst.operand(i);
    if (type <= Type.i64) continue;
    if (!kinds.integers.has(type)) return mismatch(inst, i, kinds.integers.words);
    const own = lengthOf(type);
    if (own !== 0 && own !== (length ||= own)) return mismatch(inst, i, `a scalar or a vector of ${Math.abs(length)}`);
  }
  return among(inst, 0, kinds.pointers) ?? pathFault(inst, count) ??
    exactly(inst, result, vectorOf(elementOf(base), length));
};
