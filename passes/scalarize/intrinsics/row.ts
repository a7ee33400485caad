/** The vocabulary of the intrinsics' tables: a call, and the ways in which a formula becomes a row. */
import type { Builder } from "../../../ir/builder.ts";
import { Round } from "../../../ir/evaluate/float.ts";
import type { Wave } from "../../../ir/formulas/amd_lanes.ts";
import { bitsOf } from "../../../ir/formulas/float_format.ts";
import type { FloatMode } from "../../../ir/formulas/float_mode.ts";
import { Detail } from "../../../ir/general/detail.ts";
import { General } from "../../../ir/general/ops.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { isFloat, Type } from "../../../ir/types.ts";
import { bfloat, narrow, widen } from "../floats.ts";
import type { Int, Integers } from "../integers.ts";
import type { Lowering } from "../lowering.ts";
import { operations } from "../operations.ts";
import { elementOf, type Pieces, type Value } from "../pieces.ts";

/** One call of an intrinsic. Formulas take it as their float mode and their wave. */
export class Call implements FloatMode, Wave {
  readonly cx: Lowering;
  readonly b: Builder;
  readonly name: string;
  /** The call in the general function. */
  readonly inst: Inst;
  /** The member of `Flush`, if the intrinsic has its own whatever the kernel's mode. */
  flushes: number | null = null;
  /** The member of `Round`. */
  round: number = Round.nearest;

  constructor(cx: Lowering, name: string, inst: Inst) {
    this.cx = cx;
    this.b = cx.b;
    this.name = name;
    this.inst = inst;
  }

  /** The number of arguments. */
  get count(): number {
    return this.inst.detail!.call!.arguments.length;
  }

  /** The type of the result, of its elements, or of those of its first field. */
  get element(): Type {
    const shape = shapeOf(this.inst.type);
    return elementOf(shape.kind === "struct" ? shape.fields?.[0] ?? Type.void : this.inst.type);
  }

  get waveSize(): number {
    return this.cx.kernel.waveSize;
  }

  laneId(): Inst {
    return this.b.nullary(Op.laneId);
  }

  flush(type: Type): number {
    return this.flushes ?? this.cx.flush(type);
  }

  rounding(type: Type): number {
    return this.flush(type) | this.round;
  }

  /** The kernel's `target-cpu`; empty if it names none. */
  get processor(): string {
    return this.cx.source.detail!.attributes.get("target-cpu") ?? "";
  }

  /** Whether a word is one of the parts of the intrinsic's name. */
  has(word: string): boolean {
    return `${this.name}.`.includes(`.${word}.`);
  }

  /** Whether the call's fast-math flags allow an approximate function. */
  get mayApproximate(): boolean {
    return /\b(afn|fast)\b/.test(this.inst.detail!.flags);
  }

  /** The number that the module's flag of this name has. */
  moduleFlag(name: string): number | undefined {
    return this.cx.module.flags?.get(name);
  }

  refuse(reason: string): never {
    return this.cx.refuse(`\`${this.name}\`: ${reason}`);
  }

  /** An argument. */
  value(index: number): Value {
    if (index < 0 || index >= this.count) this.refuse("the call has too few arguments");
    return this.cx.value(this.inst.operand(index + 1));
  }

  /** An argument of one piece. */
  scalar(index: number): Inst {
    const { pieces } = this.value(index);
    return pieces.length === 1 ? pieces[0] : this.refuse(`argument ${index + 1} must be a scalar`);
  }

  /** A scalar for a formula on floats: a bfloat as an f32. */
  float(value: Value): Inst {
    return shapeOf(value.type).kind === "float" ? widen(this.cx, value) : this.refuse("it takes floats");
  }

  /** An argument that must be a constant. */
  immediate(index: number): number {
    const value = this.scalar(index);
    return value.isConstant ? value.imm : this.refuse(`argument ${index + 1} must be a constant`);
  }

  /** The first `count` arguments, for each element of the first. A scalar serves every element. */
  columns(count: number): Value[][] {
    const values: Value[] = [];
    for (let index = 0; index < count; index++) values.push(this.value(index));
    if (values.every(({ type }) => shapeOf(type).kind !== "vector")) return [values];
    const all = values.map((value) => this.cx.elements(value));
    if (all.some(({ length }) => length !== 1 && length !== all[0].length)) this.refuse("its vectors differ in length");
    return all[0].map((_, place) => all.map((elements) => elements[place] ?? elements[0]));
  }
}

