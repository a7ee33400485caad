/** Reads the top level of a module. */
import type { Global, Name } from "../../ir/general/detail.ts";
import { quote, spellName } from "../../ir/general/print/names.ts";
import { shapeOf } from "../../ir/general/types.ts";
import { skipUseListOrder } from "./body/blocks.ts";
import { Body } from "./body/body.ts";
import { debugIntrinsics } from "./body/debug.ts";
import { readFunction, type WrittenFunction } from "./functions.ts";
import { readGlobal } from "./globals.ts";
import { quoted, showName } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { type Missing, Reader } from "./reader.ts";
import type { GlobalSymbol } from "./symbols.ts";
import type { Undeclared } from "./types.ts";
import { declareFunction, declareVariable, inferredType } from "./undeclared.ts";

/** A function of the module. Passes change functions, so each module that is loaded needs a copy of its own. */
class FunctionSource {
  /**
   * @param first The copy that the first reading made.
   * @param again Makes another.
   */
  constructor(readonly first: WrittenFunction, readonly again: () => WrittenFunction) {}
}

const comdatKinds = ["any", "exactmatch", "largest", "nodeduplicate", "samesize"];

/** All that a text holds. */
export class WrittenModule {
  readonly reader: Reader;
  triple = "";
  dataLayout = "";
  readonly header: string[] = [];
  /** Both in the order of the text. */
  readonly globals = new Map<GlobalSymbol, Global>();
  readonly functions = new Map<GlobalSymbol, FunctionSource>();
  /** What it uses but does not declare, apart from intrinsics, which need no declaration. */
  undeclared: Undeclared[] = [];
  /** Whether it has a line that a function pasted alone would not have. */
  claimsToBeWhole = false;
  private readonly body: Body;
  private readonly comdats = new Set<string>();

  /** Reads a text. One that names groups or nodes without defining them is read again, to leave those out. */
  static read(bytes: Uint8Array): WrittenModule {
    const first = new WrittenModule(bytes, { groups: new Set(), nodes: new Set() });
    const groups = first.reader.attributes.undeclared(), nodes = first.reader.metadata.undeclared();
    if (groups.size + nodes.size === 0) return first;
    const second = new WrittenModule(bytes, { groups: new Set(groups.keys()), nodes: new Set(nodes.keys()) });
    second.undeclared = [...second.undeclared, ...groups.values(), ...nodes.values()];
    return second;
  }

  private constructor(bytes: Uint8Array, missing: Missing) {
    const { lexer, symbols } = this.reader = new Reader(bytes, missing);
    this.body = new Body(this.reader);
    for (lexer.next(); !lexer.at(Token.end);) this.readEntity();
    lexer.counting = false;
    symbols.settled = true;
    symbols.mentions = [];
    this.checkBlockAddresses();
    this.dropDebugIntrinsics();
    this.declareTheRest();
  }

  private readEntity(): void {
    const { reader } = this, { lexer } = reader;
    switch (lexer.at(Token.word) ? lexer.word.text : lexer.token) {
      case Token.metadataNumber:
      case Token.metadataName:
        return reader.metadata.definition();
      case "define":
      case "declare":
        return this.readFunction();
      case Token.global:
        return void this.globals.set(...readGlobal(reader));
      case Token.local:
        return reader.types.definition();
      case Token.comdat:
        return this.readComdat();
      case "attributes":
        return reader.attributes.definition();
      case "target":
        return this.readTarget();
      case "source_filename":
        lexer.next();
        lexer.expect(Token.equals);
        this.claimsToBeWhole = true;
        return void this.header.push(`source_filename = ${quote(lexer.string())}`);
      case "module":
        lexer.next();
        lexer.expectWord("asm");
        return void this.header.push(`module asm ${quote(lexer.string())}`);
      case "uselistorder":
      case "uselistorder_bb":
        return skipUseListOrder(reader);
      // Neither a summary for the linker nor the list of libraries that LLVM ignores is part of the module.
      case Token.summary:
      case "deplibs":
        lexer.next();
        lexer.expect(Token.equals);
        lexer.accept(Token.label);
        return lexer.skip();
      default:
        lexer.expected("a definition or a declaration", "a line that is not IR must start with `;`");
    }
  }

