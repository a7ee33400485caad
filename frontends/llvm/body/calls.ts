/** The syntax of `call`, `invoke` and `callbr`, with the upgrades that old calls of inline assembly need. */
import type { Block } from "../../../ir/block.ts";
import type { Attributes, CallDetail, Detail } from "../../../ir/general/detail.ts";
import { General } from "../../../ir/general/ops.ts";
import { quote } from "../../../ir/general/print/names.ts";
import { printType } from "../../../ir/general/print/types.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { listOf } from "../../../ir/lists.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Type } from "../../../ir/types.ts";
import { join } from "../attributes.ts";
import { Token } from "../lexer/tokens.ts";
import { fastMath, readFlags } from "../operations.ts";
import { metadataType } from "../types.ts";
import type { Body, Syntax } from "./body.ts";
import { debugIntrinsics, readDebugCall } from "./debug.ts";

/** A call's arguments. */
interface Arguments {
  /** The first place is kept for the callee. */
  readonly operands: Inst[];
  readonly attributes: Attributes[];
  /** Where each one's type starts. */
  readonly offsets: number[];
}

const noBundles: CallDetail["bundles"] = [];

/** The intrinsics that went by their pointer's type, and now need `elementtype` on that argument. */
const needElementType: readonly (readonly [RegExp, number])[] = [
  [/^llvm\.(?:preserve\.(?:array|struct)\.access\.index|aarch64\.lda?xr|arm\.lda?r?ex)\./, 0],
  [/^llvm\.(?:aarch64\.stl?xr|arm\.st[lr]ex)\./, 1],
  [/^llvm\.experimental\.gc\.statepoint\./, 2],
];

/** Reads a value of a type, or metadata as a value. */
export function readArgument({ scope, reader }: Body, type: Type): Inst {
  if (type !== metadataType) return scope.value(type);
  return scope.fn.generalConstant({ type, kind: "text", text: reader.metadata.neededOperand() });
}

function readArguments(body: Body, forwards: boolean): Arguments {
  const { lexer, types, reader } = body,
    found: Arguments = { operands: listOf(body.scope.fn.false), attributes: [], offsets: [] };
  lexer.expect(Token.open);
  while (lexer.nextItem(Token.close, found.offsets.length)) {
    if (forwards && lexer.accept(Token.ellipsis)) {
      lexer.expect(Token.close);
      break;
    }
    const { start } = lexer, type = types.value();
    found.offsets.push(start);
    found.attributes.push(reader.attributes.parameter(start));
    found.operands.push(readArgument(body, type));
  }
  return found;
}

function readBundles(body: Body, operands: Inst[]): CallDetail["bundles"] {
  const { lexer } = body;
  if (!lexer.accept(Token.openBracket)) return noBundles;
  const bundles: { tag: string; count: number }[] = [];
  while (lexer.nextItem(Token.closeBracket, bundles.length)) {
    const tag = quote(lexer.string()), first = operands.length;
    lexer.expect(Token.open);
    while (lexer.nextItem(Token.close, operands.length - first)) operands.push(readArgument(body, body.types.value()));
    bundles.push({ tag, count: operands.length - first });
  }
  return bundles;
}

/** Says what a typed pointer points to, in an attribute, unless one does already. */
function addElementType({ types }: Body, { attributes, offsets }: Arguments, index: number): void {
  if (index >= offsets.length || attributes[index].text.includes("elementtype(")) return;
  const pointee = types.pointeeAt(offsets[index]), old = attributes[index];
  if (pointee !== Type.void) attributes[index] = { ...old, text: join(old.text, `elementtype(${printType(pointee)})`) };
}

function isBlockAddress({ detail }: Inst): boolean {
  return detail?.constant?.kind === "text" && detail.constant.text.startsWith("blockaddress");
}

/**
 * Brings the constraints and arguments of inline assembly up to date, and gives the constraints. An indirect operand
 * needs `elementtype` since LLVM 14. Until LLVM 15, `callbr` passed the address of each of its labels as an argument.
 */
