/**
 * Reads types. Typed pointers become opaque as they are read: `{ i8, %T }*` and `void (i32)*` are both `ptr`.
 *
 * A named struct is interned with its fields, so one that is used before its definition is looked for there and then.
 * Under a pointer nothing is looked for, which is what lets a struct point to itself.
 */
import type { Name } from "../../ir/general/detail.ts";
import { printType } from "../../ir/general/print/types.ts";
import { isScalarType, shapeOf, typeOf } from "../../ir/general/types.ts";
import { Type } from "../../ir/types.ts";
import { quoted, showName } from "./lexer/quoting.ts";
import { nesting, Token } from "./lexer/tokens.ts";
import { NameTable } from "./lexer/words.ts";
import { maxIntegerBits } from "./limits.ts";
import { pointer, TypeMaker } from "./type_maker.ts";

const other = (text: string): Type => typeOf({ kind: "other", text });
const float = (name: string, bits: number): Type => typeOf({ kind: "float", name, bits });

/** The type of a block's name. */
const labelType: Type = other("label");
/** The type of a funclet's pad. */
export const tokenType: Type = other("token");
/** The type of metadata as an argument. */
export const metadataType: Type = other("metadata");

/** Stands in for a named type until it has been looked for. */
const unknown = typeOf({ kind: "struct", name: "", fields: null, packed: false });

const keywordTypes: ReadonlyMap<string, Type> = new Map([
  ["void", Type.void],
  ["half", Type.f16],
  ["float", Type.f32],
  ["double", Type.f64],
  ["bfloat", float("bfloat", 16)],
  ["x86_fp80", float("x86_fp80", 80)],
  ["fp128", float("fp128", 128)],
  ["ppc_fp128", float("ppc_fp128", 128)],
  ["ptr", pointer],
  ["label", labelType],
  ["token", tokenType],
  ["metadata", metadataType],
  ["x86_amx", other("x86_amx")],
  // What LLVM makes of it in old bitcode.
  ["x86_mmx", typeOf({ kind: "vector", element: Type.i64, count: 1, scalable: false })],
]);

/** A type as a message quotes it. */
export function showType(type: Type): string {
  return quoted(printType(type));
}

/** What is known of `%name` as a type. */
interface Named {
  readonly name: Name;
  /** -1 until its definition has been read. */
  type: Type;
  /** Where its definition's body starts; -1 if none has been seen. */
  body: number;
  /** Where a struct constant of this type starts, which shows its fields if nothing defines it; else -1. */
  example: number;
  reading: boolean;
}

/** Something that is used but not declared: its name with the sigil, as a message quotes it, and its first use. */
export interface Undeclared {
  readonly shown: string;
  readonly offset: number;
}

/** The types of one module. */
export class TypeReader extends TypeMaker {
  /** The named structs, each after those that it holds. */
  readonly structs = new Set<Type>();
  /** The address spaces that the data layout gives to `A`llocas, `G`lobals and the `P`rogram. */
  readonly spaces = { A: 0, G: 0, P: 0 };
  /** The named types that are held by value, but not defined. */
  readonly undeclared: Undeclared[] = [];
  /** Where the type that was read last starts. */
  lastStart = 0;
  /** Whether a pointer with a `*` has been read. */
  hasTypedPointers = false;
  private readonly named = new NameTable<Named>();
  /** The names without a type yet that the type being read holds by value. */
  private pending: Named[] = [];
  /** How far the text has been searched for definitions. */
  private searched = 0;
  /** Where the last pointer suffix starts, and where to stop reading suffixes. */
  private lastSuffix = -1;
  private stop = Infinity;

  /** Whether a type starts at the cursor. */
  get atType(): boolean {
    const { token, word } = this.lexer;
    if (token === Token.word) return word.type >= 0 || word.text === "target" || this.keywordType() >= 0;
    return token === Token.local || token === Token.openBracket || token === Token.openBrace || token === Token.less;
  }

  /** Reads the type of a value: not void, a label or a function. */
  value(): Type {
    const { start } = this.lexer, type = this.any();
    return type !== Type.void && isScalarType(type) ? type : this.checkValue(type, start);
  }

  /** Reads any type. */
  any(): Type {
    const { start } = this.lexer;
    for (;;) {
      const type = this.nested();
      this.lastStart = start;
      if (this.pending.length === 0) return type;
      this.resolvePending(start);
      this.lexer.seek(start);
    }
  }

  /** What the typed pointer written at this offset points to; void if it is opaque. */
  pointeeAt(offset: number): Type {
    const { lexer } = this;
    return lexer.detour(offset, () => {
      this.lastSuffix = -1;
      this.any();
      if (this.lastSuffix < 0 || lexer.bytes[lexer.previousEnd - 1] !== Token.star) return Type.void;
      this.stop = this.lastSuffix;
      lexer.seek(offset);
      const pointee = this.any();
      this.stop = Infinity;
      return pointee;
    });
  }

