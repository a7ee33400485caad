/**
 * The ops that compute from their operands alone. LLVM leaves many results open that the op table defines, so a shift
 * masks its count, a division avoids zero and overflow, and a conversion saturates. No instruction gets a flag.
 */
import { Flush, Round, roundOf } from "../../../ir/evaluate/float.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { byOp } from "../../../ir/ops.ts";
import { bitWidth, isFloat, Type, typeNames } from "../../../ir/types.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { integer, Value, type Writer, zero } from "./writer.ts";

const { i1, i32, i64, f16, f32 } = Type;

/** The operands of an op, and what else decides its result. */
interface Computation {
  readonly type: Type;
  readonly a: Value;
  readonly b: Value;
  readonly c: Value;
  /** Whether denormals count as zero on both sides, which is how AMD's quick f32 functions always treat them. */
  readonly flushes: boolean;
}

type Formula = (w: Writer, x: Computation) => Value;

/** An intrinsic that is overloaded on the type of its first operand, and gives that type. */
function overloaded(w: Writer, name: string, a: Value, ...rest: Value[]): Value {
  return w.intrinsic(`${name}.${typeNames[a.type]}`, a.type, a, ...rest);
}

const binary = (opcode: string): Formula => (w, { a, b }) => w.binary(opcode, a, b);
const compare = (predicate: string): Formula => (w, { a, b }) => w.compare(predicate, a, b);
const fcmp = (predicate: string): Formula => (w, { a, b }) => w.op(i1, `fcmp ${predicate} ${a}, ${b.text}`);
const cast = (opcode: string): Formula => (w, { a, type }) => w.cast(opcode, a, type);
const ofOne = (name: string): Formula => (w, { a }) => overloaded(w, name, a);
const ofTwo = (name: string): Formula => (w, { a, b }) => overloaded(w, name, a, b);

const shift = (opcode: string): Formula => (w, { a, b, type }) => {
  const mask = bitWidth(type) - 1, known = Number(b.text);
  return w.binary(opcode, a, Number.isNaN(known) ? w.resize(w.binary("and", b, mask), type) : known & mask);
};

const highProduct = (widen: string): Formula => (w, { a, b }) =>
  w.resize(w.binary("lshr", w.binary("mul", w.cast(widen, a, i64), w.cast(widen, b, i64)), 32), i32);

/** Dividing by 1 in place of 0 or -1 is defined, and the result is then put right. */
const division = (opcode: "udiv" | "sdiv" | "urem" | "srem"): Formula => (w, { a, b, type }) => {
  if (!/^(%|0$|-1$)/.test(b.text)) return w.binary(opcode, a, b);
  const byZero = w.compare("eq", b, 0), byMinusOne = opcode[0] === "s" ? w.compare("eq", b, -1) : null;
  const unsafe = byMinusOne === null ? byZero : w.binary("or", byZero, byMinusOne);
  let result = w.binary(opcode, a, w.select(unsafe, integer(type, 1), b));
  if (opcode === "sdiv") result = w.select(byMinusOne!, w.binary("sub", zero(type), a), result);
  return w.select(byZero, opcode.endsWith("div") ? integer(type, -1) : a, result);
};

const zeros = (name: string): Formula => (w, { a }) => w.resize(overloaded(w, name, a, zero(i1)), i32);

const saturating = (name: string): Formula => (w, { a, type }) =>
  w.intrinsic(`${name}.sat.${typeNames[type]}.${typeNames[a.type]}`, type, a);

/** LLVM 22 makes an f32 product and its conversion to f16 one `a * b + 0`, which loses the sign of a zero. */
function convert(w: Writer, a: Value, type: Type): Value {
  if (bitWidth(type) > bitWidth(a.type)) return w.cast("fpext", a, type);
  return w.cast("fptrunc", type === f16 ? overloaded(w, "arithmetic.fence", a) : a, type);
}

/** For f16, computes in f32, which has enough digits for a quotient or a root to be rounded twice. */
const widened = (formula: Formula): Formula => (w, x) => {
  if (x.type !== f16) return formula(w, x);
  const a = w.cast("fpext", x.a, f32), b = x.b === x.a ? a : w.cast("fpext", x.b, f32);
  return convert(w, formula(w, { ...x, type: f32, a, b, flushes: false }), f16);
};

const reciprocal = (w: Writer, a: Value): Value => w.binary("fdiv", new Value(a.type, "1.0"), a);

/** AMD's own instruction where its denormals are the op's, and a formula that keeps them elsewhere. */
const approximate = (native: string, careful: Formula): Formula =>
  widened((w, x) => x.type === f32 && x.flushes ? overloaded(w, `amdgcn.${native}`, x.a) : careful(w, x));

/** Before gfx10 the instruction takes only 256 turns either way. Taking the whole turns off is exact. */
const circular = (name: string): Formula =>
  widened((w, { a }) => {
    const small = w.op(i1, `fcmp olt ${overloaded(w, "fabs", a)}, 1.0`);
    return overloaded(w, `amdgcn.${name}`, w.select(small, a, w.binary("fsub", a, overloaded(w, "trunc", a))));
  });