function upgradeAssembly(body: Body, text: string, found: Arguments, labels: number): string {
  const constraints = text.split(","), given = found.offsets.length;
  const isOld = labels > 0 && labels <= given && !text.includes("!") &&
    found.operands.slice(1 + given - labels, 1 + given).every(isBlockAddress);
  const addresses = isOld ? labels : 0;
  let index = 0;
  constraints.forEach((constraint, place) => {
    if (!/^(?:[^=~!]|=\*)/.test(constraint)) return;
    if (index >= given - addresses) constraints[place] = "!i";
    else if (/^=?\*/.test(constraint)) addElementType(body, found, index);
    index++;
  });
  if (addresses === 0) return text;
  found.operands.splice(1 + given - addresses, addresses);
  found.attributes.length -= addresses;
  return constraints.join(",");
}

function readLabels({ lexer, scope }: Body, op: OpInfo): Block[] {
  lexer.expectWord("to");
  const normal = scope.label();
  if (op === General.callbr) return [normal].concat(scope.labels());
  lexer.expectWord("unwind");
  return [normal, scope.label()];
}

function readCall(body: Body, detail: Detail, op: OpInfo, tail: string): Inst | null {
  const { lexer, types, scope, reader } = body;
  detail.flags = readFlags(lexer, fastMath);
  const convention = reader.attributes.convention();
  let prefix = join(convention, reader.attributes.parameter(-1).text), space = types.spaces.P;
  if (lexer.atWord("addrspace")) prefix = join(prefix, `addrspace(${space = types.addressSpace(0)})`);
  const { start } = lexer, written = types.any(), shape = shapeOf(written), pointer = types.pointer(space);
  if (written !== Type.void && shape.kind !== "function") types.checkValue(written, start);
  const named = lexer.at(Token.global), name = lexer.word.text, intrinsic = named && name.startsWith("llvm.");
  if (intrinsic && op === General.call && name.startsWith("dbg", 5) && debugIntrinsics.has(name)) {
    return readDebugCall(body), null;
  }

  const symbol = named ? reader.symbols.atCursor() : null;
  const assembly = lexer.atWord("asm") ? reader.constants.assembly() : null;
  let callee = assembly === null ? scope.value(pointer) : null;
  const found = readArguments(body, tail === "musttail"), { operands } = found, given = found.offsets.length;
  const attributes = reader.attributes.function(null), bundles = readBundles(body, operands);
  const labels = op === General.call ? null : readLabels(body, op);
  if (assembly !== null) {
    const constraints = upgradeAssembly(body, assembly[1], found, op === General.callbr ? labels!.length - 1 : 0);
    callee = scope.fn.generalConstant({ type: pointer, kind: "text", text: assembly[0] + quote(constraints) });
  } else if (intrinsic && types.hasTypedPointers) {
    for (const [pattern, index] of needElementType) if (pattern.test(name)) addElementType(body, found, index);
  }
  operands[0] = callee!;

  const count = found.attributes.length, result = shape.kind === "function" ? shape.result : written;
  let type = written;
  if (shape.kind !== "function" || count < given) {
    const params: Type[] = [];
    for (let i = 1; i <= count; i++) params.push(operands[i].type);
    type = types.signature(result, params, false);
  }
  if (symbol !== null && symbol.calledAs === Type.void) {
    symbol.calledAs = type;
    symbol.convention = convention;
  }
  detail.call = { type, tail, prefix, arguments: found.attributes, attributes, bundles };
  return labels === null ? body.emit(op, result, operands, detail) : body.leave(op, result, operands, labels, detail);
}

const marked = (tail: string): Syntax => (body, detail) => {
  body.lexer.expectWord("call");
  return readCall(body, detail, General.call, tail);
};

/** By the first word. */
export const callSyntax: Record<string, Syntax> = {
  call: (body, detail) => readCall(body, detail, General.call, ""),
  tail: marked("tail"),
  musttail: marked("musttail"),
  notail: marked("notail"),
  invoke: (body, detail) => readCall(body, detail, General.invoke, ""),
  callbr: (body, detail) => readCall(body, detail, General.callbr, ""),
};
