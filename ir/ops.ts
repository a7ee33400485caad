/**
 * The op table: each op's signature, effects, convergence and evaluation. Everything else reads it.
 *
 * Every op has one defined result for every input. The one freedom is which NaN a float op gives: the interpreter and
 * the folder give the canonical quiet one, and a host may give another.
 */
import { float } from "./evaluate/float.ts";
import { integer } from "./evaluate/integer.ts";
import type { Evaluator } from "./evaluate/slots.ts";
import { amdRows } from "./graphics/amd/ops.ts";
import { graphicsRows } from "./graphics/ops.ts";
import { OpInfo, type OpRow } from "./op_info.ts";
import { bitWidth, Type } from "./types.ts";

const { i1, i8, i16, i32, i64, f16, f32, f64 } = Type;
const none = Type.void;
const ints = [i8, i16, i32, i64], bits = [i1, ...ints], floats = [f16, f32, f64];
const stored = [...ints, ...floats], values = [...bits, ...floats], atomics = [i32, i64, f32, f64];

type Traits = OpRow["traits"];
const commutes: Traits = ["commutative"];
const wider = (t: Type, u: Type): boolean => bitWidth(t) > bitWidth(u);

function binary(T: Type[], evaluate: Evaluator, summary: string, traits?: Traits): OpRow {
  return { summary, result: "T", operands: ["T", "T"], T, evaluate, traits };
}

function unary(T: Type[], evaluate: Evaluator, summary: string, traits?: Traits): OpRow {
  return { summary, result: "T", operands: ["T"], T, evaluate, traits };
}

function shift(evaluate: Evaluator, summary: string): OpRow {
  return { summary: `${summary} The count is modulo the width.`, result: "T", operands: ["T", i32], T: ints, evaluate };
}

function count(evaluate: Evaluator, summary: string): OpRow {
  return { summary, result: i32, operands: ["T"], T: [i32, i64], evaluate };
}

function compare(T: Type[], evaluate: Evaluator, summary: string, traits?: Traits): OpRow {
  return { summary, result: i1, operands: ["T", "T"], T, evaluate, traits };
}

function convert(T: Type[], U: Type[], evaluate: Evaluator, summary: string, relation?: OpRow["relation"]): OpRow {
  return { summary, result: "T", operands: ["U"], T, U, evaluate, relation };
}

function flushing(row: OpRow): OpRow {
  return { ...row, attribute: "flush" };
}

function rounding(row: OpRow): OpRow {
  return flushing({ ...row, traits: [...row.traits ?? [], "rounds"] });
}

function approximate(T: Type[], evaluate: Evaluator, summary: string): OpRow {
  return flushing(unary(T, evaluate, summary, ["approximate"]));
}

