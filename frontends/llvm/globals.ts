/** Reads global variables, aliases and ifuncs, and the properties that functions share with them. */
import type { Constant, Global } from "../../ir/general/detail.ts";
import { quote, spellName } from "../../ir/general/print/names.ts";
import { shapeOf } from "../../ir/general/types.ts";
import { join } from "./attributes.ts";
import { Token } from "./lexer/tokens.ts";
import { readAlignment } from "./operations.ts";
import type { Reader } from "./reader.ts";
import type { GlobalSymbol } from "./symbols.ts";

const kinds = ["global", "constant", "alias", "ifunc"] as const;
const sanitizerWords = ["no_sanitize_address", "no_sanitize_hwaddress", "sanitize_address_dyninit", "sanitize_memtag"];

/** Reads a keyword and its string, such as `section ".text"`, if it is there. */
export function readStringProperty({ lexer }: Reader, word: string): string {
  return lexer.acceptWord(word) ? `${word} ${quote(lexer.string())}` : "";
}

/** Reads `comdat` or `comdat($name)`, if it is there. */
export function readComdat({ lexer, comdats }: Reader, owner: GlobalSymbol): string {
  const { start } = lexer;
  if (!lexer.acceptWord("comdat")) return "";
  let { name } = owner;
  if (lexer.accept(Token.open)) {
    if (!lexer.at(Token.comdat)) lexer.expected("a comdat's name");
    name = lexer.name;
    lexer.next();
    lexer.expect(Token.close);
  } else if (typeof name === "number") lexer.fail("the comdat of an unnamed global needs a name", start);
  const spelled = spellName(name);
  if (!comdats.has(spelled)) comdats.set(spelled, start);
  return name === owner.name ? "comdat" : `comdat($${spelled})`;
}

function readProperty(reader: Reader, owner: GlobalSymbol): string {
  const { lexer } = reader;
  if (lexer.at(Token.metadataName)) return reader.metadata.attachment(null);
  if (sanitizerWords.some((word) => lexer.atWord(word))) return lexer.take();
  return readStringProperty(reader, "section") || readStringProperty(reader, "partition") ||
    readStringProperty(reader, "code_model") || readComdat(reader, owner) ||
    lexer.expected("a property of a global, such as `align`");
}

/** Reads `@name = ...`. */
export function readGlobal(reader: Reader): [GlobalSymbol, Global] {
  const { lexer, types, symbols, constants, attributes } = reader, { start } = lexer, symbol = symbols.define();
  lexer.expect(Token.equals);
  const linkage = attributes.linkage();
  let space = types.addressSpace(0), prefix = join(linkage, space === 0 ? "" : `addrspace(${space})`);
  if (lexer.acceptWord("externally_initialized")) prefix = join(prefix, "externally_initialized");
  const kind = kinds.find((word) => lexer.acceptWord(word)) ??
    lexer.expected("`global`, `constant`, `alias` or `ifunc`");
  const isVariable = kind === "global" || kind === "constant", type = isVariable ? types.value() : types.any();
  let value: Constant | null = null;
  if (!isVariable) {
    lexer.expect(Token.comma);
    const from = lexer.start;
    value = constants.untyped() ?? constants.typed();
    const shape = shapeOf(value.type);
    space = shape.kind === "pointer" ? shape.space : lexer.fail(`an ${kind} must stand for a pointer`, from);
  } else if (!/^extern(?:al|_weak)\b/.test(linkage)) value = constants.of(type);
  symbols.addressOf(symbol, types.pointer(space), start);
  let suffix = "", align = 0;
  while (lexer.accept(Token.comma)) {
    const text = lexer.acceptWord("align") ? `align ${align = readAlignment(lexer)}` : readProperty(reader, symbol);
    if (text !== "") suffix += `, ${text}`;
  }
  const last = isVariable ? attributes.function(null) : "";
  if (last !== "") suffix += ` ${last}`;
  return [symbol, { name: symbol.name, kind, prefix, space, type, value, align, suffix }];
}
