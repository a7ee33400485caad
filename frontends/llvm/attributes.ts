/** Reads attributes, linkage and calling conventions, and respells what LLVM 22 would not accept. */
import type { Attributes } from "../../ir/general/detail.ts";
import { printType } from "../../ir/general/print/types.ts";
import { Type } from "../../ir/types.ts";
import { Role } from "./lexer/keywords.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { maxArgumentLength, maxAttributes } from "./limits.ts";
import { readAlignment } from "./operations.ts";
import type { TypeReader, Undeclared } from "./types.ts";

/** The attributes of a parameter that has none. */
export const noAttributes: Attributes = { text: "", byval: Type.void, byref: Type.void, align: 0 };

/** Two runs of words as one. */
export function join(first: string, second: string): string {
  return first === "" ? second : second === "" ? first : `${first} ${second}`;
}

/** Function attributes by key, and the groups that they name. */
export class AttributeSet {
  readonly own = new Map<string, string>();
  readonly groups: number[] = [];
}

const listOf = (item: string): string => `${item}(?:,${item})*`;
const integer = String.raw`(?:-?\d+|[us]0x[\da-fA-F]+)`;
const floatClass = "(?:all|[sq]?nan|[np]?(?:inf|norm|sub|zero))";
const argumentPatterns = {
  allockind: `"${listOf("(?:alloc|realloc|free|uninitialized|zeroed|aligned)")}"`,
  allocsize: String.raw`\d+(?:,\d+)?`,
  captures: listOf("(?:ret:)?(?:none|address(?:_is_null)?|(?:read_)?provenance)"),
  dereferenceable: integer,
  dereferenceable_or_null: integer,
  initializes: listOf(String.raw`\(${integer},${integer}\)`),
  memory: listOf(String.raw`(?:\w+:)?(?:none|read|write|readwrite)`),
  nofpclass: String.raw`${floatClass}+|\d+`,
  range: String.raw`i\d+-?\w*,${integer}`,
  uwtable: "a?sync",
  vscale_range: String.raw`\d+(?:,\d+)?`,
};

/** What each attribute that has arguments takes between its parentheses, without spaces. */
const argumentForms: ReadonlyMap<string, RegExp> = new Map(
  Object.entries(argumentPatterns).map(([word, pattern]) => [word, new RegExp(String.raw`^\((?:${pattern})\)$`)]),
);

/** The conventions whose names LLVM has dropped, by their numbers. */
const droppedConventions: ReadonlyMap<string, string> = new Map([["webkit_jscc", "cc 12"]]);

/** The attributes of one module. */
export class AttributeReader {
  private readonly lexer: Lexer;
  private readonly types: TypeReader;
  /** The groups that an earlier reading found to be undefined, which this one leaves out. */
  private readonly missing: ReadonlySet<number>;
  private readonly groups = new Map<number, Map<string, string>>();
  /** Each definition of a group: its number, and where its attributes start. */
  private readonly definitions: (readonly [group: number, start: number])[] = [];
  private spelled: readonly string[] | undefined;
  /** Where each group is first named. */
  private readonly uses = new Map<number, number>();

  constructor(lexer: Lexer, types: TypeReader, missing: ReadonlySet<number>) {
    this.lexer = lexer;
    this.types = types;
    this.missing = missing;
  }

  /** The `attributes #0 = { ... }` lines. Few back ends ask, so they are read again for their text. */
  get lines(): readonly string[] {
    return this.spelled ??= this.definitions.flatMap(([group, start]) => {
      const text = this.lexer.detour(start, () => this.function(null));
      return text === "" ? [] : [`attributes #${group} = { ${text} }`];
    });
  }

  /** The groups that are named but not defined, by number. */
  undeclared(): Map<number, Undeclared> {
    const uses = [...this.uses].filter(([group]) => !this.groups.has(group));
    return new Map(uses.map(([group, offset]) => [group, { shown: quoted(`#${group}`), offset }]));
  }

  /** Reads linkage, visibility and the like. */
  linkage(): string {
    const { lexer } = this, { start } = lexer;
    if (!lexer.atRole(Role.linkage)) return "";
    while (lexer.atRole(Role.linkage)) {
      if (lexer.take() === "thread_local" && lexer.at(Token.open)) lexer.skipParentheses();
    }
    return lexer.since(start);
  }

  /** Reads a calling convention; empty for C's. The two of kernels are named even if they are given by number. */
  convention(): string {
    const { lexer } = this, { start } = lexer;
    if (!lexer.atRole(Role.convention)) return "";
    const word = lexer.take();
    if (word === "riscv_vls_cc" && lexer.at(Token.open)) {
      lexer.skipParentheses();
      return lexer.since(start);
    }
    if (!/^cc\d*$/.test(word)) return word === "ccc" ? "" : droppedConventions.get(word) ?? word;
    const number = word === "cc" ? lexer.unsigned("a convention's number", 1023) : Number(word.slice(2));
    return number === 0 ? "" : number === 71 ? "ptx_kernel" : number === 91 ? "amdgpu_kernel" : `cc ${number}`;
  }

