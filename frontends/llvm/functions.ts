/** Reads `define` and `declare`. */
import { Fn } from "../../ir/function.ts";
import { type Attributes, Detail, type Name } from "../../ir/general/detail.ts";
import { Type } from "../../ir/types.ts";
import { AttributeSet, join } from "./attributes.ts";
import { readBlocks } from "./body/blocks.ts";
import type { Body } from "./body/body.ts";
import { spellTyped } from "./constants.ts";
import { readComdat, readStringProperty } from "./globals.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { noWord, type Word } from "./lexer/words.ts";
import type { Attachment } from "./metadata.ts";
import { readAlignment } from "./operations.ts";
import type { Reader } from "./reader.ts";
import type { GlobalSymbol } from "./symbols.ts";

/**
 * A function as it is written. Its `detail` and `kernel` wait for the attribute groups and metadata that follow it. It is a
 * class because a literal would keep the function alive, as `ir/lists.ts` explains.
 */
export class WrittenFunction {
  constructor(
    readonly fn: Fn,
    readonly symbol: GlobalSymbol,
    readonly prefix: string,
    readonly suffix: string,
    readonly variadic: boolean,
    readonly convention: string,
    readonly attributes: AttributeSet,
    readonly attachments: readonly Attachment[],
  ) {}
}

interface Parameter {
  readonly type: Type;
  readonly attributes: Attributes;
  readonly word: Word;
  readonly number: number;
  readonly offset: number;
}

const decoder = new TextDecoder();

/** A symbol's name as a user types it. */
export function displayName(name: Name): string {
  if (typeof name === "number" || !/[\x80-\xff]/.test(name)) return String(name);
  return decoder.decode(Uint8Array.from(name, (character) => character.charCodeAt(0)));
}

function readParameters({ lexer, types, attributes }: Reader): [parameters: Parameter[], variadic: boolean] {
  const parameters: Parameter[] = [];
  lexer.expect(Token.open);
  while (lexer.nextItem(Token.close, parameters.length)) {
    if (lexer.accept(Token.ellipsis)) {
      lexer.expect(Token.close);
      return [parameters, true];
    }
    const offset = lexer.start, type = types.value(), own = attributes.parameter(offset), { word, number } = lexer;
    const named = lexer.accept(Token.local);
    parameters.push({ type, attributes: own, word: named ? word : noWord, number: named ? number : -1, offset });
  }
  return [parameters, false];
}

function readAttachments({ lexer, metadata }: Reader, list: Attachment[]): string {
  let text = "";
  while (lexer.at(Token.metadataName)) text = join(text, metadata.attachment(list));
  return text;
}

/** Reads from after the parameters up to the attachments. */
function readSuffix(reader: Reader, symbol: GlobalSymbol, set: AttributeSet, offset: number): string {
  const { lexer, types } = reader;
  let text = lexer.atWord("unnamed_addr") || lexer.atWord("local_unnamed_addr") ? lexer.take() : "";
  let space = types.spaces.P;
  if (lexer.atWord("addrspace")) text = join(text, `addrspace(${space = types.addressSpace(0)})`);
  reader.symbols.addressOf(symbol, types.pointer(space), offset);
  text = join(text, reader.attributes.function(set));
  text = join(join(text, readStringProperty(reader, "section")), readStringProperty(reader, "partition"));
  text = join(text, readComdat(reader, symbol));
  if (lexer.acceptWord("align")) text = join(text, `align ${readAlignment(lexer)}`);
  text = join(text, readStringProperty(reader, "gc"));
  for (const word of ["prefix", "prologue", "personality"]) {
    if (!lexer.acceptWord(word)) continue;
    const constant = reader.constants.typed(), target = reader.symbols.mentions.at(-1);
    // A personality is called, though by no instruction.
    if (word === "personality" && constant.kind === "global" && target?.calledAs === Type.void) {
      target.calledAs = types.signature(Type.i32, [], true);
    }
    text = join(text, `${word} ${spellTyped(constant)}`);
  }
  return text;
}

/** Reads a function, with its body if it is defined. */
export function readFunction(body: Body): WrittenFunction {
  const { reader, lexer, types, scope } = body, { start } = lexer, defined = lexer.take() === "define";
  const attachments: Attachment[] = [], attributes = new AttributeSet();
  const leading = defined ? "" : readAttachments(reader, attachments), linkage = reader.attributes.linkage();
  const wrong = (defined ? /^(?:extern_weak|appending|common)\b/ : /^(?:private|internal|linkonce|weak|av|ap|com)\w*/)
    .exec(linkage);
  if (wrong !== null) {
    lexer.fail(`a function's ${defined ? "definition" : "declaration"} cannot be ${quoted(wrong[0])}`, start);
  }
  const convention = reader.attributes.convention();
  const prefix = join(join(leading, linkage), join(convention, reader.attributes.parameter(-1).text));
  const from = lexer.start, result = types.any();
  if (result !== Type.void) types.checkValue(result, from);
  if (!lexer.at(Token.global)) lexer.expected("the function's name");
  const symbol = reader.symbols.define(), [parameters, variadic] = readParameters(reader);
  let suffix = readSuffix(reader, symbol, attributes, start);
  if (defined) suffix = join(suffix, readAttachments(reader, attachments));

  const fn = new Fn(displayName(symbol.name), null, parameters.map(({ type }) => type), result);
  scope.begin(fn);
  parameters.forEach(({ attributes, word, number, offset }, index) => {
    const param = fn.params[index];
    (param.detail = new Detail()).attributes = attributes;
    param.origin = offset;
    scope.define(param, word, number, offset);
  });
  if (defined) readBlocks(body);
  return new WrittenFunction(fn, symbol, prefix, suffix, variadic, convention, attributes, attachments);
}
