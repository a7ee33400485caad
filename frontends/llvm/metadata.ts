/**
 * Reads metadata. It is checked as it is met, but a node is spelled only if a back end asks for the module's trailer.
 * Spelling copies the source, apart from the constants in it, whose pointers become opaque.
 */
import type { Constant } from "../../ir/general/detail.ts";
import { Type } from "../../ir/types.ts";
import { type ConstantReader, spellTyped } from "./constants.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import type { GlobalSymbol, Symbols } from "./symbols.ts";
import type { TypeReader, Undeclared } from "./types.ts";

/** An operand of a tuple: a string, a constant, another node's number, or null for anything else. */
export type TupleOperand = string | Constant | number | null;

/** An attachment whose node has a number. */
export interface Attachment {
  readonly kind: string;
  readonly node: number;
}

const nodeKinds: ReadonlySet<string> = new Set(
  `GenericDINode DIArgList DIAssignID DIBasicType DICommonBlock DICompileUnit DICompositeType DIDerivedType DIEnumerator
  DIExpression DIFile DIFixedPointType DIGenericSubrange DIGlobalVariable DIGlobalVariableExpression DIImportedEntity
  DILabel DILexicalBlock DILexicalBlockFile DILocalVariable DILocation DIMacro DIMacroFile DIModule DINamespace
  DIObjCProperty DIStringType DISubprogram DISubrange DISubrangeType DISubroutineType DITemplateTypeParameter
  DITemplateValueParameter`.split(/\s+/),
);

/** The metadata of one module. */
export class MetadataReader {
  /** Whether anything read since this was cleared names a node that is not defined. */
  namedMissing = false;
  private readonly lexer: Lexer;
  private readonly types: TypeReader;
  private readonly constants: ConstantReader;
  private readonly symbols: Symbols;
  /** The nodes that an earlier reading found to be undefined. */
  private readonly missing: ReadonlySet<number>;
  /** Where each definition starts, in order. */
  private readonly definitions: number[] = [];
  /** The places in `definitions` of those that mention a symbol, and what they mention. */
  private readonly mentioning: [index: number, mentions: readonly GlobalSymbol[]][] = [];
  /** By a node's number, where its body starts. */
  private readonly bodies: (number | undefined)[] = [];
  private readonly named = new Map<string, number[]>();
  /** Each use ahead of a definition: the node's number, then the offset. */
  private readonly early: number[] = [];
  /** The missing nodes that are needed all the same, and so become empty tuples. */
  private readonly madeUp = new Set<number>();
  private readonly countNodes: (amount: number) => void;
  /** Where a missing node was last named. */
  private lastMissing = 0;
  private spelled: readonly string[] | null = null;
  /** While text is being made: what is done of it, and where the rest starts in the source; else -1. */
  private done = "";
  private from = -1;
  /** The symbols that the text may mention; null for all. */
  private kept: ReadonlySet<GlobalSymbol> | null = null;

  constructor(constants: ConstantReader, symbols: Symbols, missing: ReadonlySet<number>) {
    this.lexer = constants.lexer;
    this.types = constants.types;
    this.constants = constants;
    this.symbols = symbols;
    this.missing = missing;
    this.countNodes = this.lexer.counter("metadata nodes");
  }

  /** The nodes that are named but not defined, by number. */
  undeclared(): Map<number, Undeclared> {
    const { early } = this, found = new Map<number, Undeclared>();
    for (let i = 0; i < early.length; i += 2) {
      if (this.bodies[early[i]] !== undefined || found.has(early[i])) continue;
      found.set(early[i], { shown: quoted(`!${early[i]}`), offset: early[i + 1] });
    }
    return found;
  }

  /** Reads `!0 = ...` or `!name = !{...}`. */
  definition(): void {
    const { lexer, symbols } = this, { start, token, number, word } = lexer;
    this.countNodes(1);
    symbols.mentions = [];
    lexer.next();
    lexer.expect(Token.equals);
    if (token === Token.metadataName) {
      if (!lexer.at(Token.bang)) lexer.expected("`!{`");
      if (!this.named.has(word.text)) this.named.set(word.text, []);
      this.named.get(word.text)!.push(lexer.start);
    } else if (this.bodies[number] === undefined) this.bodies[number] = lexer.start;
    else lexer.fail(`${quoted(`!${number}`)} is defined twice`, start);

    this.namedMissing = false;
    this.node();
    if (this.namedMissing) lexer.fail("this names a metadata node that is not defined", this.lastMissing);
    if (symbols.mentions.length > 0) this.mentioning.push([this.definitions.length, symbols.mentions]);
    this.definitions.push(start);
  }

  /** Reads any metadata that is not a local value, and spells it. */
  operand(): string {
    return this.spell(false);
  }

  /** The same, for a place where it cannot be left out. */
  neededOperand(): string {
    const { token, number } = this.lexer;
    if (token === Token.metadataNumber && this.missing.has(number)) this.madeUp.add(number);
    return this.operand();
  }

  /** Reads `!kind !node`. It gives an empty text if the node is not defined, as in a pasted function. */
  attachment(list: Attachment[] | null): string {
    const { lexer } = this, { start, word } = lexer;
    if (!lexer.accept(Token.metadataName)) lexer.expected("an attachment, such as `!dbg !0`");
    this.namedMissing = false;
    let text: string;
    if (lexer.at(Token.metadataNumber)) {
      list?.push({ kind: word.text, node: lexer.number });
      this.reference();
      text = lexer.since(start);
    } else text = `${lexer.since(start)} ${this.spell(true)}`;
    return this.namedMissing ? "" : text;
  }