  /** Reads `addrspace(3)`, if it is there. */
  addressSpace(otherwise: number): number {
    const { lexer } = this;
    if (!lexer.acceptWord("addrspace")) return otherwise;
    lexer.expect(Token.open);
    const { start } = lexer;
    let space: number;
    if (lexer.at(Token.string)) {
      const letter = lexer.string();
      if (letter !== "A" && letter !== "G" && letter !== "P") return lexer.fail('expected "A", "G" or "P"', start);
      space = this.spaces[letter];
    } else space = lexer.unsigned("an address space", 2 ** 24 - 1);
    lexer.expect(Token.close);
    return space;
  }

  /** Reads `%name = type ...`. */
  definition(): void {
    const { lexer } = this, { start } = lexer, named = this.lookUp();
    lexer.next();
    lexer.expect(Token.equals);
    lexer.expectWord("type");
    if (named.body < 0) named.body = lexer.start;
    if (named.body !== lexer.start) lexer.fail(`the type ${showName("%", named.name)} is defined twice`, start);
    if (named.type < 0) this.define(named);
    else if (!lexer.acceptWord("opaque")) this.any();
  }

  /** Stops unless a value can have the type that starts at an offset. */
  checkValue(type: Type, start: number): Type {
    if (type === Type.void || type === labelType || shapeOf(type).kind === "function") {
      this.lexer.fail(`a value cannot have the type ${showType(type)}`, start);
    }
    return type;
  }

  /** Reads a type with its suffixes, and leaves the names that it cannot resolve in `pending`. */
  private nested(): Type {
    const { lexer } = this, { start } = lexer, held = this.pending.length;
    let type = lexer.token === Token.word && lexer.word.type >= 0 ? this.keyword() : this.primary();
    while (lexer.start < this.stop) {
      if (lexer.token === Token.open) type = this.functionType(type, start);
      else if (lexer.token === Token.star || lexer.atWord("addrspace")) {
        if (type === Type.void || type === labelType) lexer.fail(`nothing can point to ${showType(type)}`);
        this.lastSuffix = lexer.start;
        this.hasTypedPointers = true;
        type = this.pointer(this.addressSpace(0));
        lexer.expect(Token.star);
        if (this.pending.length > held) this.pending.length = held;
      } else break;
    }
    return type;
  }

  private keyword(): Type {
    const { type } = this.lexer.word;
    this.lexer.next();
    return type === pointer ? this.pointer(this.addressSpace(0)) : type;
  }

  /** The type that the keyword at the cursor names, or -1. */
  private keywordType(): Type {
    const { word } = this.lexer;
    if (!/^i\d+$/.test(word.text)) return word.type = keywordTypes.get(word.text) ?? -1;
    const bits = Number(word.text.slice(1));
    if (bits < 1 || bits > maxIntegerBits) this.lexer.fail(`an integer must have from 1 to ${maxIntegerBits} bits`);
    return word.type = this.make({ kind: "int", bits }, []);
  }

  private primary(): Type {
    const { lexer } = this;
    if (lexer.at(Token.local)) {
      const named = this.lookUp();
      lexer.next();
      if (named.type >= 0) return named.type;
      this.pending.push(named);
      return unknown;
    }
    if (lexer.at(Token.word) && this.keywordType() >= 0) return this.keyword();
    lexer.enter();
    let type: Type;
    if (lexer.accept(Token.openBracket)) type = this.arrayType();
    else if (lexer.at(Token.openBrace)) type = this.struct(this.fields(), false);
    else if (lexer.accept(Token.less)) {
      type = lexer.at(Token.openBrace) ? this.struct(this.fields(), true) : this.vectorType();
      lexer.expect(Token.greater);
    } else type = lexer.acceptWord("target") ? this.targetType() : lexer.expected("a type");
    lexer.leave();
    return type;
  }

  private element(): Type {
    const { start } = this.lexer, type = this.checkValue(this.nested(), start);
    if (type === metadataType || type === tokenType) this.lexer.fail(`nothing can hold ${showType(type)}`, start);
    return type;
  }

  private fields(): Type[] {
    const fields: Type[] = [];
    this.lexer.next();
    while (this.lexer.nextItem(Token.closeBrace, fields.length)) fields.push(this.element());
    return fields;
  }

  private arrayType(): Type {
    const { lexer } = this, count = lexer.unsigned("an array's length", Number.MAX_SAFE_INTEGER);
    lexer.expectWord("x");
    const element = this.element();
    lexer.expect(Token.closeBracket);
    return this.array(element, count);
  }

