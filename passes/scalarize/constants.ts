/** Constants as pieces. An address, or an expression on one, is computed at the builder's position. */
import type { Constant } from "../../ir/general/detail.ts";
import { shapeOf } from "../../ir/general/types.ts";
import { Type } from "../../ir/types.ts";
import { retype } from "./bits.ts";
import type { Lowering } from "./lowering.ts";
import { operations } from "./operations.ts";
import type { Pieces } from "./pieces.ts";

/** How deep constants may nest, through aliases too. */
const maxDepth = 512;

/** The pieces of a constant. */
export function lowerConstant(cx: Lowering, constant: Constant, depth = 0): Pieces {
  const { fn } = cx.b, { type } = constant, types = cx.piecesOf(type);
  if (depth > maxDepth) cx.refuse(`constants and aliases may nest ${maxDepth} deep at most`);
  const lower = (part: Constant): Pieces => lowerConstant(cx, part, depth + 1);
  switch (constant.kind) {
    case "bits":
      return retype(cx, cx.ints.constant(cx.flattener.bitsOf(type), constant.bits).pieces, type);
    case "zero":
      return types.map((piece) => fn.constant(piece, 0));
    case "undef":
    case "poison":
      return types.map((piece) => cx.undefined(piece));
    case "global": {
      const aliasee = cx.globals.aliasee(constant.name);
      return aliasee === null ? [cx.globals.address(cx, constant.name, types[0])] : lower(aliasee);
    }
    case "bytes":
      return Array.from(constant.bytes, (byte) => fn.constant(Type.i8, byte));
    case "aggregate":
      return constant.elements.flatMap(lower);
    case "splat": {
      const element = lower(constant.element);
      return types.map((_, i) => element[i % element.length]);
    }
    case "expression": {
      const operands = constant.operands.map((operand) => ({ type: operand.type, pieces: lower(operand) }));
      return operations[constant.op.id]!(cx, type, operands, constant.detail);
    }
    case "text":
      return shapeOf(type).kind === "other" ? [] : cx.refuse(`the constant \`${constant.text}\` has no value on a GPU`);
  }
}
