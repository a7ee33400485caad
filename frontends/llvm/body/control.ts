/** The syntax of terminators and of exception handling, apart from calls. */
import type { Block } from "../../../ir/block.ts";
import { General } from "../../../ir/general/ops.ts";
import { shapeOf } from "../../../ir/general/types.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Token } from "../lexer/tokens.ts";
import { showType, tokenType } from "../types.ts";
import type { Body, Syntax } from "./body.ts";
import { readArgument } from "./calls.ts";

const ret: Syntax = (body, detail) => {
  const { start } = body.lexer, type = body.types.any();
  if (type === Type.void) return body.emit(Op.return, Type.void, [], detail);
  return body.emit(Op.return, Type.void, [body.scope.value(body.types.checkValue(type, start))], detail);
};

const br: Syntax = (body, detail) => {
  const { lexer, scope, block } = body, { fn } = scope, { start } = lexer;
  if (lexer.atWord("label")) {
    fn.addEdge(block, scope.label());
    return body.emit(Op.jump, Type.void, null, detail);
  }
  const condition = scope.typedValue();
  if (condition.type !== Type.i1) lexer.fail(`a condition must be \`i1\`, not ${showType(condition.type)}`, start);
  lexer.expect(Token.comma);
  const ifTrue = scope.label();
  lexer.expect(Token.comma);
  const ifFalse = scope.label();
  // A core branch needs two different targets, and a jump would lose the use of the condition.
  if (ifTrue === ifFalse) return body.leave(General.switch, Type.void, [condition, fn.true], [ifTrue, ifTrue], detail);
  fn.addEdge(block, ifTrue);
  fn.addEdge(block, ifFalse);
  return body.emit(Op.branch, Type.void, null, detail, condition);
};

const switch_: Syntax = (body, detail) => {
  const { lexer, scope } = body, operands = [scope.typedValue()];
  lexer.expect(Token.comma);
  const labels = [scope.label()];
  lexer.expect(Token.openBracket);
  while (!lexer.accept(Token.closeBracket)) {
    lexer.countItems(1);
    operands.push(scope.typedValue());
    lexer.expect(Token.comma);
    labels.push(scope.label());
  }
  return body.leave(General.switch, Type.void, operands, labels, detail);
};

const indirectbr: Syntax = (body, detail) => {
  const address = body.scope.typedValue();
  body.lexer.expect(Token.comma);
  return body.leave(General.indirectbr, Type.void, [address], body.scope.labels(), detail);
};

const landingpad: Syntax = (body, detail) => {
  const { lexer } = body, type = body.types.value(), clauses: Inst[] = [];
  if (lexer.acceptWord("cleanup")) detail.flags = "cleanup";
  while (lexer.atWord("catch") || lexer.atWord("filter")) {
    lexer.countItems(1);
    const { start } = lexer, filters = lexer.take() === "filter", clause = body.scope.typedValue();
    if (filters !== (shapeOf(clause.type).kind === "array")) {
      lexer.fail("`filter` takes an array, and `catch` does not", start);
    }
    clauses.push(clause);
  }
  return body.emit(General.landingpad, type, clauses, detail);
};

function readPad(body: Body, word: string): Inst {
  body.lexer.expectWord(word);
  return body.scope.value(tokenType);
}

/** Reads `unwind label %next` or `unwind to caller`, as one label or none. */
function readUnwind({ lexer, scope }: Body): Block[] {
  lexer.expectWord("unwind");
  if (!lexer.acceptWord("to")) return [scope.label()];
  lexer.expectWord("caller");
  return [];
}

const funclet = (op: OpInfo): Syntax => (body, detail) => {
  const { lexer } = body, operands = [readPad(body, "within")];
  lexer.expect(Token.openBracket);
  while (lexer.nextItem(Token.closeBracket, operands.length - 1)) operands.push(readArgument(body, body.types.value()));
  return body.emit(op, tokenType, operands, detail);
};

const catchswitch: Syntax = (body, detail) => {
  const parent = readPad(body, "within"), handlers = body.scope.labels(), unwind = readUnwind(body);
  if (unwind.length === 0) detail.predicate = "caller";
  return body.leave(General.catchswitch, tokenType, [parent], handlers.concat(unwind), detail);
};

const catchret: Syntax = (body, detail) => {
  const pad = readPad(body, "from");
  body.lexer.expectWord("to");
  return body.leave(General.catchret, Type.void, [pad], [body.scope.label()], detail);
};

/** By opcode. */
export const controlSyntax: Record<string, Syntax> = {
  ret,
  br,
  switch: switch_,
  indirectbr,
  unreachable: (body, detail) => body.leave(General.unreachable, Type.void, [], [], detail),
  resume: (body, detail) => body.leave(General.resume, Type.void, [body.scope.typedValue()], [], detail),
  landingpad,
  catchpad: funclet(General.catchpad),
  cleanuppad: funclet(General.cleanuppad),
  catchswitch,
  catchret,
  cleanupret: (body, detail) =>
    body.leave(General.cleanupret, Type.void, [readPad(body, "from")], readUnwind(body), detail),
};
