/**
 * Integer and boolean ops. Every expression has exactly its value's type: C++ promotes an 8- or 16-bit operand to `int`,
 * so such a result is cut back at once. Signed types appear only where no op on them can overflow.
 */
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, lowMask, Type } from "../../ir/types.ts";
import { formula, type FunctionWriter, Level, type Printer, type Printers } from "./function_writer.ts";
import { digits, literal, signedName, typeName } from "./literals.ts";

const { i1, i32, i64 } = Type;

/** An integer for a signed op. */
export function signed(w: FunctionWriter, value: Inst): string {
  const { type, imm } = value;
  // The digits of the lowest int would be a long.
  if (value.isConstant && type === i32 && imm !== 1 << 31) return `${imm}`;
  return `${signedName[type]}(${w.value(value)})`;
}

/** An expression whose operands may have been promoted. */
function cut(w: FunctionWriter, type: Type, level: number, text: string): string {
  return type < i32 ? `${typeName[type]}(${text})` : w.at(level, text);
}

/** An integer plus a signed 32-bit number. */
export function offsetBy(w: FunctionWriter, value: Inst, offset: number): string {
  if (offset === 0) return w.value(value);
  return `${w.value(value, Level.sum)} ${offset < 0 ? "-" : "+"} ${digits(Math.abs(offset))}u`;
}

function sum(operator: string): Printer {
  return (w, { op, type, a, b }) => {
    const isSmall = b.isConstant && type >= i32 && b.imm !== 0 && (type === i32 || b.aux === b.imm >> 31);
    if (op === Op.add && isSmall) return w.at(Level.sum, offsetBy(w, a, b.imm));
    return cut(w, type, Level.sum, `${w.value(a, Level.sum)} ${operator} ${w.value(b, Level.product)}`);
  };
}

function bitwise(operator: string, logical: string): Printer {
  return (w, { op, type, a, b }) => {
    if (type === i1) {
      const loosest = op === Op.xor ? Level.unary : Level.comparison;
      return w.at(Level.logical, `${w.value(a, loosest)} ${logical} ${w.value(b, loosest)}`);
    }
    return cut(w, type, Level.bits, `${w.value(a, Level.unary)} ${operator} ${w.value(b, Level.unary)}`);
  };
}

function shiftCount(w: FunctionWriter, { type, b }: Inst): string {
  const last = bitWidth(type) - 1;
  if (b.isConstant) return `${b.imm & last}`;
  const isMasked = b.op === Op.and && b.b.isConstant && (b.b.imm & ~last) === 0;
  return isMasked ? w.value(b, Level.unary) : `(${w.value(b, Level.unary)} & ${last}u)`;
}

function shift(operator: string): Printer {
  return (w, inst) =>
    cut(w, inst.type, Level.bits, `${w.value(inst.a, Level.unary)} ${operator} ${shiftCount(w, inst)}`);
}

/** A comparison of two operands as they are. */
export function comparison(operator: string): Printer {
  return (w, { a, b }) => w.at(Level.comparison, `${w.value(a, Level.sum)} ${operator} ${w.value(b, Level.sum)}`);
}

function signedComparison(operator: string): Printer {
  return (w, { a, b }) => w.at(Level.comparison, `${signed(w, a)} ${operator} ${signed(w, b)}`);
}

/** A call of a library function with the instruction's operands. */
export function call(name: string): Printer {
  return (w, inst) => `${name}(${operandList(w, inst)})`;
}

/** An instruction's operands, with commas between. */
export function operandList(w: FunctionWriter, inst: Inst): string {
  let text = "";
  for (let i = 0; i < inst.operandCount; i++) text += (i === 0 ? "" : ", ") + w.value(inst.operand(i));
  return text;
}

function signedCall(name: string): Printer {
  return (w, { type, a, b }) => `${typeName[type]}(${name}(${signed(w, a)}, ${signed(w, b)}))`;
}

function count(name: string): Printer {
  return (w, { a }) => a.type === i32 ? `${name}(${w.value(a)})` : `uint(${name}(${w.value(a)}))`;
}

