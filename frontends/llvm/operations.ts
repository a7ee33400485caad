/** What an instruction and a constant expression of one opcode have in common: its flags and the type of its result. */
import type { Detail } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Type } from "../../ir/types.ts";
import { Role } from "./lexer/keywords.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { showType, type TypeReader } from "./types.ts";

/** How the operands of an op that only computes are written. */
export type Form = "binary" | "compare" | "cast" | "address" | "member" | "list";

/** An op that only computes. */
export interface Operation {
  readonly op: OpInfo;
  readonly form: Form;
  /** The flags that it takes. */
  readonly flags: readonly string[];
  /** How many operands the form `list` or `member` has. */
  readonly count: number;
}

/** The flags of an op on floats. */
export const fastMath: readonly string[] = ["fast", "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"];

const wraps = ["nuw", "nsw"];

const rows: readonly (readonly [names: string, form: Form, flags: readonly string[], count?: number])[] = [
  ["add sub mul shl", "binary", wraps],
  ["udiv sdiv lshr ashr", "binary", ["exact"]],
  ["or", "binary", ["disjoint"]],
  ["urem srem and xor", "binary", []],
  ["fadd fsub fmul fdiv frem", "binary", fastMath],
  ["icmp", "compare", ["samesign"]],
  ["fcmp", "compare", fastMath],
  ["trunc", "cast", wraps],
  ["zext uitofp", "cast", ["nneg"]],
  ["fptrunc fpext", "cast", fastMath],
  ["sext fptoui fptosi sitofp ptrtoint ptrtoaddr inttoptr bitcast addrspacecast", "cast", []],
  ["getelementptr", "address", ["inbounds", "nusw", "nuw"]],
  ["extractvalue", "member", [], 1],
  ["insertvalue", "member", [], 2],
  ["freeze", "list", [], 1],
  ["fneg", "list", fastMath, 1],
  ["extractelement", "list", [], 2],
  ["insertelement shufflevector", "list", [], 3],
  ["select", "list", fastMath, 3],
];

/** The ops that only compute, by opcode. */
export const operations: ReadonlyMap<string, Operation> = new Map(
  rows.flatMap(([names, form, flags, count = 0]) =>
    names.split(" ").map((name) => [name, { op: General[name as keyof typeof General], form, flags, count }] as const)
  ),
);

const kept: ReadonlySet<string> = new Set(
  ("add sub xor trunc ptrtoint ptrtoaddr inttoptr bitcast addrspacecast getelementptr extractelement insertelement " +
    "shufflevector").split(" "),
);

/** Whether LLVM 22 lacks the constant expression of an op. */
export function isDropped(op: OpInfo): boolean {
  return !kept.has(op.name);
}

/** Reads the flags after an opcode. */
export function readFlags(lexer: Lexer, allowed: readonly string[]): string {
  if (!lexer.atRole(Role.flag | Role.fastMath)) return "";
  const { start } = lexer;
  for (; lexer.atRole(Role.flag | Role.fastMath); lexer.next()) {
    if (!allowed.includes(lexer.word.text)) lexer.fail(`this instruction has no flag ${quoted(lexer.word.text)}`);
  }
  return lexer.since(start);
}

/** Reads a compare's predicate. */
export function readPredicate(lexer: Lexer, op: OpInfo): string {
  return lexer.takeRole(op === General.icmp ? Role.integerPredicate : Role.floatPredicate, "a predicate");
}

/** The result of `extractvalue` from a struct whose fields are not known. */
export const unknownMember: Type = -1;

function memberType(lexer: Lexer, type: Type, indices: readonly number[], offset: number): Type {
  for (const index of indices) {
    const shape = shapeOf(type);
    if (shape.kind === "struct" && shape.fields === null) return unknownMember;
    if (shape.kind === "struct" && index < shape.fields!.length) type = shape.fields![index];
    else if (shape.kind === "array" && index < shape.count) type = shape.element;
    else lexer.fail(`${showType(type)} has no member ${index}`, offset);
  }
  return type;
}

/** The type of what any op but a cast computes. The verifier checks the rest of the operands' types. */
export function resultType(
  { lexer, types }: { readonly lexer: Lexer; readonly types: TypeReader },
  op: OpInfo,
  operands: readonly { readonly type: Type }[],
  detail: Detail,
  offset: number,
): Type {
  const { type } = operands[0], shape = shapeOf(type);
  switch (op) {
    case General.getelementptr:
      for (let i = 1; i < operands.length && shape.kind === "pointer"; i++) {
        const index = shapeOf(operands[i].type);
        if (index.kind === "vector") return types.vector(type, index.count, index.scalable);
      }
      return type;
    case General.icmp:
    case General.fcmp:
      return shape.kind === "vector" ? types.vector(Type.i1, shape.count, shape.scalable) : Type.i1;
    case General.select:
      return operands[1].type;
    case General.extractvalue:
      return memberType(lexer, type, detail.indices!, offset);
    case General.extractelement:
      return shape.kind === "vector" ? shape.element : lexer.fail("extractelement needs a vector", offset);
    case General.shufflevector: {
      const mask = shapeOf(operands[2].type);
      if (shape.kind !== "vector" || mask.kind !== "vector") return lexer.fail("shufflevector needs vectors", offset);
      return types.vector(shape.element, mask.count, mask.scalable);
    }
    default:
      return type;
  }
}

/** Reads the number after `align`. */
export function readAlignment(lexer: Lexer): number {
  const { start } = lexer, parenthesised = lexer.accept(Token.open), align = lexer.unsigned("an alignment", 2 ** 32);
  if (align === 0 || (align & align - 1) !== 0 || (align > 2 ** 31 && align !== 2 ** 32)) {
    lexer.fail("an alignment must be a power of two", start);
  }
  if (parenthesised) lexer.expect(Token.close);
  return align;
}