const formulas = byOp<Formula>({
  select: (w, { a, b, c }) => w.select(a, b, c),
  add: binary("add"),
  sub: binary("sub"),
  mul: binary("mul"),
  umulh: highProduct("zext"),
  smulh: highProduct("sext"),
  udiv: division("udiv"),
  sdiv: division("sdiv"),
  urem: division("urem"),
  srem: division("srem"),
  and: binary("and"),
  or: binary("or"),
  xor: binary("xor"),
  not: (w, { a }) => w.binary("xor", a, -1),
  shl: shift("shl"),
  lshr: shift("lshr"),
  ashr: shift("ashr"),
  umin: ofTwo("umin"),
  umax: ofTwo("umax"),
  smin: ofTwo("smin"),
  smax: ofTwo("smax"),
  popcount: (w, { a }) => w.resize(overloaded(w, "ctpop", a), i32),
  clz: zeros("ctlz"),
  ctz: zeros("cttz"),
  bitreverse: ofOne("bitreverse"),
  eq: compare("eq"),
  ne: compare("ne"),
  ult: compare("ult"),
  ule: compare("ule"),
  slt: compare("slt"),
  sle: compare("sle"),
  zext: cast("zext"),
  sext: cast("sext"),
  trunc: cast("trunc"),
  bitcast: cast("bitcast"),
  pack: (w, { a, b }) => w.binary("or", w.resize(a, i64), w.binary("shl", w.resize(b, i64), 32)),
  high: (w, { a }) => w.resize(w.binary("lshr", a, 32), i32),

  fadd: binary("fadd"),
  fsub: binary("fsub"),
  fmul: binary("fmul"),
  fdiv: widened(binary("fdiv")),
  fsqrt: widened(ofOne("sqrt")),
  fma: (w, { a, b, c }) => overloaded(w, "fma", a, b, c),
  fneg: (w, { a }) => w.op(a.type, `fneg ${a}`),
  fabs: ofOne("fabs"),
  fmin: ofTwo("minimumnum"),
  fmax: ofTwo("maximumnum"),
  floor: ofOne("floor"),
  ceil: ofOne("ceil"),
  ftrunc: ofOne("trunc"),
  rint: ofOne("roundeven"),
  ldexp: (w, { a, b, type }) => w.intrinsic(`ldexp.${typeNames[type]}.i32`, type, a, b),
  rcp: approximate("rcp", (w, { a }) => reciprocal(w, a)),
  rsqrt: approximate("rsq", (w, { a }) => reciprocal(w, overloaded(w, "sqrt", a))),
  sqrt: approximate("sqrt", ofOne("sqrt")),
  exp2: approximate("exp2", ofOne("exp2")),
  log2: approximate("log", ofOne("log2")),
  sin: circular("sin"),
  cos: circular("cos"),
  feq: fcmp("oeq"),
  fne: fcmp("one"),
  flt: fcmp("olt"),
  fle: fcmp("ole"),
  unordered: fcmp("uno"),
  fconvert: (w, { a, type }) => convert(w, a, type),
  ftos: saturating("fptosi"),
  ftou: saturating("fptoui"),
  stof: cast("sitofp"),
  utof: cast("uitofp"),
});

/** An op that keeps denormals, on values. */
export function compute(w: Writer, op: OpInfo, type: Type, a: Value, b: Value = a): Value {
  return formulas[op.id]!(w, { type, a, b, c: a, flushes: false });
}

/** LLVM's denormal modes allow flushing but do not promise it, so functions keep denormals and flush them by hand. */
function flush(w: Writer, x: Value): Value {
  const subnormal = integer(i32, 0x90), tiny = w.intrinsic(`is.fpclass.${typeNames[x.type]}`, i1, x, subnormal);
  return w.select(tiny, overloaded(w, "copysign", zero(x.type), x), x);
}

const flushOf = ({ op, imm }: Inst): number => op.attribute === "flush" ? imm & Flush.both : Flush.none;

/** Prints an instruction whose op has an evaluator. */
export function printComputation(w: Writer, inst: Inst): Value {
  const { op, type, operandCount } = inst, mode = flushOf(inst);
  if (op.rounds && roundOf(inst.imm) !== Round.nearest) {
    throw new Refusal({ message: "LLVM rounds only to nearest", inst, help: "run the pass `lower-rounding`" });
  }
  const operand = (source: Inst): Value =>
    mode & Flush.operands && isFloat(source.type) && !(flushOf(source) & Flush.result)
      ? flush(w, w.value(source))
      : w.value(source);
  const a = operand(inst.a), b = operandCount > 1 ? operand(inst.b) : a, c = operandCount > 2 ? operand(inst.c) : a;
  const result = formulas[op.id]!(w, { type, a, b, c, flushes: mode === Flush.both });
  return mode & Flush.result && isFloat(type) ? flush(w, result) : result;
}