  /** The operands of a numbered tuple; none for any other node. */
  tuple(node: TupleOperand): TupleOperand[] {
    const body = typeof node === "number" ? this.bodies[node] : undefined;
    return body === undefined ? [] : this.tupleAt(body);
  }

  /** The operands of named metadata. */
  namedTuple(name: string): TupleOperand[] {
    return this.named.get(name)?.flatMap((body) => this.tupleAt(body)) ?? [];
  }

  /** Every definition's line. A constant that mentions a symbol outside `kept` becomes `null`, as in LLVM. */
  lines(kept: ReadonlySet<GlobalSymbol> | null): readonly string[] {
    this.spelled ??= [
      ...this.definitions.map((start) => this.line(start)),
      ...[...this.madeUp].map((number) => `!${number} = !{}`),
    ];
    if (kept === null) return this.spelled;
    const lines = this.spelled.slice();
    this.kept = kept;
    for (const [index, mentions] of this.mentioning) {
      if (!mentions.every((symbol) => kept.has(symbol))) lines[index] = this.line(this.definitions[index]);
    }
    this.kept = null;
    return lines;
  }

  private line(start: number): string {
    const { lexer } = this;
    lexer.seek(start);
    lexer.next();
    const name = lexer.since(start);
    lexer.next();
    return `${name} = ${this.spell(true)}`;
  }

  private tupleAt(body: number): TupleOperand[] {
    const { lexer } = this, operands: TupleOperand[] = [];
    lexer.seek(body);
    lexer.acceptWord("distinct");
    if (!lexer.accept(Token.bang) || !lexer.accept(Token.openBrace)) return operands;
    while (lexer.nextItem(Token.closeBrace, operands.length)) {
      const { token, number, start } = lexer;
      if (this.types.atType) operands.push(this.constants.typed());
      else if (lexer.accept(Token.bang) && lexer.at(Token.string)) operands.push(lexer.string());
      else {
        lexer.seek(start);
        this.any();
        operands.push(token === Token.metadataNumber ? number : null);
      }
    }
    return operands;
  }

  private spell(isNode: boolean): string {
    const { lexer } = this;
    this.done = "";
    this.from = lexer.start;
    if (isNode) this.node();
    else this.any();
    const text = this.done + lexer.since(this.from);
    this.from = -1;
    return text;
  }

  private reference(): void {
    const { lexer } = this, { number } = lexer;
    if (number >= this.bodies.length || this.bodies[number] === undefined) {
      if (this.missing.size > 0 && this.missing.has(number)) {
        this.namedMissing = true;
        this.lastMissing = lexer.start;
      } else if (lexer.counting) this.early.push(number, lexer.start);
    }
    lexer.next();
  }

  private any(): void {
    const { lexer } = this;
    if (lexer.at(Token.metadataNumber)) this.reference();
    else if (lexer.accept(Token.bang)) {
      if (!lexer.accept(Token.string)) this.elements();
    } else if (lexer.at(Token.metadataName) || lexer.atWord("distinct")) this.node();
    else if (this.types.atType) this.constant();
    else if (!lexer.acceptWord("null")) lexer.expected("metadata");
  }

  private node(): void {
    const { lexer } = this;
    lexer.acceptWord("distinct");
    if (lexer.accept(Token.bang)) return this.elements();
    if (!lexer.at(Token.metadataName) || !nodeKinds.has(lexer.word.text)) lexer.expected("a metadata node");
    const kind = lexer.take(), labelled = kind !== "DIExpression" && kind !== "DIArgList";
    lexer.enter();
    lexer.expect(Token.open);
    for (let index = 0; lexer.nextItem(Token.close, index); index++) {
      if (labelled && !lexer.accept(Token.label)) lexer.expected("a field's name, such as `line:`");
      this.field();
    }
    lexer.leave();
  }

  private elements(): void {
    const { lexer } = this;
    lexer.enter();
    lexer.expect(Token.openBrace);
    for (let index = 0; lexer.nextItem(Token.closeBrace, index); index++) this.any();
    lexer.leave();
  }

  /** The value of a field of debug information: a number, a string, flags, a list or metadata. */
  private field(): void {
    const { lexer } = this;
    if (lexer.accept(Token.string)) return;
    if (lexer.at(Token.openBrace)) return this.elements();
    const isWord = lexer.at(Token.word) && !lexer.atWord("distinct") && !this.types.atType;
    if (!isWord && !lexer.at(Token.integer)) return this.any();
    lexer.next();
    // AMD's clang writes operations such as `DIOpDeref(i32)`.
    if (lexer.at(Token.open)) lexer.skipParentheses();
    while (lexer.accept(Token.bar)) {
      if (!lexer.accept(Token.word) && !lexer.accept(Token.integer)) lexer.expected("a flag");
    }
  }

  private constant(): void {
    const { lexer, symbols, kept } = this, spelling = this.from >= 0;
    const before = spelling && this.from < lexer.start ? lexer.since(this.from) : "",
      gap = lexer.start > lexer.previousEnd;
    const type = this.types.value();
    if (type <= Type.i64 && lexer.accept(Token.integer)) return;
    if (lexer.at(Token.local)) lexer.fail("only a debug record or intrinsic can take a local value as metadata");
    if (kept !== null) symbols.mentions = [];
    const constant = this.constants.of(type);
    if (!spelling) return;
    const gone = kept !== null && !symbols.mentions.every((symbol) => kept.has(symbol));
    this.done += `${before}${gap && before !== "" ? " " : ""}${gone ? "null" : spellTyped(constant)}`;
    this.from = lexer.previousEnd;
  }
}