const rows = {
  const: { summary: "A constant.", result: "T", T: values, attribute: "bits", traits: ["floating"] },
  undef: {
    summary: "A value that nothing should depend on. It runs as zero, and a select or phi may ignore it.",
    result: "T",
    T: values,
    traits: ["floating"],
  },
  param: {
    summary: "A parameter of the function.",
    result: "T",
    T: values,
    attribute: "position",
    uniform: "never",
    traits: ["floating"],
  },
  phi: {
    summary: "The operand for the predecessor that the lane came from.",
    result: "T",
    T: values,
    traits: ["variadic"],
  },
  select: { summary: "`a ? b : c`.", result: "T", operands: [i1, "T", "T"], T: values, evaluate: integer.select },

  add: binary(ints, integer.add, "The wrapping sum.", commutes),
  sub: binary(ints, integer.sub, "The wrapping difference."),
  mul: binary(ints, integer.mul, "The low half of the product.", commutes),
  umulh: binary([i32], integer.umulh, "The high half of the unsigned product.", commutes),
  smulh: binary([i32], integer.smulh, "The high half of the signed product.", commutes),
  udiv: binary(ints, integer.udiv, "The unsigned quotient; all ones for a zero divisor."),
  sdiv: binary(ints, integer.sdiv, "The signed quotient, toward zero and wrapping; -1 for a zero divisor."),
  urem: binary(ints, integer.urem, "The unsigned remainder; `a` for a zero divisor."),
  srem: binary(ints, integer.srem, "The remainder with the sign of `a`; `a` for a zero divisor."),
  and: binary(bits, integer.and, "Bitwise and.", commutes),
  or: binary(bits, integer.or, "Bitwise or.", commutes),
  xor: binary(bits, integer.xor, "Bitwise exclusive or.", commutes),
  not: unary(bits, integer.not, "Bitwise complement."),
  shl: shift(integer.shl, "Shifts left."),
  lshr: shift(integer.lshr, "Shifts right, filling with zeros."),
  ashr: shift(integer.ashr, "Shifts right, filling with the sign."),
  umin: binary(ints, integer.umin, "The unsigned minimum.", commutes),
  umax: binary(ints, integer.umax, "The unsigned maximum.", commutes),
  smin: binary(ints, integer.smin, "The signed minimum.", commutes),
  smax: binary(ints, integer.smax, "The signed maximum.", commutes),
  popcount: count(integer.popcount, "The number of ones."),
  clz: count(integer.clz, "The number of leading zeros; the width for zero."),
  ctz: count(integer.ctz, "The number of trailing zeros; the width for zero."),
  bitreverse: unary([i32, i64], integer.bitreverse, "The bits in reverse order."),
  eq: compare(ints, integer.eq, "Equal.", commutes),
  ne: compare(ints, integer.ne, "Not equal.", commutes),
  ult: compare(ints, integer.ult, "Unsigned less."),
  ule: compare(ints, integer.ule, "Unsigned less or equal."),
  slt: compare(ints, integer.slt, "Signed less."),
  sle: compare(ints, integer.sle, "Signed less or equal."),
  zext: convert(ints, bits, integer.copy, "Widens with zeros.", wider),
  sext: convert(ints, bits, integer.sext, "Widens with the sign.", wider),
  trunc: convert(bits, ints, integer.copy, "Keeps the low bits.", (t, u) => wider(u, t)),
  bitcast: convert(stored, stored, integer.copy, "The same bits.", (t, u) => t !== u && bitWidth(t) === bitWidth(u)),
  pack: { summary: "Joins a low and a high word.", result: i64, operands: [i32, i32], evaluate: integer.pack },
  high: { summary: "The high word.", result: i32, operands: [i64], evaluate: integer.high },

  fadd: rounding(binary(floats, float.fadd, "The rounded sum.", commutes)),
  fsub: rounding(binary(floats, float.fsub, "The rounded difference.")),
  fmul: rounding(binary(floats, float.fmul, "The rounded product, never fused with a sum.", commutes)),
  fdiv: rounding(binary(floats, float.fdiv, "The quotient, rounded once.")),
  fsqrt: rounding(unary(floats, float.fsqrt, "The square root, rounded once.")),
  fma: rounding({ ...binary(floats, float.fma, "`a * b + c`, rounded once."), operands: ["T", "T", "T"] }),
  fneg: unary(floats, float.fneg, "Flips the sign bit, and changes no other."),
  fabs: unary(floats, float.fabs, "Clears the sign bit, and changes no other."),
  fmin: flushing(binary(floats, float.fmin, "The minimum. A NaN loses to a number; -0 is below +0.", commutes)),
  fmax: flushing(binary(floats, float.fmax, "The maximum. A NaN loses to a number; -0 is below +0.", commutes)),
  floor: flushing(unary(floats, float.floor, "Rounds down to an integer.")),
  ceil: flushing(unary(floats, float.ceil, "Rounds up to an integer.")),
  ftrunc: flushing(unary(floats, float.ftrunc, "Rounds toward zero to an integer.")),
  rint: flushing(unary(floats, float.rint, "Rounds to the nearest integer, ties to even.")),
  ldexp: rounding({
    ...binary(floats, float.ldexp, "`a * 2 ** b` for any signed `b`, rounded once."),
    operands: ["T", i32],
  }),
  rcp: approximate(floats, float.rcp, "About `1 / a`."),
  rsqrt: approximate(floats, float.rsqrt, "About `1 / sqrt(a)`."),
  sqrt: approximate(floats, float.sqrt, "About the square root."),
  exp2: approximate([f16, f32], float.exp2, "About `2 ** a`."),
  log2: approximate([f16, f32], float.log2, "About the logarithm to base 2."),
  sin: approximate([f16, f32], float.sin, "The sine of `a` whole turns, to within about 2 ** -21."),
  cos: approximate([f16, f32], float.cos, "The cosine of `a` whole turns, to within about 2 ** -21."),
  feq: flushing(compare(floats, float.feq, "Equal; false for a NaN.", commutes)),
  fne: flushing(compare(floats, float.fne, "Less or greater; false for a NaN.", commutes)),
  flt: flushing(compare(floats, float.flt, "Less; false for a NaN.")),
  fle: flushing(compare(floats, float.fle, "Less or equal; false for a NaN.")),
  unordered: compare(floats, float.unordered, "Whether either operand is a NaN.", commutes),
  fconvert: rounding(
    convert(floats, floats, float.fconvert, "To another float type, rounded once.", (t, u) => t !== u),
  ),
  ftos: convert(ints, floats, float.ftos, "To a signed integer, toward zero and saturating; 0 for a NaN."),
  ftou: convert(ints, floats, float.ftou, "To an unsigned integer, toward zero and saturating; 0 for a NaN."),
  stof: rounding(convert(floats, ints, float.stof, "From a signed integer, rounded once.")),
  utof: rounding(convert(floats, ints, float.utof, "From an unsigned integer, rounded once.")),

  arguments: { summary: "The address of the kernel's argument block.", result: i64 },
  data: { summary: "The address of the module's data.", result: i64 },
  slot: {
    summary: "The private address of a stack slot, distinct from every other's. It starts with undefined contents.",
    result: i32,
    attribute: "extent",
    traits: ["unique"],
  },
  groupId: { summary: "The workgroup's place in the grid.", result: i32, attribute: "axis" },
  groupCount: { summary: "The grid's size in workgroups.", result: i32, attribute: "axis" },
  groupSize: { summary: "The workgroup's size in threads, as the launch gives it.", result: i32, attribute: "axis" },
  threadIndex: {
    summary: "The lane's place in its workgroup: its wave's number times the wave size, plus `laneId`.",
    result: i32,
    uniform: "never",
  },
  threadId: {
    summary:
      "`threadIndex` split by `groupSize`: x and y are remainders, x varying fastest, and z is the quotient left.",
    result: i32,
    attribute: "axis",
    uniform: "never",
  },
  threadLive: { summary: "False in the lanes that only pad the workgroup.", result: i1, uniform: "never" },
  laneId: { summary: "The lane's place in its wave.", result: i32, uniform: "never" },

  ballot: {
    summary: "A bit for each lane, set if it is here with `a` true. A wave of 128 sees only its own half.",
    result: "mask",
    operands: [i1],
    uniform: "always",
    traits: ["convergent"],
  },
  any: {
    summary: "Whether `a` is true in any lane that is here.",
    result: i1,
    operands: [i1],
    uniform: "always",
    traits: ["convergent"],
  },
  first: {
    summary: "`a` in the lowest lane that is here.",
    result: i32,
    operands: [i32],
    uniform: "always",
    traits: ["convergent"],
  },
  shuffle: {
    summary: "`a` in lane `b` modulo the wave size; 0 if that lane is not here.",
    result: i32,
    operands: [i32, i32],
    uniform: "never",
    traits: ["convergent"],
  },

  load: {
    summary: "Reads memory at `b`. Past the end of shared memory it gives zero.",
    result: "T",
    operands: [i1, "address"],
    T: stored,
    attribute: "access",
    traits: ["guarded", "reads"],
  },
  store: {
    summary: "Writes `c` at `b`. Past the end of shared memory it does nothing.",
    result: none,
    operands: [i1, "address", "T"],
    T: stored,
    attribute: "access",
    traits: ["guarded", "writes"],
  },
  atomic: {
    summary: "Updates memory at `b` with `c` in one step, and gives the old value.",
    result: "T",
    operands: [i1, "address", "T"],
    T: atomics,
    attribute: "atomic",
    uniform: "never",
    traits: ["guarded", "reads", "writes"],
  },
  atomic2: {
    summary: "The same for the updates that take two values, `c` and `d`.",
    result: "T",
    operands: [i1, "address", "T", "T"],
    T: atomics,
    attribute: "atomic",
    uniform: "never",
    traits: ["guarded", "reads", "writes"],
  },
  fence: {
    summary: "Orders this lane's accesses as its scope sees them.",
    result: none,
    attribute: "scope",
    traits: ["effect"],
  },
  barrier: {
    summary: "Waits for every wave of the workgroup that has not ended, and orders their accesses.",
    result: none,
    traits: ["effect", "convergent"],
  },
  waveSync: {
    summary: "Orders the accesses of the lanes that are here: those before it come before those after it.",
    result: none,
    traits: ["effect", "convergent"],
  },
  trap: {
    summary: "Must not happen. The interpreter stops with an error; a host goes on.",
    result: none,
    operands: [i1],
    traits: ["guarded", "effect"],
  },
  demote: {
    summary: "Takes the lane out of the wave: it has no further effect, and cross-lane ops do not see it.",
    result: none,
    operands: [i1],
    traits: ["guarded", "effect", "changesLanes"],
  },
  call: {
    summary: "Calls a function of the module with the lanes that are here.",
    result: "T",
    T: [none, ...values],
    attribute: "callee",
    uniform: "never",
    traits: ["variadic", "reads", "writes", "convergent", "changesLanes"],
  },

  ...graphicsRows,
  ...amdRows,

  jump: { summary: "Goes to the one successor.", result: none, successors: 1 },
  branch: {
    summary: "Goes to the first successor if `a`, else to the second.",
    result: none,
    operands: [i1],
    successors: 2,
  },
  return: {
    summary: "Leaves the function, with a value if it has a result.",
    result: none,
    successors: 0,
    traits: ["variadic"],
  },
} satisfies Record<string, OpRow>;

/** The name of an op. */
export type OpName = keyof typeof rows;

/** Every op, indexed by its `id`. */
export const ops: readonly OpInfo[] = Object.entries(rows).map(([name, row], id) => new OpInfo(id, name, row));

/** Every op, by name. */
export const Op: { readonly [Name in OpName]: OpInfo } = Object.freeze(
  Object.fromEntries(ops.map((op) => [op.name, op])) as Record<OpName, OpInfo>,
);

/** Turns a record by op name into an array indexed by `id`: the quick way to dispatch on an op. */
export function byOp<T>(entries: { readonly [Name in OpName]?: T }): readonly (T | undefined)[] {
  return ops.map((op) => entries[op.name as OpName]);
}
