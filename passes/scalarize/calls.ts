/** The calls that inlining leaves: of intrinsics, of inline assembly, and of functions that the module only declares. */
import { General } from "../../ir/general/ops.ts";
import { spellName } from "../../ir/general/print/names.ts";
import { constantOf } from "../../ir/general/references.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { lowerAssembly } from "./assembly.ts";
import { isIntrinsic, lowerIntrinsic } from "./intrinsics/mod.ts";
import type { Lowering } from "./lowering.ts";
import type { Pieces } from "./pieces.ts";
import { compareMemory, lowerTransfer } from "./transfers.ts";

/** What C and C++ call when an assertion fails. */
const failures = new Set(["abort", "__assertfail", "__assert_fail", "__cxa_pure_virtual", "__cxa_deleted_virtual"]);

/** A function of Rust's `core`, in either mangling. Those that do not return are its panics. */
const rustCore = /^_ZN4core|^_R\w*?_4core/;

/** The pieces of a call's result. */
export function lowerCall(cx: Lowering, call: Inst): Pieces {
  const callee = constantOf(call.operand(0));
  if (callee?.kind === "text") return lowerAssembly(cx, callee.text, call);
  if (callee?.kind !== "global" || cx.defines(callee.name)) {
    cx.refuse("this call has not been inlined", "run `lower-calls` and `inline` first");
  }
  const name = String(callee.name);
  if (lowerTransfer(cx, name, call)) return [];
  if (name === "memcmp" || name === "bcmp") return [compareMemory(cx, call)];
  if (isIntrinsic(name)) return lowerIntrinsic(cx, name, call);
  const panics = rustCore.test(name) && call.next!.op === General.unreachable;
  if (call.type !== Type.void || !(panics || failures.has(name))) {
    cx.refuse(
      `@${spellName(callee.name)} is not defined in this module`,
      "link its definition in first, with llvm-link",
    );
  }
  cx.b.create(Op.trap, Type.void, cx.b.fn.true);
  return [];
}
