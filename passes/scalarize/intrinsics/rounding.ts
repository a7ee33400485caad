/** Arithmetic and conversions in a stated direction, and LLVM's intrinsics that state one. */
import { Flush, Round } from "../../../ir/evaluate/float.ts";
import { isNegative } from "../../../ir/formulas/float_class.ts";
import { bitsOf } from "../../../ir/formulas/float_format.ts";
import { toIntegral } from "../../../ir/formulas/float_mode.ts";
import { General } from "../../../ir/general/ops.ts";
import { constantOf } from "../../../ir/general/references.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { bfloat, intToFloat, narrow, remainder, workingType } from "../floats.ts";
import { elementaryRows } from "./elementary.ts";
import { floatRows, toInteger } from "./float.ts";
import { binary, type Call, compared, type Formula, fused, type Row, type Rows, rowsFor, unary } from "./row.ts";

/** A core float as any float type, in the call's direction. */
export function converted(c: Call, x: Inst, type: Type): Inst {
  const { b } = c;
  if (type !== bfloat) {
    const flush = c.flush(x.type) & Flush.operands | c.flush(workingType(c.cx, type)) & Flush.result;
    return x.type === type ? x : b.emit(Op.fconvert, type, x, null, null, flush | c.round);
  }
  if (c.round === Round.nearest) return narrow(c.cx, x, type);
  // Two roundings in one direction are as good as one.
  const single = converted(c, x, Type.f32), bits = bitsOf(b, single);
  const away = c.round === Round.zero ? b.fn.false : b.xor(isNegative(b, single), +(c.round === Round.up));
  const result = b.select(b.binary(Op.unordered, single, single), -1, b.add(bits, b.select(away, 0xffff, 0)));
  return b.resize(b.lshr(result, 16), Type.i16);
}

/** A formula whose result is rounded to the call's type in the call's direction. */
export const directed = (formula: Formula): Row => (c) =>
  c.columns(formula.length - 1).map((column) =>
    converted(c, formula(c, ...column.map((value) => c.float(value))), c.element)
  );

/** To an integral float, in the call's direction. */
export const integral: Formula = (c, x) => c.b.unary(toIntegral(c.round), x, c.flush(x.type));

/** An integer as a float, in the call's direction. */
export const fromInteger = (signed: boolean): Row => (c) =>
  c.columns(1).map(([value]) => {
    const x = c.cx.int(value);
    if (c.round === Round.nearest) return intToFloat(c.cx, x, c.element, signed);
    if (x.bits > 64) c.refuse("an integer of over 64 bits can only be rounded to nearest");
    const [native] = c.cx.ints.resize(x, x.bits > 32 ? 64 : 32, signed).pieces;
    const result = c.b.emit(signed ? Op.stof : Op.utof, workingType(c.cx, c.element), native, null, null, c.round);
    return converted(c, result, c.element);
  });

/** No call can change the mode, so the dynamic one is to nearest. */
const directions = new Map<string, number>([
  ["round.tonearest", Round.nearest],
  ["round.dynamic", Round.nearest],
  ["round.upward", Round.up],
  ["round.downward", Round.down],
  ["round.towardzero", Round.zero],
]);

/** The strings among a call's arguments. */
function stringsOf(c: Call): string[] {
  return Array.from({ length: c.count }, (_, index) => constantOf(c.inst.operand(index + 1)))
    .flatMap((constant) => constant?.kind === "text" ? /!"(.*)"/.exec(constant.text)?.slice(1) ?? [] : []);
}

/** A row in the direction that the call's metadata gives. Nothing can observe a float exception. */
const constrained = (row: Row): Row => (c) => {
  const mode = stringsOf(c).find((text) => text.startsWith("round.")) ?? "round.tonearest";
  c.round = directions.get(mode) ?? c.refuse(`the mode \`${mode}\` is not supported`);
  return row(c);
};

const convert = directed((_c, x) => x);
const unaffected = "ceil floor trunc round roundeven lround llround minnum maxnum minimum maximum powi".split(" ");

const constrainedRows: Rows = {
  ...elementaryRows,
  ...Object.fromEntries(unaffected.map((name) => [name, floatRows[name]])),
  fadd: directed(binary(Op.fadd)),
  fsub: directed(binary(Op.fsub)),
  fmul: directed(binary(Op.fmul)),
  fdiv: directed(binary(Op.fdiv)),
  frem: directed((c, x, y) => remainder(c.cx, x, y)),
  sqrt: directed(unary(Op.fsqrt)),
  ldexp: floatRows.ldexp,
  "{fma,fmuladd}": directed(fused),
  "{fptrunc,fpext}": convert,
  "{rint,nearbyint}": directed(integral),
  "{lrint,llrint}": toInteger(integral),
  fptosi: toInteger((_c, x) => x),
  fptoui: toInteger((_c, x) => x, false),
  sitofp: fromInteger(true),
  uitofp: fromInteger(false),
  "{fcmp,fcmps}": (c) => c.columns(2).map(([x, y]) => compared(c, General.fcmp, stringsOf(c)[0], x, y)),
};

/** The rows of this family. */
export const roundingRows: Rows = {
  "fptrunc.round": constrained(convert),
  ...rowsFor(constrainedRows, (name, row) => ({ [`experimental.constrained.${name}`]: constrained(row) })),
};
