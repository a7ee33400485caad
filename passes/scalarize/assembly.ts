/** The inline assembly that compilers put in kernels by habit: barriers to their optimiser, and PTX's special registers. */
import type { Inst } from "../../ir/instruction.ts";
import { lowerIntrinsic } from "./intrinsics/mod.ts";
import type { Lowering } from "./lowering.ts";
import type { Pieces } from "./pieces.ts";

/** A semicolon starts a comment for AMDGPU, and ends a statement in PTX. */
const comments = { amdgcn: /\/\*[^]*?(\*\/|$)|(;|\/\/).*/g, nvptx: /\/\*[^]*?(\*\/|$)|\/\/.*/g };

const registerRead = /^mov\.[usb]32 \$(?:0|\{0(?::\w)?\}) ?, ?%([a-z_]+(?:\.[xyzw])?) ?;$/;

/** The pieces of the result of a call of `text`, which is `asm "code", "constraints"`. */
export function lowerAssembly(cx: Lowering, text: string, call: Inst): Pieces {
  const [, written, , constraints] = text.split('"'), { family } = cx.target;
  const code = written.replace(/\\([0-9a-f]{2})/gi, (_, hex) => String.fromCharCode(parseInt(hex, 16)))
    .replace(comments[family], " ").replace(/\s+/g, " ").trim();
  const intrinsic = family === "nvptx" ? intrinsicFor(code) : null;
  if (intrinsic !== null) return lowerIntrinsic(cx, intrinsic, call);
  return (code === "" ? tiedOperands(cx, constraints.split(","), call) : null) ??
    cx.refuse("inline assembly is not supported", "use an intrinsic instead");
}

function intrinsicFor(ptx: string): string | null {
  if (/^(bar|barrier)\.sync 0 ?;$/.test(ptx)) return "llvm.nvvm.barrier0";
  const register = registerRead.exec(ptx)?.[1];
  return register === undefined ? null : `llvm.nvvm.read.ptx.sreg.${register.replace("lanemask_", "lanemask.")}`;
}

/** With no code, each result is the operand that is tied to it; null if one has none. */
function tiedOperands(cx: Lowering, constraints: readonly string[], call: Inst): Pieces | null {
  const isResult = (constraint: string): boolean => /^=(?!\*)/.test(constraint);
  const places = new Map(constraints.filter((each) => !isResult(each)).map((each, index) => [each, index + 1]));
  const pieces = constraints.flatMap((constraint, index) => {
    const place = places.get(String(index)) ?? Infinity;
    return isResult(constraint) && place < call.operandCount ? cx.value(call.operand(place)).pieces : [];
  });
  const types = cx.piecesOf(call.type);
  return pieces.length === types.length && pieces.every(({ type }, index) => type === types[index]) ? pieces : null;
}
