/** The syntax of the instructions that compute, and of `phi`. */
import type { Block } from "../../../ir/block.ts";
import type { Detail } from "../../../ir/general/detail.ts";
import { printConstant } from "../../../ir/general/print/constants.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { listOf } from "../../../ir/lists.ts";
import { Op } from "../../../ir/ops.ts";
import { int32Table } from "../../../ir/side_tables.ts";
import { Type } from "../../../ir/types.ts";
import { showName } from "../lexer/quoting.ts";
import { Token } from "../lexer/tokens.ts";
import { fastMath, type Operation, readFlags, readPredicate, resultType, unknownMember } from "../operations.ts";
import type { Body, OpenPhi, Syntax } from "./body.ts";

function readOperands(body: Body, { op, form, count }: Operation, detail: Detail): Inst[] {
  const { lexer, scope, types } = body;
  if (form === "binary" || form === "compare") {
    if (form === "compare") detail.predicate = readPredicate(lexer, op);
    const type = types.value(), left = scope.value(type);
    lexer.expect(Token.comma);
    return listOf(left, scope.value(type));
  }
  if (form === "address") {
    detail.elementType = types.value();
    const base = body.nextValue();
    if (!body.more()) return listOf(base);
    const first = scope.typedValue();
    if (!body.more()) return listOf(base, first);
    const operands = listOf(base, first, scope.typedValue());
    for (; body.more(); lexer.countItems(1)) operands.push(scope.typedValue());
    return operands;
  }
  const first = scope.typedValue();
  const operands = count < 2
    ? listOf(first)
    : count < 3
    ? listOf(first, body.nextValue())
    : listOf(first, body.nextValue(), body.nextValue());
  if (form === "member") {
    lexer.expect(Token.comma);
    const indices = detail.indices = [lexer.unsigned("an index")];
    for (; body.more(); lexer.countItems(1)) indices.push(lexer.unsigned("an index"));
  }
  return operands;
}

/** An `extractvalue` whose type only a use can tell. Until then it has an opaque one, named after the member. */
function untypedMember(body: Body, { op }: Operation, operands: Inst[], detail: Detail): Inst {
  const shape = shapeOf(operands[0].type), name = `${shape.kind === "struct" ? shape.name : ""}.member`;
  const inst = body.emit(op, body.types.opaque([name, ...detail.indices!].join(".")), operands, detail);
  body.scope.untyped.add(inst);
  return inst;
}

/** The start of a struct is the same whatever its fields, so a pasted function's `getelementptr` of it needs none. */
function avoidLayout(operands: Inst[], detail: Detail): void {
  const shape = shapeOf(detail.elementType);
  if (shape.kind !== "struct" || shape.fields !== null || !operands.slice(1).every((index) => index.isZero)) return;
  detail.elementType = Type.i8;
  operands.length = 2;
}

/** The syntax of an op that only computes. */
export const computing = (operation: Operation): Syntax => (body, detail) => {
  const { lexer } = body, { op, form, flags } = operation;
  detail.flags = readFlags(lexer, flags);
  const operands = readOperands(body, operation, detail);
  if (form === "address" && operands.length > 1) avoidLayout(operands, detail);
  if (form === "cast") lexer.expectWord("to");
  const type = form === "cast" ? body.types.value() : resultType(body, op, operands, detail, body.origin);
  return type === unknownMember
    ? untypedMember(body, operation, operands, detail)
    : body.emit(op, type, operands, detail);
};

/** `phi i32 [ 0, %entry ], [ %next, %loop ]`. */
export const phi: Syntax = (body, detail) => {
  const { lexer, scope } = body, operands = listOf<Inst>(), sources: Block[] = [];
  detail.flags = readFlags(lexer, fastMath);
  const type = body.types.value();
  for (let more = lexer.at(Token.openBracket); more; more = body.more()) {
    lexer.countItems(1);
    lexer.expect(Token.openBracket);
    operands.push(scope.value(type));
    lexer.expect(Token.comma);
    sources.push(scope.block());
    lexer.expect(Token.closeBracket);
  }
  const inst = body.emit(Op.phi, type, operands, detail);
  body.phis.push({ phi: inst, sources });
  return inst;
};

/** Whether two operands are one value, or constants that are written alike. */
function alike(x: Inst, y: Inst): boolean {
  const first = x.detail?.constant, second = y.detail?.constant;
  return x === y || (!!first && !!second && printConstant(first) === printConstant(second));
}

/** Puts each phi's operands in the order of its block's predecessors, one for each. */
export function closePhis({ lexer, scope: { fn } }: Body, phis: readonly OpenPhi[]): void {
  if (phis.length === 0) return;
  // By block id: its place among the predecessors of the block that was looked at last.
  const places = int32Table(fn.blocks.length);
  let placed: Block | null = null;
  for (const { phi, sources } of phis) {
    const block = phi.block!, { predecessors } = block;
    if (block !== placed) predecessors.forEach((source, place) => places[source.id] = place);
    placed = block;
    const ordered = predecessors.map((): Inst | null => null);
    for (let i = 0; i < sources.length; i++) {
      const source = sources[i], place = places[source.id], value = phi.operand(i), earlier = ordered[place];
      if (predecessors[place] !== source) {
        lexer.fail(`the phi names ${showName("%", source.name!)}, which does not lead to its block`, phi.origin);
      }
      if (earlier !== null && !alike(earlier, value)) {
        lexer.fail(`the phi has two different values for ${showName("%", source.name!)}`, phi.origin);
      }
      ordered[place] = value;
    }
    const lacking = ordered.indexOf(null);
    if (lacking >= 0) {
      const name = showName("%", predecessors[lacking].name!);
      lexer.fail(`the phi has no value for ${name}, which leads to its block`, phi.origin);
    }
    phi.list = ordered as Inst[];
  }
}
