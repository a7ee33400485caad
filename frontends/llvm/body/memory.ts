/** The syntax of the instructions that use memory. */
import type { Detail } from "../../../ir/general/detail.ts";
import { General } from "../../../ir/general/ops.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { listOf } from "../../../ir/lists.ts";
import { Type } from "../../../ir/types.ts";
import { Role } from "../lexer/keywords.ts";
import { Token } from "../lexer/tokens.ts";
import { readAlignment } from "../operations.ts";
import type { Body, Syntax } from "./body.ts";

function readOrdering({ lexer }: Body, detail: Detail): void {
  if (lexer.acceptWord("syncscope")) {
    lexer.expect(Token.open);
    detail.scope = lexer.string();
    lexer.expect(Token.close);
  }
  detail.ordering = lexer.takeRole(Role.ordering, "an ordering, such as `seq_cst`");
}

function readAlign(body: Body, detail: Detail): void {
  if (!body.more()) return;
  body.lexer.expectWord("align");
  detail.align = readAlignment(body.lexer);
}

const alloca: Syntax = (body, detail) => {
  const { lexer, types } = body;
  if (lexer.acceptWord("inalloca")) detail.flags = "inalloca";
  if (lexer.acceptWord("swifterror")) detail.flags = `${detail.flags} swifterror`.trim();
  detail.elementType = types.value();
  let operands: Inst[] = [], space = 0, more = body.more();
  if (more && !lexer.atWord("align") && !lexer.atWord("addrspace")) {
    operands = [body.scope.typedValue()];
    more = body.more();
  }
  if (more && lexer.acceptWord("align")) {
    detail.align = readAlignment(lexer);
    more = body.more();
  }
  if (more) space = lexer.atWord("addrspace") ? types.addressSpace(0) : lexer.expected("`addrspace` or an attachment");
  return body.emit(General.alloca, types.pointer(space), operands, detail);
};

const load: Syntax = (body, detail) => {
  const { lexer } = body, atomic = lexer.acceptWord("atomic");
  detail.volatile = lexer.acceptWord("volatile");
  const type = body.types.value(), address = body.nextValue();
  if (atomic) readOrdering(body, detail);
  readAlign(body, detail);
  return body.emit(atomic || detail.volatile ? General.orderedLoad : General.load, type, listOf(address), detail);
};

const store: Syntax = (body, detail) => {
  const { lexer } = body, atomic = lexer.acceptWord("atomic");
  detail.volatile = lexer.acceptWord("volatile");
  const operands = listOf(body.scope.typedValue(), body.nextValue());
  if (atomic) readOrdering(body, detail);
  readAlign(body, detail);
  return body.emit(General.store, Type.void, operands, detail);
};

const atomicrmw: Syntax = (body, detail) => {
  detail.volatile = body.lexer.acceptWord("volatile");
  detail.predicate = body.lexer.takeRole(Role.update, "an operation, such as `add`");
  const operands = listOf(body.scope.typedValue(), body.nextValue());
  readOrdering(body, detail);
  readAlign(body, detail);
  return body.emit(General.atomicrmw, operands[1].type, operands, detail);
};

const cmpxchg: Syntax = (body, detail) => {
  const { lexer } = body;
  if (lexer.acceptWord("weak")) detail.flags = "weak";
  detail.volatile = lexer.acceptWord("volatile");
  const operands = listOf(body.scope.typedValue(), body.nextValue(), body.nextValue());
  readOrdering(body, detail);
  detail.ordering += ` ${lexer.takeRole(Role.ordering, "the ordering for a failure")}`;
  readAlign(body, detail);
  return body.emit(General.cmpxchg, body.types.struct([operands[1].type, Type.i1], false), operands, detail);
};

const fence: Syntax = (body, detail) => {
  readOrdering(body, detail);
  return body.emit(General.fence, Type.void, [], detail);
};

const vaArg: Syntax = (body, detail) => {
  const list = body.scope.typedValue();
  body.lexer.expect(Token.comma);
  return body.emit(General.va_arg, body.types.value(), [list], detail);
};

/** By opcode. */
export const memorySyntax: Record<string, Syntax> = { alloca, load, store, atomicrmw, cmpxchg, fence, va_arg: vaArg };
