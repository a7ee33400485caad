/** Prints constants of any type. */
import type { OpInfo } from "../../op_info.ts";
import type { Type } from "../../types.ts";
import type { Constant, Detail } from "../detail.ts";
import { General } from "../ops.ts";
import { shapeOf } from "../types.ts";
import { quoteBytes, spellName } from "./names.ts";
import { printBits } from "./numbers.ts";
import { printType } from "./types.ts";

/** Brings a `text` constant up to date: the label in a `blockaddress` may have a new number. */
export type Relabel = (text: string) => string;

const casts: ReadonlySet<OpInfo> = new Set(
  ([
    "trunc",
    "zext",
    "sext",
    "fptrunc",
    "fpext",
    "fptoui",
    "fptosi",
    "uitofp",
    "sitofp",
    "ptrtoint",
    "ptrtoaddr",
    "inttoptr",
    "bitcast",
    "addrspacecast",
  ] as const).map((name) => General[name]),
);

/** A word after a space, or nothing. */
export function spaced(word: string): string {
  return word === "" ? "" : ` ${word}`;
}

/** The operands of an op that is written alike as an instruction and as an expression. Each comes with its type. */
export function listOperands(op: OpInfo, type: Type, operands: readonly string[], detail: Detail): string {
  const list = operands.join(", ");
  if (casts.has(op)) return `${list} to ${printType(type)}`;
  if (op === General.getelementptr) return `${printType(detail.elementType)}, ${list}`;
  return detail.indices === null ? list : `${list}, ${detail.indices.join(", ")}`;
}

function printZero(type: Type): string {
  const { kind } = shapeOf(type);
  if (kind === "int" || kind === "float") return printBits(type, 0n);
  return kind === "pointer" ? "null" : printType(type) === "token" ? "none" : "zeroinitializer";
}

function printAggregate(type: Type, elements: readonly string[]): string {
  const shape = shapeOf(type), list = elements.join(", ");
  if (shape.kind !== "struct") return shape.kind === "vector" ? `<${list}>` : `[${list}]`;
  const body = list === "" ? "{}" : `{ ${list} }`;
  return shape.packed ? `<${body}>` : body;
}

/** A constant without its type. The front end limits how deep one nests. */
export function printConstant(constant: Constant, relabel?: Relabel): string {
  const typed = (part: Constant): string => `${printType(part.type)} ${printConstant(part, relabel)}`;
  switch (constant.kind) {
    case "bits":
      return printBits(constant.type, constant.bits);
    case "zero":
      return printZero(constant.type);
    case "undef":
    case "poison":
      return constant.kind;
    case "global":
      return `@${spellName(constant.name)}`;
    case "bytes":
      return `c${quoteBytes(constant.bytes)}`;
    case "aggregate":
      return printAggregate(constant.type, constant.elements.map(typed));
    case "splat":
      return `splat (${typed(constant.element)})`;
    case "expression": {
      const { op, type, operands, detail } = constant;
      const list = listOperands(op, type, operands.map(typed), detail);
      return `${op.name}${spaced(detail.flags)}${spaced(detail.predicate)} (${list})`;
    }
    case "text":
      return relabel?.(constant.text) ?? constant.text;
  }
}