/** C++ leaves a zero divisor and the lowest number over -1 undefined, and MSL a `%` with a negative operand. */
function divider(w: FunctionWriter, kind: string, type: Type): string {
  const T = typeName[type], S = signedName[type], ones = literal(type, lowMask(type), type === i64 ? -1 : 0);
  const bodies: Record<string, () => string> = {
    udiv: () => `b == 0 ? ${ones} : ${T}(a / b)`,
    urem: () => `b == 0 ? a : ${T}(a % b)`,
    sdiv: () => `b == 0 ? ${ones} : b == ${ones} ? ${T}(0u - a) : ${T}(${S}(a) / ${S}(b))`,
    srem: () => `${T}(a - ${type === i64 ? "b" : "uint(b)"} * ${divider(w, "sdiv", type)}(a, b))`,
  };
  return w.helper(`${kind}${bitWidth(type)}`, (name) => formula(T, name, `${T} a, ${T} b`, bodies[kind]()));
}

/** `operator` serves for a constant divisor that is not zero. */
function division(operator?: string): Printer {
  return (w, inst) => {
    const { op, type, a, b } = inst;
    if (operator === undefined || !b.isConstant || b.isZero) {
      return `${divider(w, op.name, type)}(${operandList(w, inst)})`;
    }
    return cut(w, type, Level.product, `${w.value(a, Level.product)} ${operator} ${w.value(b)}`);
  };
}

/** An i64 from the texts of its words. */
export function joinWords(w: FunctionWriter, low: string, high: string): string {
  w.helper("join_words", (name) => formula("ulong", name, "uint low, uint high", "(ulong(high) << 32) | low"));
  return `join_words(${low}, ${high})`;
}

const convert: Printer = (w, { type, a }) => `${typeName[type]}(${w.value(a)})`;

/** The printers of the integer and boolean ops. */
export const integerPrinters: Printers = {
  select: (w, { a, b, c }) =>
    w.at(Level.choice, `${w.value(a, Level.logical)} ? ${w.value(b, Level.bits)} : ${w.value(c, Level.bits)}`),
  add: sum("+"),
  sub: sum("-"),
  mul(w, { type, a, b }) {
    // Two promoted halves could overflow an int.
    const left = type === Type.i16 ? `uint(${w.value(a)})` : w.value(a, Level.product);
    return cut(w, type, Level.product, `${left} * ${w.value(b, Level.unary)}`);
  },
  umulh: call("mulhi"),
  smulh: signedCall("mulhi"),
  udiv: division("/"),
  urem: division("%"),
  sdiv: division(),
  srem: division(),
  and: bitwise("&", "&&"),
  or: bitwise("|", "||"),
  xor: bitwise("^", "!="),
  not: (w, { type, a }) =>
    type === i1
      ? w.at(Level.unary, `!${w.value(a, Level.unary)}`)
      : cut(w, type, Level.unary, `~${w.value(a, Level.unary)}`),
  shl: shift("<<"),
  lshr: shift(">>"),
  ashr: (w, inst) => `${typeName[inst.type]}(${signed(w, inst.a)} >> ${shiftCount(w, inst)})`,
  umin: call("min"),
  umax: call("max"),
  smin: signedCall("min"),
  smax: signedCall("max"),
  popcount: count("popcount"),
  clz: count("clz"),
  ctz: count("ctz"),
  bitreverse: call("reverse_bits"),
  eq: comparison("=="),
  ne: comparison("!="),
  ult: comparison("<"),
  ule: comparison("<="),
  slt: signedComparison("<"),
  sle: signedComparison("<="),
  zext: convert,
  sext: (w, { type, a }) => `${typeName[type]}(${a.type === i1 ? `-int(${w.value(a)})` : signed(w, a)})`,
  trunc: (w, inst) =>
    inst.type === i1 ? w.at(Level.comparison, `(${w.value(inst.a, Level.unary)} & 1u) != 0u`) : convert(w, inst),
  pack: (w, { a, b }) => joinWords(w, w.value(a), w.value(b)),
  high: (w, { a }) => `uint(${w.value(a, Level.unary)} >> 32)`,
};
