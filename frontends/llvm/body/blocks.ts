/** Reads a function's blocks. */
import { Detail } from "../../../ir/general/detail.ts";
import { Type } from "../../../ir/types.ts";
import { quoted, showName } from "../lexer/quoting.ts";
import { Token } from "../lexer/tokens.ts";
import { noWord } from "../lexer/words.ts";
import { operations } from "../operations.ts";
import type { Body, Syntax } from "./body.ts";
import { callSyntax } from "./calls.ts";
import { controlSyntax } from "./control.ts";
import { readRecord } from "./debug.ts";
import { expandDropped } from "./expand.ts";
import { memorySyntax } from "./memory.ts";
import { closePhis, computing, phi } from "./values.ts";

const syntaxes: ReadonlyMap<string, Syntax> = new Map([
  ...[...operations].map(([name, operation]) => [name, computing(operation)] as const),
  ...Object.entries({ phi, ...memorySyntax, ...controlSyntax, ...callSyntax }),
]);

function syntaxAtCursor({ lexer: { token, word }, syntaxes: known }: Body): Syntax | undefined {
  if (token !== Token.word) return undefined;
  return known.get(word, -1) ?? known.set(word, -1, syntaxes.get(word.text));
}

function failAtOpcode({ lexer, block }: Body, named: boolean): never {
  if (lexer.at(Token.word)) lexer.fail(`there is no instruction ${quoted(lexer.word.text)}`);
  if (named || !(lexer.at(Token.label) || lexer.at(Token.closeBrace))) lexer.expected("an instruction");
  return lexer.fail(`the block ${showName("%", block.name!)} ends without a terminator, such as \`br\` or \`ret\``);
}

/** Reads an instruction or a debug record, and says whether it ends its block. */
function readInstruction(body: Body): boolean {
  const { lexer } = body, { start, word, number } = lexer;
  body.origin = start;
  body.countInstructions(1);
  if (lexer.at(Token.record)) return readRecord(body), false;
  const named = lexer.accept(Token.local);
  if (named) lexer.expect(Token.equals);
  const syntax = syntaxAtCursor(body) ?? failAtOpcode(body, named);
  lexer.next();
  const detail = new Detail(), inst = syntax(body, detail);
  if (inst !== null && inst.type !== Type.void) {
    body.scope.define(inst, named ? word : noWord, named ? number : -1, start);
  } else if (named) lexer.fail("this instruction gives no value, so it cannot have a name", start);
  for (let more = body.beforeAttachments || lexer.accept(Token.comma); more; more = lexer.accept(Token.comma)) {
    const text = body.reader.metadata.attachment(null);
    if (text !== "") detail.metadata = detail.metadata === "" ? text : `${detail.metadata}, ${text}`;
  }
  body.beforeAttachments = false;
  return inst !== null && inst.op.terminator;
}

/** Steps over `uselistorder ..., { 1, 0 }`, which changes no meaning. */
export function skipUseListOrder({ lexer }: Pick<Body, "lexer">): void {
  for (let afterComma = false; !(afterComma && lexer.at(Token.openBrace)); lexer.skip()) {
    afterComma = lexer.at(Token.comma);
  }
  lexer.skip();
}

/** Reads from `{` to `}`. The scope has the function and its parameters. */
export function readBlocks(body: Body): void {
  const { lexer, scope } = body;
  body.phis = [];
  body.reader.constants.metDropped = false;
  lexer.expect(Token.openBrace);
  if (lexer.at(Token.closeBrace)) lexer.fail("a function's body needs at least one block");
  do {
    const { word, number, start } = lexer, labelled = lexer.accept(Token.label);
    body.block = scope.defineBlock(labelled ? word : noWord, labelled ? number : -1, start);
    while (!readInstruction(body));
    while (lexer.atWord("uselistorder")) skipUseListOrder(body);
    if (lexer.at(Token.end) || lexer.atWord("define") || lexer.atWord("declare")) lexer.expected("`}`");
  } while (!lexer.accept(Token.closeBrace));
  scope.fn.edgesChanged();
  scope.end();
  closePhis(body, body.phis);
  if (body.reader.constants.metDropped) expandDropped(scope.fn);
  for (const { type } of scope.untyped) body.types.structs.add(type);
  scope.untyped.clear();
}
