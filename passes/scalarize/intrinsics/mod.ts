/**
 * Expands a call of an intrinsic as core ops, by a table for each family.
 *
 * ```
 * %r = call <2 x i32> @llvm.umin.v2i32(%x, %y)   →   %r0 = umin %x0, %y0    %r1 = umin %x1, %y1
 * ```
 */
import type { Inst } from "../../../ir/instruction.ts";
import type { Lowering } from "../lowering.ts";
import type { Pieces } from "../pieces.ts";
import { floatRows } from "./float.ts";
import { hintRows } from "./hints.ts";
import { integerRows } from "./integer.ts";
import { Call, type Row, type Rows } from "./row.ts";
import { vectorRows } from "./vector.ts";

const prefixed = (prefix: string, ...tables: Rows[]): [string, Row][] =>
  tables.flatMap((table) => Object.entries(table).map(([name, row]): [string, Row] => [prefix + name, row]));

const rows = new Map([
  ...prefixed("llvm.", integerRows, floatRows, vectorRows, hintRows),
]);

/** The last part of an overloaded name, if it spells a type: `.i32`, `.v4f16`, `.p1`, or with typed pointers `.p1i8`. */
const typeSuffix = /\.(v\d+)?(i\d+|b?f\d+|ppcf128|p\d+\w*|a\d+\w+|sl_\w+)$/;

/** A pointer to a named struct, whose name may have dots of its own. */
const structSuffix = /\.(v\d+)?(p\d+|a\d+)*s_.*$/s;

function rowOf(name: string): Row | undefined {
  for (let stem = name.replace(structSuffix, "");; stem = stem.replace(typeSuffix, "")) {
    if (rows.has(stem) || !typeSuffix.test(stem)) return rows.get(stem);
  }
}

/** The pieces of a call's result. It refuses an intrinsic that it does not know. */
export function lowerIntrinsic(cx: Lowering, name: string, call: Inst): Pieces {
  const row = rowOf(name) ?? cx.refuse(`the intrinsic \`${name}\` is not supported`);
  const c = new Call(cx, name, call), pieces = row(c), types = cx.piecesOf(call.type);
  const fits = pieces.length === types.length && pieces.every(({ type }, place) => type === types[place]);
  return fits ? pieces : c.refuse("the call's types are not the intrinsic's");
}

/** Whether a function that has no body is one that `lowerIntrinsic` answers for. */
export function isIntrinsic(name: string): boolean {
  return name.startsWith("llvm.") || rows.has(name);
}