  private readFunction(): void {
    const { body } = this, { lexer } = body, { start } = lexer, first = readFunction(body), { symbol } = first;
    if (first.fn.blocks.length === 0) this.claimsToBeWhole = true;
    this.functions.set(symbol, new FunctionSource(first, () => lexer.detour(start, () => readFunction(body))));
  }

  private readTarget(): void {
    const { lexer, types } = this.reader;
    lexer.next();
    if (!lexer.atWord("triple") && !lexer.atWord("datalayout")) lexer.expected("`triple` or `datalayout`");
    const isTriple = lexer.take() === "triple";
    lexer.expect(Token.equals);
    this.claimsToBeWhole = true;
    if (isTriple) return void (this.triple = lexer.string());
    this.dataLayout = lexer.string();
    for (const part of this.dataLayout.split("-")) {
      if (/^[AGP]\d{1,7}$/.test(part)) types.spaces[part[0] as "A" | "G" | "P"] = Number(part.slice(1));
    }
  }

  private readComdat(): void {
    const { lexer } = this.reader, name = spellName(lexer.name);
    if (this.comdats.has(name)) lexer.fail(`${quoted(`$${name}`)} is defined twice`);
    this.comdats.add(name);
    lexer.next();
    lexer.expect(Token.equals);
    lexer.expectWord("comdat");
    // LLVM 13 renamed `noduplicates`.
    const kind = lexer.acceptWord("noduplicates")
      ? "nodeduplicate"
      : comdatKinds.find((word) => lexer.acceptWord(word));
    this.header.push(`$${name} = comdat ${kind ?? lexer.expected("a kind of comdat, such as `any`")}`);
  }

  private checkBlockAddresses(): void {
    const { lexer, constants } = this.reader, labels = new Map<GlobalSymbol, Set<Name | null>>();
    for (const { symbol, label, offset } of constants.blockAddresses) {
      if (!labels.has(symbol)) {
        labels.set(
          symbol,
          new Set(this.functions.get(symbol)?.first.fn.blocks.map(({ name }) => name)),
        );
      }
      if (!labels.get(symbol)!.has(label)) {
        lexer.fail(`${showName("@", symbol.name)} has no block named ${showName("%", label)}`, offset);
      }
    }
  }

  /** Their calls have become records, which leaves them unmentioned. */
  private dropDebugIntrinsics(): void {
    for (const symbol of this.functions.keys()) {
      if (symbol.listedIn === null && debugIntrinsics.has(String(symbol.name))) this.functions.delete(symbol);
    }
  }

  private declareTheRest(): void {
    const { reader, undeclared } = this, { symbols, comdats, types } = reader;
    // Numbered globals must be declared in rising order.
    const rank = ({ name }: GlobalSymbol): number => typeof name === "number" ? name : -1;
    for (const symbol of symbols.all.filter(({ order }) => order < 0).sort((x, y) => rank(x) - rank(y))) {
      const type = inferredType(reader, symbol), again = (): WrittenFunction => declareFunction(reader, symbol, type);
      symbols.place(symbol);
      if (shapeOf(type).kind === "function") this.functions.set(symbol, new FunctionSource(again(), again));
      else this.globals.set(symbol, declareVariable(symbol, type));
      if (String(symbol.name).startsWith("llvm.")) continue;
      undeclared.push({ shown: showName("@", symbol.name), offset: symbol.offset });
    }
    for (const [name, offset] of comdats) {
      if (this.comdats.has(name)) continue;
      this.header.push(`$${name} = comdat any`);
      undeclared.push({ shown: quoted(`$${name}`), offset });
    }
    this.undeclared = undeclared.concat(types.undeclared);
  }
}
