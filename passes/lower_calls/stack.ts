/** Stack slots and copies in a general function. */
import type { Fn } from "../../ir/function.ts";
import { GeneralBuilder, pointerType } from "../../ir/general/builder.ts";
import { type Attributes, Detail } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import type { Target } from "../../ir/general/target.ts";
import { shapeOf, typeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Type } from "../../ir/types.ts";

/** A pointer to a new slot in the entry block, in the address space of the target's stack. */
export function allocate(b: GeneralBuilder, target: Target, bytes: number, align: number): Inst {
  const { entry } = b.fn, first = new GeneralBuilder(b.fn), type = pointerType(target.family === "amdgcn" ? 5 : 0);
  (entry.first === null ? first.atEnd(entry) : first.before(entry.first)).origin = b.origin;
  const elementType = typeOf({ kind: "array", element: Type.i8, count: bytes });
  return first.make(General.alloca, type, [], { elementType, align });
}

/**
 * Numbers each `alloca` that may be large. With no recursion left, only one call of a function is under way at a time,
 * so its inlined copies can share their slots.
 */
export function numberSlots(functions: readonly Fn[]): void {
  let slot = 0;
  for (const alloca of functions.flatMap((fn) => fn.find(General.alloca))) {
    const { kind } = shapeOf(alloca.detail!.elementType);
    if (alloca.operandCount === 0 && kind !== "array" && kind !== "struct") continue;
    alloca.detail = Object.assign(new Detail(), alloca.detail, { slot: ++slot });
  }
}

/** Calls `llvm.memcpy` on two pointers that have this alignment. */
export function copy(b: GeneralBuilder, to: Inst, from: Inst, bytes: number, align: number): void {
  const operands = [to, from, b.constant(Type.i64, bytes), b.fn.false];
  const spaces = [to, from].map(({ type }) => shapeOf(type)).map((shape) => shape.kind === "pointer" ? shape.space : 0);
  const name = `llvm.memcpy.p${spaces[0]}.p${spaces[1]}.i64`;
  const aligned = (align: number): Attributes => {
    return { text: align === 0 ? "" : `align ${align}`, byval: Type.void, byref: Type.void, align };
  };
  const type = typeOf({ kind: "function", result: Type.void, params: operands.map((x) => x.type), variadic: false });
  const call = {
    type,
    tail: "",
    prefix: "",
    arguments: [align, align, 0, 0].map(aligned),
    attributes: "",
    bundles: [],
  };
  b.make(General.call, Type.void, [b.fn.generalConstant({ type: pointerType(0), kind: "global", name }), ...operands], {
    call,
  });
}
