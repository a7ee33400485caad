/** The readers of the things that can stand anywhere in a module, over one lexer. */
import { AttributeReader } from "./attributes.ts";
import { ConstantReader } from "./constants.ts";
import { Lexer } from "./lexer/lexer.ts";
import { MetadataReader } from "./metadata.ts";
import { Symbols } from "./symbols.ts";
import { TypeReader } from "./types.ts";

/** The attribute groups and metadata nodes that a text names but does not define. */
export interface Missing {
  readonly groups: ReadonlySet<number>;
  readonly nodes: ReadonlySet<number>;
}

/** The state of one reading of a module. */
export class Reader {
  readonly lexer: Lexer;
  readonly types: TypeReader;
  readonly symbols: Symbols;
  readonly constants: ConstantReader;
  readonly attributes: AttributeReader;
  readonly metadata: MetadataReader;
  /** The comdats that are used, as they are spelled after `$`, and where. */
  readonly comdats = new Map<string, number>();

  constructor(bytes: Uint8Array, missing: Missing) {
    const lexer = this.lexer = new Lexer(bytes), types = this.types = new TypeReader(lexer);
    this.symbols = new Symbols(lexer);
    this.constants = new ConstantReader(lexer, types, this.symbols);
    this.attributes = new AttributeReader(lexer, types, missing.groups);
    this.metadata = new MetadataReader(this.constants, this.symbols, missing.nodes);
  }
}
