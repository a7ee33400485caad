/**
 * Older LLVM had a constant expression for most ops, and LLVM 22 has few. The others become instructions at the start of
 * the function that uses them:
 *
 *     br i1 icmp ne (ptr @weak, ptr null), ...     →     %expr = icmp ne ptr @weak, null
 *                                                        br i1 %expr, ...
 */
import type { OpInfo } from "../../op_info.ts";
import { Type } from "../../types.ts";
import type { Constant } from "../detail.ts";
import { General } from "../ops.ts";
import { shapeOf, typeOf } from "../types.ts";
import { printConstant, type Relabel } from "./constants.ts";
import { printComputation } from "./instruction.ts";
import type { Locals } from "./locals.ts";
import { printType } from "./types.ts";

const kept: ReadonlySet<OpInfo> = new Set(
  ([
    "add",
    "sub",
    "xor",
    "trunc",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
    "getelementptr",
    "extractelement",
    "insertelement",
    "shufflevector",
  ] as const).map((name) => General[name]),
);

/** An op in a constant that LLVM 22 has no expression for, if there is one. */
export function droppedOp(constant: Constant): OpInfo | null {
  if (constant.kind === "splat") return droppedOp(constant.element);
  if (constant.kind !== "expression" && constant.kind !== "aggregate") return null;
  if (constant.kind === "expression" && !kept.has(constant.op)) return constant.op;
  for (const part of constant.kind === "expression" ? constant.operands : constant.elements) {
    const op = droppedOp(part);
    if (op !== null) return op;
  }
  return null;
}

const divisions: readonly OpInfo[] = [General.udiv, General.sdiv, General.urem, General.srem];

/** A vector of the same length with another element; for a scalar, that element. */
function like(type: Type, element: Type): string {
  const shape = shapeOf(type);
  return printType(shape.kind === "vector" ? typeOf({ ...shape, element }) : element);
}

/** Prints the constants of one function. */
export class Expansion {
  /** The instructions that must stand at the start of the entry. */
  readonly lines: string[] = [];
  private readonly locals: Locals;
  private readonly relabel: Relabel;
  /** By text. A phi that lists a block twice must have one value for it. */
  private readonly names = new Map<string, string>();

  constructor(locals: Locals, relabel: Relabel) {
    this.locals = locals;
    this.relabel = relabel;
  }

  /** A constant without its type, or the name of an instruction that computes it. */
  print(constant: Constant): string {
    if (droppedOp(constant) === null) return printConstant(constant, this.relabel);
    const { type } = constant;
    if (constant.kind === "expression") {
      const { op, detail, operands } = constant, words = operands.map((operand) => this.print(operand));
      if (divisions.includes(op) && operands[1].kind !== "bits") words[1] = this.nonzero(type, words[1]);
      const typed = words.map((word, i) => `${printType(operands[i].type)} ${word}`);
      return this.emit(printComputation(op, type, detail, typed, words[1]));
    }
    const whole = printType(type), vector = shapeOf(type).kind === "vector";
    const parts = constant.kind === "splat"
      ? [constant.element]
      : constant.kind === "aggregate"
      ? constant.elements
      : [];
    const filled = parts.reduce((partial, part, i) => {
      const operands = `${whole} ${partial}, ${printType(part.type)} ${this.print(part)}`;
      return this.emit(vector ? `insertelement ${operands}, i32 ${i}` : `insertvalue ${operands}, ${i}`);
    }, "poison");
    if (constant.kind !== "splat") return filled;
    return this.emit(`shufflevector ${whole} ${filled}, ${whole} poison, ${like(type, Type.i32)} zeroinitializer`);
  }

  /** At the entry, a division runs on paths that never used it, where its divisor may be zero. */
  private nonzero(type: Type, divisor: string): string {
    const whole = printType(type), zero = this.emit(`icmp eq ${whole} ${divisor}, zeroinitializer`);
    return this.emit(`or ${whole} ${divisor}, ${this.emit(`zext ${like(type, Type.i1)} ${zero} to ${whole}`)}`);
  }

  private emit(text: string): string {
    let name = this.names.get(text);
    if (name === undefined) {
      this.names.set(text, name = this.locals.fresh("expr"));
      this.lines.push(`  ${name} = ${text}`);
    }
    return name;
  }
}