/** Gives the pieces of a call's result. */
export type Row = (c: Call) => Pieces;

/**
 * Rows by name, without its family's prefix and without the types that an overloaded name ends in. Braces list
 * alternatives, as in a shell: `"min{,.ftz}"`.
 */
export type Rows = Readonly<Record<string, Row>>;

/** A formula on scalars. It reads as many arguments as it has parameters. */
export type Formula = (c: Call, ...operands: Inst[]) => Inst;

/** A row for each of some keys. */
export function rowsFor<T>(keys: Readonly<Record<string, T>>, make: (name: string, value: T) => Rows): Rows {
  return Object.assign({}, ...Object.entries(keys).map(([name, value]) => make(name, value)));
}

/** An intrinsic with no result and no effect. */
export const nothing: Row = () => [];

/** An intrinsic that gives its first argument. */
export const identity: Row = (c) => c.value(0).pieces;

/** An intrinsic that is an op with no operands and no result. */
export const effect = (op: OpInfo, imm = 0): Row => (c) => (c.b.nullary(op, imm), []);

/** An intrinsic on scalars. */
export function scalar(formula: Formula): Row {
  const indices = Array.from({ length: formula.length - 1 }, (_, index) => index);
  return (c) => [formula(c, ...indices.map((index) => c.scalar(index)))];
}

/** An intrinsic on integers of any width, or on vectors of them. */
export function integers(formula: (n: Integers, ...operands: Int[]) => Int): Row {
  const count = formula.length - 1;
  return (c) => {
    const results = c.columns(count).map((column) => formula(c.cx.ints, ...column.map((x) => c.cx.int(x))).pieces);
    return results.length === 1 ? results[0] : results.flat();
  };
}

/** An integer beside a float, such as an exponent, as a signed i32 or i64. */
function nativeInteger(c: Call, value: Value): Inst {
  const x = c.cx.int(value);
  return x.bits > 64 ? c.refuse("its integer is too wide") : c.cx.ints.resize(x, x.bits > 32 ? 64 : 32, true).pieces[0];
}

/** An intrinsic on floats, or on vectors of them. A float that the formula gives is rounded to the result's type. */
export function floats(formula: Formula, count = formula.length - 1): Row {
  return (c) =>
    c.columns(count).map((column) => {
      const operands = column.map((x, i) => i > 0 && shapeOf(x.type).kind === "int" ? nativeInteger(c, x) : c.float(x));
      const result = formula(c, ...operands);
      return isFloat(result.type) ? narrow(c.cx, result, c.element) : result;
    });
}

/** The formula that is one float op, in the kernel's mode. */
export const unary = (op: OpInfo): Formula => (c, x) => c.b.unary(op, x, c.rounding(x.type));

/** The same with two operands. */
export const binary = (op: OpInfo): Formula => (c, x, y) => c.b.binary(op, x, y, c.rounding(x.type));

/** `x * y + z`, rounded once. For a bfloat it is an f32 rounded to odd, which can be rounded again with no harm. */
export const fused: Formula = (c, x, y, z) => {
  const { b } = c, toward = (round: number): Inst => b.emit(Op.fma, x.type, x, y, z, c.flush(x.type) | round);
  if (c.element !== bfloat || c.round !== Round.nearest) return toward(c.round);
  const inexact = b.binary(Op.fne, toward(Round.up), toward(Round.down));
  return b.bitcast(b.or(bitsOf(b, toward(Round.zero)), b.resize(inexact, Type.i32)), x.type);
};

/** The nearest number from 0 to 1; 0 for a NaN. */
export const unitInterval: Formula = (c, x) =>
  c.b.binary(Op.fmin, c.b.binary(Op.fmax, x, 0, c.flush(x.type)), 1, c.flush(x.type));

/** An `icmp` or an `fcmp` of two scalars. */
export function compared(c: Call, op: OpInfo, predicate: string | undefined, x: Value, y: Value): Inst {
  const detail = new Detail();
  detail.predicate = predicatesOf(op).find((known) => known === predicate) ??
    c.refuse("the predicate is not one of LLVM's");
  return operations[op.id]!(c.cx, Type.i1, [x, y], detail)[0];
}

/** The predicates of `icmp` or `fcmp`, in the order of LLVM's numbers for them. */
export function predicatesOf(op: OpInfo): string[] {
  const ofFloats = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
  return (op === General.fcmp ? ofFloats : "eq ne ugt uge ult ule sgt sge slt sle").split(" ");
}
