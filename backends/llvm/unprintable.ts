/** Finds what a general module holds that LLVM 22 has no words for. */
import { droppedOp } from "../../ir/general/print/expansion.ts";
import { isLlvmOp } from "../../ir/general/print/instruction.ts";
import { spellName } from "../../ir/general/print/names.ts";
import type { Module } from "../../ir/module.ts";
import { ops } from "../../ir/ops.ts";
import type { Problem } from "../../pipeline/refusal.ts";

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
