/**
 * Turns the constant expressions that LLVM 22 no longer has into instructions, as LLVM does for old bitcode.
 *
 *     ret i1 icmp eq (ptr @f, ptr null)    ->    %v = icmp eq ptr @f, null
 *                                                ret i1 %v
 */
import { Builder } from "../../../ir/builder.ts";
import type { Fn } from "../../../ir/function.ts";
import { type Constant, Detail } from "../../../ir/general/detail.ts";
import { General } from "../../../ir/general/ops.ts";
import { shapeOf, typeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { isDropped } from "../operations.ts";

function partsOf(constant: Constant): readonly Constant[] {
  if (constant.kind === "splat") return [constant.element];
  return constant.kind === "aggregate" ? constant.elements : constant.kind === "expression" ? constant.operands : [];
}

function holdsDropped(constant: Constant): boolean {
  return (constant.kind === "expression" && isDropped(constant.op)) || partsOf(constant).some(holdsDropped);
}

/** The instruction that computes a constant; null if it may stay a constant. The parser bounds the recursion. */
function expand(b: Builder, constant: Constant): Inst | null {
  const { fn } = b, { type } = constant, parts = partsOf(constant), made = parts.map((part) => expand(b, part));
  if (constant.kind === "expression") {
    if (!isDropped(constant.op) && made.every((part) => part === null)) return null;
    const detail = Object.assign(new Detail(), constant.detail);
    detail.flags = detail.flags.replace(/ ?inrange.*/, "");
    return b.general(constant.op, type, made.map((part, index) => part ?? fn.generalConstant(parts[index])), detail);
  }
  if (made.every((part) => part === null)) return null;
  const elements = parts.map((part, index): Constant => made[index] ? { type: part.type, kind: "poison" } : part);
  let value = fn.generalConstant(
    constant.kind === "splat" ? { type, kind: "poison" } : { type, kind: "aggregate", elements },
  );
  made.forEach((part, index) => {
    if (part === null) return;
    const detail = new Detail(), isVector = shapeOf(type).kind === "vector";
    if (!isVector) detail.indices = [index];
    value = isVector
      ? b.general(General.insertelement, type, [value, part, b.i32(index)], detail)
      : b.general(General.insertvalue, type, [value, part], detail);
  });
  const shape = shapeOf(type);
  if (constant.kind !== "splat" || shape.kind !== "vector") return value;
  const mask = fn.generalConstant({ type: typeOf({ ...shape, element: Type.i32 }), kind: "zero" });
  return b.general(General.shufflevector, type, [value, value, mask], new Detail());
}

/** Expands each such operand just before its use, which for a phi is the end of the predecessor. */
export function expandDropped(fn: Fn): void {
  const b = new Builder(fn);
  fn.forEach((inst) => {
    for (let i = 0; i < inst.operandCount; i++) {
      const constant = inst.operand(i).detail?.constant ?? null;
      if (constant === null || !holdsDropped(constant)) continue;
      if (inst.op === General.debug) inst.setOperand(i, fn.generalConstant({ type: constant.type, kind: "poison" }));
      else {inst.setOperand(
          i,
          expand(b.before(inst.op === Op.phi ? inst.block!.predecessors[i].last! : inst), constant)!,
        );}
    }
  });
  fn.focus = null;
}
