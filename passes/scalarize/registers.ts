/**
 * The parameters and the result of a shader or a function, in the registers that LLVM's AMDGPU conventions give them.
 * Each scalar takes one register, or two if it has 64 bits, and a vector of 16-bit elements has two in each.
 */
import { registerAddress } from "../../ir/accesses.ts";
import { uses } from "../../ir/analyses/uses.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { RegisterInterface } from "../../ir/kernel.ts";
import { access, Space } from "../../ir/memory.ts";
import { isFloat, Type } from "../../ir/types.ts";
import { regroup, retype, widthsOf } from "./bits.ts";
import type { Lowering } from "./lowering.ts";
import { elementOf } from "./pieces.ts";

/** Past these, LLVM uses the stack or gives up. A function's v31 has the thread's ids. */
const limits = { function: { scalar: 14, vector: 31 }, shader: { scalar: 44, vector: 136 } } as const;

/** The bits of SPI_PS_INPUT_ADDR for the perspective weights, for all the weights, and for the position's w; and the front face's number. */
const PixelInput = { perspective: 0xf, weights: 0x7f, positionW: 1 << 11, frontFace: 12, count: 16 } as const;

/** The numbers and vectors of 16-bit numbers that a type is made of, each of which starts in a register of its own. */
function leavesOf(cx: Lowering, type: Type): Type[] {
  if (cx.piecesOf(type).length === 0) return [];
  const shape = shapeOf(type);
  if (shape.kind === "struct") return shape.fields!.flatMap((field) => leavesOf(cx, field));
  const isPacked = shape.kind === "vector" && cx.flattener.bitsOf(shape.element) === 16;
  if (shape.kind !== "array" && (shape.kind !== "vector" || isPacked)) return [type];
  const each = leavesOf(cx, shape.element);
  return Array.from({ length: shape.count }, () => each).flat();
}

/** A width of 32 for each register of a leaf. */
function wordsOf(cx: Lowering, leaf: Type): number[] {
  return new Array(Math.ceil(widthsOf(cx, leaf).reduce((sum, bits) => sum + bits) / 32)).fill(32);
}

const isInScalars = (param: Inst): boolean => /\binreg\b/.test(param.detail?.attributes?.text ?? "");

/** Which of the hardware's inputs a pixel shader has registers for. It always has one pair of weights. */
function pixelInputsOf({ source }: Lowering): { readonly asked: number; readonly addsWeights: boolean } {
  const { start } = uses(source);
  let asked = Number(source.detail!.attributes.get("InitialPSInputAddr") ?? 0) & 0xffff;
  source.params.filter((param) => !isInScalars(param)).slice(0, PixelInput.count).forEach(({ id }, index) => {
    if (start[id + 1] > start[id]) asked |= 1 << index;
  });
  return {
    asked,
    addsWeights: !(asked & (asked & PixelInput.positionW ? PixelInput.perspective : PixelInput.weights)),
  };
}

function checkCount(cx: Lowering, what: string, file: "scalar" | "vector", count: number): void {
  const { convention } = cx.kernel.registers!, limit = limits[convention][file];
  if (count > limit) {
    cx.refuse(`the ${what} of a ${convention} may take ${limit} ${file} registers, and these take more`);
  }
}

/** Defines each parameter, and gives the record with all that the function's signature and attributes say. */
export function lowerRegisterArguments(cx: Lowering, registers: RegisterInterface): RegisterInterface {
  const { b, source } = cx, always = b.fn.true;
  const pixel = source.detail!.convention === "amdgpu_ps" ? pixelInputsOf(cx) : undefined;
  if (source.detail!.variadic) cx.refuse("a function with variadic arguments takes them on the stack");
  let vectors = pixel?.addsWeights ? 2 : 0, vectorParams = 0;
  function next(inScalars: boolean): Inst {
    if (!inScalars) return b.load(Type.i32, always, b.i32(registerAddress(vectors++)), 0, access(Space.private, 4));
    cx.argumentBytes += 4;
    return b.load(Type.i32, always, cx.base("arguments"), cx.argumentBytes - 4, access(Space.constant, 4));
  }
  for (const param of source.params) {
    const { byval, byref } = param.detail?.attributes ?? {}, inScalars = isInScalars(param);
    if (byval || byref) cx.refuse("an argument in memory needs a stack, which only a kernel has here");
    const index = inScalars ? PixelInput.count : vectorParams++;
    if (pixel !== undefined && index < PixelInput.count && !(pixel.asked >> index & 1)) continue;
    cx.define(
      param,
      leavesOf(cx, param.type).flatMap((leaf) => {
        const words = wordsOf(cx, leaf);
        return retype(cx, regroup(b, words.map(() => next(inScalars)), words, widthsOf(cx, leaf)), leaf);
      }),
    );
    checkCount(cx, "arguments", "scalar", cx.argumentBytes / 4);
    checkCount(cx, "arguments", "vector", vectors);
  }
  // A shader returns its integers in scalar registers.
  const results = source.result === Type.void ? [] : leavesOf(cx, source.result).flatMap((leaf) => {
    const isScalar = registers.convention === "shader" && !isFloat(elementOf(leaf));
    return wordsOf(cx, leaf).map(() => isScalar ? "scalar" as const : "vector" as const);
  });
  for (const file of ["scalar", "vector"] as const) {
    checkCount(
      cx,
      "results",
      file,
      results.filter((f) => f === file).length,
    );
  }
  const filled = { ...registers, results, flush32: cx.flush(Type.f32), flush64: cx.flush(Type.f64) };
  if (pixel === undefined) return filled;
  if (source.detail!.attributes.has("amdgpu-ps-wqm-outputs")) cx.refuse("results in helper lanes are not supported");
  const facesByBit = source.params.filter((param) => !isInScalars(param))[PixelInput.frontFace]?.type === Type.i32;
  return { ...filled, pixelInputs: pixel.asked | +pixel.addsWeights, ...facesByBit && { facesByBit } };
}

/** Puts the value that is returned in its registers. */
export function lowerRegisterResult(cx: Lowering, result: Inst): void {
  const { b } = cx, { pieces } = cx.value(result), signed = /\bsignext\b/.test(cx.source.detail!.prefix);
  let taken = 0, index = 0;
  for (const leaf of leavesOf(cx, result.type)) {
    const widths = widthsOf(cx, leaf), own = pieces.slice(taken, taken += widths.length);
    const spare = signed && leaf === result.type ? Math.max(32 - widths[0], 0) : 0;
    for (const word of regroup(b, own, widths, wordsOf(cx, leaf))) {
      b.store(
        b.fn.true,
        b.i32(registerAddress(index++)),
        0,
        b.ashr(b.shl(word, spare), spare),
        access(Space.private, 4),
      );
    }
  }
}