  private vectorType(): Type {
    const { lexer } = this, scalable = lexer.acceptWord("vscale");
    if (scalable) lexer.expectWord("x");
    if (lexer.at(Token.integer) && lexer.number === 0) lexer.fail("a vector cannot be empty");
    const count = lexer.unsigned("a vector's length");
    lexer.expectWord("x");
    const { start } = lexer, element = this.element(), { kind } = shapeOf(element);
    if (element !== unknown && (kind === "struct" || kind === "array" || kind === "vector")) {
      lexer.fail(`a vector cannot hold ${showType(element)}`, start);
    }
    return this.vector(element, count, scalable);
  }

  private targetType(): Type {
    const { lexer } = this, { start } = lexer;
    lexer.expect(Token.open);
    lexer.string();
    let text = lexer.since(start).replace("( ", "(");
    const parts: Type[] = [];
    while (lexer.nextItem(Token.close, 1)) {
      if (lexer.at(Token.integer)) text += `, ${lexer.unsigned("a parameter")}`;
      else text += `, ${printType(parts[parts.push(this.nested()) - 1])}`;
    }
    return this.make({ kind: "other", text: `target${text})` }, parts);
  }

  private functionType(result: Type, start: number): Type {
    const { lexer } = this, params: Type[] = [];
    if (result !== Type.void) this.checkValue(result, start);
    lexer.enter();
    lexer.next();
    let variadic = false;
    while (!variadic && lexer.nextItem(Token.close, params.length)) {
      const { start } = lexer;
      if (lexer.accept(Token.ellipsis)) variadic = true;
      else params.push(this.checkValue(this.nested(), start));
    }
    if (variadic) lexer.expect(Token.close);
    lexer.leave();
    return this.signature(result, params, variadic);
  }

  private lookUp(): Named {
    const { word, number, name } = this.lexer;
    return this.named.get(word, number) ?? this.named.set(word, number, undefinedType(name));
  }

  private resolvePending(offset: number): void {
    const { lexer, pending, stop } = this;
    this.pending = [];
    this.stop = Infinity;
    for (const named of pending) {
      if (named.type >= 0) continue;
      if (named.reading) lexer.fail(`the type ${showName("%", named.name)} holds itself`, offset);
      if (named.body < 0) this.search(named);
      if (named.body < 0) this.undeclared.push({ shown: showName("%", named.name), offset });
      if (named.body < 0 && named.example < 0) this.nameStruct(named, null, false);
      else lexer.detour(named.body < 0 ? named.example : named.body, () => this.define(named));
    }
    this.stop = stop;
  }

  /** Notes where types are defined, from where the last search ended, until this one is found. */
  private search(wanted: Named): void {
    const { lexer } = this;
    for (lexer.seek(this.searched); wanted.body < 0 && !lexer.at(Token.end);) {
      const { token, word, number, name } = lexer;
      lexer.next();
      if (token !== Token.local) continue;
      const { start } = lexer, packed = lexer.accept(Token.less), shows = lexer.at(Token.openBrace);
      if (!shows && (packed || !lexer.accept(Token.equals) || !lexer.acceptWord("type"))) continue;
      const named = this.named.get(word, number) ?? this.named.set(word, number, undefinedType(name));
      if (shows && named.example < 0) named.example = start;
      if (!shows && named.body < 0) named.body = lexer.start;
    }
    this.searched = lexer.start;
  }

  private define(named: Named): void {
    const { lexer } = this;
    if (lexer.acceptWord("opaque")) return this.nameStruct(named, null, false);
    const literal = !lexer.at(Token.local);
    named.reading = true;
    lexer.enter();
    const type = named.body < 0 ? this.typeOfExample() : this.any(), shape = shapeOf(type);
    lexer.leave();
    named.reading = false;
    if (literal && shape.kind === "struct") this.nameStruct(named, shape.fields, shape.packed);
    else named.type = type;
  }

  /** The type that the struct constant at the cursor has, going by its elements. */
  private typeOfExample(): Type {
    const { lexer } = this, packed = lexer.accept(Token.less), fields: Type[] = [];
    lexer.next();
    while (lexer.nextItem(Token.closeBrace, fields.length)) {
      fields.push(this.value());
      while (!lexer.at(Token.comma) && nesting(lexer.token) >= 0) lexer.skip();
    }
    return this.struct(fields, packed);
  }

  private nameStruct(named: Named, fields: readonly Type[] | null, packed: boolean): void {
    // The name is copied, because a type outlives its module and a slice would keep the whole source alive.
    const name = [...String(named.name)].join("");
    this.structs.add(named.type = this.make({ kind: "struct", name, fields, packed }, fields ?? []));
  }
}

function undefinedType(name: Name): Named {
  return { name, type: -1, body: -1, example: -1, reading: false };
}
