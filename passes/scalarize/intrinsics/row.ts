/** The vocabulary of the intrinsics' tables: a call, and the ways in which a formula becomes a row. */
import type { Builder } from "../../../ir/builder.ts";
import { Flush } from "../../../ir/evaluate/float.ts";
import type { Wave } from "../../../ir/formulas/amd_lanes.ts";
import type { FloatMode } from "../../../ir/formulas/float_mode.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth, intType, isFloat, Type } from "../../../ir/types.ts";
import { narrow, widen } from "../floats.ts";
import type { Int, Integers } from "../integers.ts";
import type { Lowering } from "../lowering.ts";
import { elementOf, type Pieces, type Value } from "../pieces.ts";

/** One call of an intrinsic. Formulas take it as their float mode and their wave. */
export class Call implements FloatMode, Wave {
  readonly cx: Lowering;
  readonly b: Builder;
  readonly name: string;
  /** The call in the general function. */
  readonly inst: Inst;
  /** Whether the intrinsic flushes denormals whatever the kernel's mode. */
  flushes = false;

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
    return this.flushes ? Flush.both : this.cx.flush(type);
  }

  rounding(type: Type): number {
    return this.flush(type);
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

  /** An argument that must be a constant. */
  immediate(index: number): number {
    const value = this.scalar(index);
    return value.isConstant ? value.imm : this.refuse(`argument ${index + 1} must be a constant`);
  }

  /** The first `count` arguments, for each element of the first. A scalar serves every element. */
  columns(count: number): Value[][] {
    const all = Array.from({ length: count }, (_, index) => this.cx.elements(this.value(index)));
    if (all.some(({ length }) => length !== 1 && length !== all[0].length)) this.refuse("its vectors differ in length");
    return all[0].map((_, place) => all.map((elements) => elements[place] ?? elements[0]));
  }
}

/** Gives the pieces of a call's result. */
export type Row = (c: Call) => Pieces;

/** Rows by name, without `llvm.` and without the types that an overloaded name ends in. */
export type Rows = Readonly<Record<string, Row>>;

/** A formula on scalars. It reads as many arguments as it has parameters. */
export type Formula = (c: Call, ...operands: Inst[]) => Inst;

/** A row for each of some keys. */
export function rowsFor<T>(keys: Readonly<Record<string, T>>, make: (name: string, value: T) => Rows): Rows {
  return Object.assign({}, ...Object.entries(keys).map(([name, value]) => make(name, value)));
}

/** The same row under each of the names, which spaces part. */
export function named(names: string, row: Row): Rows {
  return Object.fromEntries(names.split(" ").map((name) => [name, row]));
}

/** An intrinsic with no result and no effect. */
export const nothing: Row = () => [];

/** An intrinsic that gives its first argument. */
export const identity: Row = (c) => c.value(0).pieces;

/** An intrinsic that is an op with no operands and no result. */
export const effect = (op: OpInfo, imm = 0): Row => (c) => (c.b.nullary(op, imm), []);

/** An intrinsic on scalars. */
export function scalar(formula: Formula): Row {
  return (c) => [formula(c, ...Array.from({ length: formula.length - 1 }, (_, index) => c.scalar(index)))];
}

/** An intrinsic on integers of any width, or on vectors of them. */
export function integers(formula: (n: Integers, ...operands: Int[]) => Int): Row {
  return (c) =>
    c.columns(formula.length - 1).flatMap((column) => formula(c.cx.ints, ...column.map((x) => c.cx.int(x))).pieces);
}

/** An operand for a formula on floats: a bfloat as an f32, and an integer as a signed i32 at the least. */
export function numberOf(c: Call, value: Value): Inst {
  if (shapeOf(value.type).kind === "float") return widen(c.cx, value);
  const x = c.cx.int(value);
  return x.bits > 64 ? c.refuse("its integer is too wide") : c.cx.ints.resize(x, x.bits > 32 ? 64 : 32, true).pieces[0];
}

/** An intrinsic on floats, or on vectors of them. A float that the formula gives is rounded to the result's type. */
export function floats(formula: Formula): Row {
  return (c) =>
    c.columns(formula.length - 1).map((column) => {
      const result = formula(c, ...column.map((value) => numberOf(c, value)));
      return isFloat(result.type) ? narrow(c.cx, result, c.element) : result;
    });
}

/** The formula that is one float op, in the kernel's mode. */
export const unary = (op: OpInfo): Formula => (c, x) => c.b.unary(op, x, c.flush(x.type));

/** The same with two operands. */
export const binary = (op: OpInfo): Formula => (c, x, y) => c.b.binary(op, x, y, c.flush(x.type));

/** `x * y + z`, rounded once. */
export const fused: Formula = (c, x, y, z) => c.b.emit(Op.fma, x.type, x, y, z, c.flush(x.type));

/** An intrinsic that moves its first argument between lanes, a word at a time. `old` is that word of another argument. */
export function wordwise(c: Call, index: number, move: (word: Inst, old: Inst) => Inst, oldIndex = index): Pieces {
  const { b } = c, others = c.value(oldIndex).pieces;
  return c.value(index).pieces.map((piece, place) => {
    const type = intType(bitWidth(piece.type)), x = b.bitcast(piece, type), old = b.bitcast(others[place], type);
    const low = move(b.resize(x, Type.i32), b.resize(old, Type.i32));
    return b.bitcast(type === Type.i64 ? b.pack(low, move(b.high(x), b.high(old))) : b.resize(low, type), piece.type);
  });
}
