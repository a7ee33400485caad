/** The ops on f32. What Metal cannot do at all has been lowered: here are only the cases that it leaves open. */
import { encodeFloatLow } from "../../ir/evaluate/float_bits.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, lowMask, Type } from "../../ir/types.ts";
import { formula, type FunctionWriter, Level, type Printer, type Printers } from "./function_writer.ts";
import { call, comparison, operandList, signed } from "./integer.ts";
import { literal, signedName, typeName } from "./literals.ts";

const one = "float a", two = "float a, float b";

/** A call of a helper that returns one expression of the instruction's operands. */
function through(name: string, result: string, parameters: string, body: (w: FunctionWriter) => string): Printer {
  const define = (_: string, w: FunctionWriter): string => formula(result, name, parameters, body(w));
  return (w, inst) => `${w.helper(name, define)}(${operandList(w, inst)})`;
}

/** It goes by the bits, so that no assumption of a compiler's can remove it. */
function isNan(w: FunctionWriter, x: string): string {
  w.helper("is_nan", (name) => formula("bool", name, one, "(as_type<uint>(a) & 0x7fffffffu) > 0x7f800000u"));
  return `is_nan(${x})`;
}

function arithmetic(operator: string, level: number): Printer {
  return (w, { a, b }) => w.at(level, `${w.value(a, level)} ${operator} ${w.value(b, level - 1)}`);
}

/** Metal's own may give either of two zeros. Equal operands differ in the sign bit at most. */
function extreme(name: string, beats: string, merge: string): Printer {
  const merged = `as_type<float>(as_type<uint>(a) ${merge} as_type<uint>(b))`;
  return through(name, "float", two, (w) => `a == b ? ${merged} : a ${beats} b || ${isNan(w, "b")} ? a : b`);
}

/** Converting what is out of range is undefined. */
const saturating: Printer = (w, { op, type, a }) => {
  const isSigned = op === Op.ftos, to = (isSigned ? signedName : typeName)[type];
  const name = w.helper(`saturate_to_${to}`, (name) => {
    const limit = 2 ** (bitWidth(type) - Number(isSigned)), wide = type === Type.i64;
    const sign = isSigned ? 1 << bitWidth(type) - 1 : 0;
    const lowest = wide ? literal(type, 0, sign) : literal(type, sign);
    const highest = wide ? literal(type, -1, ~sign) : literal(type, ~sign & lowMask(type));
    const float = (x: number): string => literal(Type.f32, encodeFloatLow(Type.f32, x));
    return [
      `static ${typeName[type]} ${name}(float a) {`,
      `  if (${isNan(w, "a")}) return ${literal(type, 0)};`,
      `  if (a <= ${float(isSigned ? -limit : 0)}) return ${lowest};`,
      `  return a >= ${float(limit)} ? ${highest} : ${isSigned ? `${typeName[type]}(${to}(a))` : `${to}(a)`};`,
      "}",
    ].join("\n");
  });
  return `${name}(${w.value(a)})`;
};

/** The printers of the float ops. */
export const floatPrinters: Printers = {
  bitcast: (w, { type, a }) => `as_type<${typeName[type]}>(${w.value(a)})`,
  fadd: arithmetic("+", Level.sum),
  fsub: arithmetic("-", Level.sum),
  fmul: arithmetic("*", Level.product),
  fma: call("fma"),
  // Metal's own negation and absolute value may flush a denormal or quiet a NaN.
  fneg: through("flip_sign", "float", one, () => "as_type<float>(as_type<uint>(a) ^ 0x80000000u)"),
  fabs: through("clear_sign", "float", one, () => "as_type<float>(as_type<uint>(a) & 0x7fffffffu)"),
  fmin: extreme("min_number", "<", "|"),
  fmax: extreme("max_number", ">", "&"),
  floor: call("floor"),
  ceil: call("ceil"),
  ftrunc: call("trunc"),
  rint: call("rint"),
  rcp: (w, { a }) => `precise::divide(1.0f, ${w.value(a)})`,
  rsqrt: call("precise::rsqrt"),
  sqrt: call("precise::sqrt"),
  exp2: call("precise::exp2"),
  log2: call("precise::log2"),
  sin: (w, { a }) => `precise::sinpi(2.0f * ${w.value(a, Level.unary)})`,
  feq: comparison("=="),
  fne: through("less_or_greater", "bool", two, () => "a < b || a > b"),
  flt: comparison("<"),
  fle: comparison("<="),
  unordered: (w, { a, b }) =>
    a === b ? isNan(w, w.value(a)) : w.at(Level.logical, `${isNan(w, w.value(a))} || ${isNan(w, w.value(b))}`),
  ftos: saturating,
  ftou: saturating,
  stof: (w, { a }) => `float(${signed(w, a)})`,
  utof: call("float"),
};