  /** Reads the attributes of a parameter or an argument whose type starts at an offset, or with -1 of a result. */
  parameter(typeOffset: number): Attributes {
    const { lexer } = this;
    if (!lexer.atRole(Role.parameter) && !lexer.at(Token.string)) return noAttributes;
    let text = "", from = lexer.start, byval: Type = Type.void, byref: Type = Type.void, align = 0;
    for (let count = 1; lexer.atRole(Role.parameter) || lexer.at(Token.string); count++) {
      this.checkCount(count);
      if (lexer.at(Token.string)) this.pair(null);
      else if (lexer.acceptWord("align")) align = readAlignment(lexer);
      else if (!lexer.atRole(Role.typed)) this.keyword();
      else {
        if (from < lexer.start) text = join(text, lexer.since(from));
        const word = lexer.word.text, type = this.typeArgument(typeOffset);
        if (word === "byval") byval = type;
        if (word === "byref") byref = type;
        text = join(text, `${word}(${printType(type)})`);
        from = lexer.start;
      }
    }
    return { text: from < lexer.start ? join(text, lexer.since(from)) : text, byval, byref, align };
  }

  /** Reads the attributes of a function, a call or a variable, adds them to a set if one is given, and gives their text if it `spells`. */
  function(set: AttributeSet | null, spells = true): string {
    const { lexer } = this;
    let text = "";
    for (let count = 1;; count++) {
      const { start } = lexer;
      this.checkCount(count);
      if (lexer.at(Token.group)) {
        const group = lexer.number;
        lexer.next();
        if (this.missing.has(group)) continue;
        if (!this.uses.has(group)) this.uses.set(group, start);
        set?.groups.push(group);
      } else if (lexer.at(Token.string)) this.pair(set);
      else if (lexer.atWord("preallocated")) {
        text = join(text, `preallocated(${printType(this.typeArgument(-1))})`);
        continue;
      } else if (lexer.atRole(Role.function)) {
        const word = lexer.word.text;
        this.keyword();
        set?.own.set(lexer.previousEnd === start + word.length ? word : lexer.since(start), "");
      } else return text;
      if (spells) text = join(text, lexer.since(start));
    }
  }

  /** Reads `attributes #0 = { ... }`. As in LLVM, a second definition adds to the first. */
  definition(): void {
    const { lexer } = this, set = new AttributeSet();
    lexer.next();
    if (!lexer.at(Token.group)) lexer.expected("a group's number, such as `#0`");
    const group = lexer.number;
    lexer.next();
    lexer.expect(Token.equals);
    lexer.expect(Token.openBrace);
    const { start } = lexer;
    this.function(set, false);
    if (set.groups.length > 0) lexer.fail("an attribute group cannot name another", start);
    if (!lexer.accept(Token.closeBrace)) lexer.expected("an attribute or `}`");
    this.definitions.push([group, start]);
    const earlier = this.groups.get(group);
    if (earlier === undefined) this.groups.set(group, set.own);
    else for (const [key, value] of set.own) earlier.set(key, value);
    this.checkCount(earlier?.size ?? 0);
  }

  /** A set's attributes with those of its groups. */
  resolve({ own, groups }: AttributeSet): ReadonlyMap<string, string> {
    if (own.size === 0 && groups.length === 1) return this.groups.get(groups[0]) ?? own;
    return new Map([...[...new Set(groups)].flatMap((group) => [...this.groups.get(group) ?? []]), ...own]);
  }

  private checkCount(count: number): void {
    if (count > maxAttributes) this.lexer.fail(`there are more than ${maxAttributes} attributes here`);
  }

  /** Reads `"key"` or `"key"="value"`. */
  private pair(set: AttributeSet | null): void {
    const { lexer } = this, key = lexer.string(), value = lexer.accept(Token.equals) ? lexer.string() : "";
    set?.own.set(key, value);
  }

  /** Reads an attribute with its arguments. */
  private keyword(): void {
    const { lexer } = this, word = lexer.take();
    if (word === "align" || word === "alignstack") {
      lexer.accept(Token.equals);
      readAlignment(lexer);
    } else if (argumentForms.has(word) && (word !== "uwtable" || lexer.at(Token.open))) {
      const { start } = lexer;
      lexer.skipParentheses();
      const text = lexer.since(start),
        valid = text.length < maxArgumentLength && argumentForms.get(word)!.test(text.replaceAll(" ", ""));
      if (!valid) lexer.fail(`${quoted(word)} cannot take ${quoted(text)}`, start);
    }
  }

  /** Reads an attribute such as `byval(T)`. Until LLVM 12 or 13 it could leave its type to the pointer's. */
  private typeArgument(typeOffset: number): Type {
    const { lexer, types } = this, { start } = lexer, word = lexer.take();
    if (!lexer.accept(Token.open)) {
      const pointee = typeOffset < 0 ? Type.void : types.pointeeAt(typeOffset);
      return pointee === Type.void
        ? lexer.fail(`${quoted(word)} needs a type, as in \`${word}(i32)\``, start)
        : pointee;
    }
    const type = types.any();
    lexer.expect(Token.close);
    return type;
  }
}
