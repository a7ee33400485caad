/** The module's functions, variables and aliases by name, and which of them mention which. */
import type { Constant, Name } from "../../ir/general/detail.ts";
import { Type } from "../../ir/types.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { showName } from "./lexer/quoting.ts";
import { NameTable, noWord } from "./lexer/words.ts";
import { showType } from "./types.ts";

/** What `@name` stands for. */
export class GlobalSymbol {
  readonly name: Name;
  /** Its address, once a use or its definition has given the pointer's type. */
  address: Constant | null = null;
  /** Where it is first named, and where the type of that use starts; -1 for a use with no type. */
  readonly offset: number;
  typeOffset = -1;
  /** Its place among the definitions and declarations; -1 while it has none. */
  order = -1;
  /** What its definition mentions. */
  mentions: readonly GlobalSymbol[] = [];
  /** The function type and the convention of the first call to it. */
  calledAs: Type = Type.void;
  convention = "";
  /** The last list of mentions that it was added to. */
  listedIn: readonly GlobalSymbol[] | null = null;

  constructor(name: Name, offset: number) {
    this.name = name;
    this.offset = offset;
  }
}

/** The table of a module's symbols. */
export class Symbols {
  /** In the order in which they are first named. */
  readonly all: GlobalSymbol[] = [];
  /** What the definition being read has mentioned. */
  mentions: GlobalSymbol[] = [];
  /** Whether every definition has been read once, so that reading one again defines nothing. */
  settled = false;
  private readonly lexer: Lexer;
  private readonly table = new NameTable<GlobalSymbol>();
  private readonly count: (amount: number) => void;
  private defined = 0;
  private nextNumber = 0;

  constructor(lexer: Lexer) {
    this.lexer = lexer;
    this.count = lexer.counter("functions and globals");
  }

  /** The symbol that the name at the cursor stands for. */
  atCursor(): GlobalSymbol {
    const { word, number, name, start } = this.lexer, known = this.table.get(word, number);
    if (known !== undefined) return known;
    this.count(1);
    const symbol = this.table.set(word, number, new GlobalSymbol(name, start));
    this.all.push(symbol);
    return symbol;
  }

  /** Reads a name, and notes that the definition being read mentions it. */
  mention(): GlobalSymbol {
    const symbol = this.atCursor();
    if (symbol.listedIn !== this.mentions) (symbol.listedIn = this.mentions).push(symbol);
    this.lexer.next();
    return symbol;
  }

  /** Reads a name as a pointer of this type. */
  use(type: Type, typeOffset: number): Constant {
    const { start } = this.lexer, symbol = this.mention();
    if (symbol.address === null) symbol.typeOffset = typeOffset;
    return this.addressOf(symbol, type, start);
  }

  /** Reads the name of a definition or a declaration, and starts its list of mentions. */
  define(): GlobalSymbol {
    const { lexer } = this, symbol = this.atCursor();
    this.mentions = [];
    if (!this.settled) {
      if (symbol.order >= 0) lexer.fail(`${showName("@", symbol.name)} is defined twice`);
      if (lexer.word === noWord) {
        if (lexer.number < this.nextNumber) lexer.fail(`this global must be numbered @${this.nextNumber} or higher`);
        this.nextNumber = lexer.number + 1;
      }
      this.place(symbol);
      symbol.mentions = this.mentions;
    }
    lexer.next();
    return symbol;
  }

  /** Gives a symbol the next place among the definitions. */
  place(symbol: GlobalSymbol): void {
    symbol.order = this.defined++;
  }

  /** A symbol's address. Every use and the definition must agree on its type. */
  addressOf(symbol: GlobalSymbol, type: Type, offset: number): Constant {
    const address = symbol.address ??= { type, kind: "global", name: symbol.name };
    if (address.type === type) return address;
    const name = showName("@", symbol.name), { where } = this.lexer.place(symbol.offset);
    return this.lexer.fail(`${name} is ${showType(type)} here, but ${showType(address.type)} at ${where}`, offset);
  }
}
