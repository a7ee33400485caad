/** Finds what a general module holds that LLVM 22 has no words for. */
import type { Constant } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { isLlvmOp } from "../../ir/general/print/instruction.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { printType } from "../../ir/general/print/types.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Module } from "../../ir/module.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { ops } from "../../ir/ops.ts";
import type { Type } from "../../ir/types.ts";
import type { Problem } from "../../pipeline/refusal.ts";

/** The constant expressions of LLVM 22. In a function, the front end has turned the others into instructions. */
const kept: ReadonlySet<OpInfo> = new Set(
  ([
    "add",
    "sub",
    "xor",
    "trunc",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
    "getelementptr",
    "extractelement",
    "insertelement",
    "shufflevector",
  ] as const).map((name) => General[name]),
);

/** An op in a constant that LLVM 22 has no expression for, if there is one. */
function droppedOp(constant: Constant): OpInfo | null {
  if (constant.kind === "splat") return droppedOp(constant.element);
  if (constant.kind !== "expression" && constant.kind !== "aggregate") return null;
  if (constant.kind === "expression" && !kept.has(constant.op)) return constant.op;
  for (const part of constant.kind === "expression" ? constant.operands : constant.elements) {
    const op = droppedOp(part);
    if (op !== null) return op;
  }
  return null;
}

const foreignOps = ops.filter((op) => !isLlvmOp(op));

/** Core ops that a pass has put among LLVM's, and initialisers that only an older LLVM can write. */
export function unprintable({ functions, detail }: Module): Problem[] {
  const inCode = functions.flatMap((fn) => fn.find(...foreignOps)).map((inst) => ({
    inst,
    message: `LLVM has no \`${inst.op.name}\` instruction, and the function is still a general one`,
    help: "run `scalarize` first",
  }));
  const inData = detail!.globals.flatMap(({ name, value }) => {
    const op = value === null ? null : droppedOp(value);
    return op === null ? [] : {
      message: `the value of @${spellName(name)} has a constant \`${op.name}\`, which LLVM 22 no longer has`,
      help: "compute the value in a function",
    };
  });
  return [...inCode, ...inData];
}

/** The first place that needs the size of each struct that the module, perhaps a pasted function, does not define. */
export function missingLayouts({ functions }: Module): Problem[] {
  const seen = new Set<Type>(), problems: Problem[] = [];
  for (const fn of functions) {
    for (
      const inst of fn.find(General.alloca, General.getelementptr, General.load, General.orderedLoad, General.store)
    ) {
      const work = [inst.op === General.store ? inst.operand(0).type : inst.detail!.elementType || inst.type];
      for (let type; (type = work.pop()) !== undefined; seen.add(type)) {
        const shape = shapeOf(type);
        if (seen.has(type)) continue;
        if (shape.kind === "array") work.push(shape.element);
        if (shape.kind !== "struct") continue;
        for (const field of shape.fields ?? []) work.push(field);
        if (shape.fields !== null) continue;
        const message = `this needs the layout of ${printType(type)}, which is not defined, so LLVM will reject it`;
        problems.push({ message, inst, help: `add \`${printType(type)} = type { ... }\`` });
      }
    }
  }
  return problems;
}
