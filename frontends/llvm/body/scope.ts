/** The values and blocks of the function being read, by name. Either may be used before its definition. */
import { Block } from "../../../ir/block.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Name } from "../../../ir/general/detail.ts";
import { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import type { Lexer } from "../lexer/lexer.ts";
import { showName } from "../lexer/quoting.ts";
import { Token } from "../lexer/tokens.ts";
import { NameTable, noWord, type Word } from "../lexer/words.ts";
import type { Reader } from "../reader.ts";
import { showType } from "../types.ts";

/** A use ahead of the definition. */
interface Early {
  readonly name: Name;
  readonly offset: number;
  readonly standIn: Inst | Block;
}

/** One scope serves each of a module's functions in turn. A name is a word, or a number if the word is `noWord`. */
export class Scope {
  fn!: Fn;
  /** The results of `extractvalue` from a struct with no known fields. Each takes its type from its first use. */
  readonly untyped = new Set<Inst>();
  private readonly reader: Reader;
  private readonly lexer: Lexer;
  private readonly table = new NameTable<Inst | Block>();
  private early: Early[] = [];
  private nextNumber = 0;

  constructor(reader: Reader) {
    this.reader = reader;
    this.lexer = reader.lexer;
  }

  /** Starts on a function. */
  begin(fn: Fn): void {
    this.fn = fn;
    this.table.clear();
    this.early = [];
    this.nextNumber = 0;
  }

  /** Checks that all that was used has been defined. */
  end(): void {
    for (const { name, offset, standIn } of this.early) {
      const isBlock = standIn instanceof Block;
      if (isBlock ? standIn.id >= 0 : standIn.replacement !== null) continue;
      this.lexer.fail(`the function has no ${isBlock ? "block" : "value"} named ${showName("%", name)}`, offset);
    }
  }

  /** Reads a type, and a value of it. */
  typedValue(): Inst {
    return this.value(this.reader.types.value());
  }

  /** Reads a value of a type. */
  value(type: Type): Inst {
    const { lexer } = this, { token, number } = lexer;
    if (token === Token.local) return this.local(type);
    if (token !== Token.integer || type > Type.i64 || Number.isNaN(number)) {
      return this.fn.generalConstant(this.reader.constants.of(type));
    }
    lexer.next();
    return this.fn.constant(type, number | 0, Math.floor(number / 2 ** 32));
  }

  private local(type: Type): Inst {
    const { lexer } = this;
    let value = this.table.get(lexer.word, lexer.number);
    if (value === undefined) {
      value = this.await(new Inst(-1, Op.undef, type, null, null, null, null, 0, 0, lexer.start));
    }
    if (!(value instanceof Inst)) return lexer.fail(`${showName("%", lexer.name)} is a block, not a value`);
    if (value.type !== type) this.retype(value, type, lexer.name, lexer.start);
    lexer.next();
    return value;
  }

  /** Deals with a use whose type is not the value's. */
  private retype(value: Inst, type: Type, name: Name, offset: number): void {
    if (this.untyped.delete(value)) return void Object.assign(value, { type });
    const how = value.id < 0 ? `is used at ${this.lexer.place(value.origin).where} as` : "is";
    this.lexer.fail(
      `${showName("%", name)} ${how} ${showType(value.type)}, but is used here as ${showType(type)}`,
      offset,
    );
  }

  private await<T extends Inst | Block>(standIn: T): T {
    const { word, number, name, start } = this.lexer;
    this.table.set(word, number, standIn);
    this.early.push({ name, offset: start, standIn });
    return standIn;
  }

  /** Reads `label %name`. */
  label(): Block {
    this.lexer.expectWord("label");
    return this.block();
  }

  /** Reads `[label %a, label %b]`. */
  labels(): Block[] {
    const labels: Block[] = [];
    this.lexer.expect(Token.openBracket);
    while (this.lexer.nextItem(Token.closeBracket, labels.length)) labels.push(this.label());
    return labels;
  }

  /** Reads a block's name. */
  block(): Block {
    const { lexer } = this;
    if (!lexer.at(Token.local)) lexer.expected("a block's name");
    const block = this.table.get(lexer.word, lexer.number) ?? this.await(new Block(-1, this.fn));
    if (!(block instanceof Block)) return lexer.fail(`${showName("%", lexer.name)} is a value, not a block`);
    block.name = lexer.name;
    lexer.next();
    return block;
  }

  /** Gives a value its name. With no word and a number of -1, it takes the next number. */
  define(value: Inst, word: Word, number: number, offset: number): void {
    if (word === noWord) number = this.claim(number, offset);
    const name = value.detail!.name = word === noWord ? number : word.text, earlier = this.table.get(word, number);
    if (earlier !== undefined) {
      if (!(earlier instanceof Inst) || earlier.id >= 0) this.clash(earlier, name, offset);
      if (earlier.type !== value.type) this.retype(value, earlier.type, name, earlier.origin);
      earlier.replacement = value;
    }
    this.table.set(word, number, value);
  }

  /** Starts a block, named as a value is. */
  defineBlock(word: Word, number: number, offset: number): Block {
    if (word === noWord) number = this.claim(number, offset);
    const name = word === noWord ? number : word.text;
    const block = this.table.get(word, number) ?? this.table.set(word, number, new Block(-1, this.fn));
    if (!(block instanceof Block) || block.id >= 0) this.clash(block, name, offset);
    block.name = name;
    block.id = this.fn.blocks.push(block) - 1;
    return block;
  }

  private claim(number: number, offset: number): number {
    if (number < 0) return this.nextNumber++;
    if (number < this.nextNumber) {
      const help = "numbers must rise through a function, and an unnamed parameter, block or result takes one too";
      this.lexer.fail(`this must be numbered %${this.nextNumber} or higher`, offset, help);
    }
    this.nextNumber = number + 1;
    return number;
  }

  private clash(earlier: Inst | Block, name: Name, offset: number): never {
    const fault = earlier.id >= 0 ? "is defined twice" : "is used both as a block and as a value";
    this.lexer.fail(`${showName("%", name)} ${fault}`, offset);
  }
}
