/** Reads constants. The expressions that LLVM 22 no longer has, such as `icmp` and `zext`, are read like the rest. */
import { generalFault } from "../../ir/checks/general/mod.ts";
import { type Constant, Detail, type Name } from "../../ir/general/detail.ts";
import { General } from "../../ir/general/ops.ts";
import { printConstant } from "../../ir/general/print/constants.ts";
import { quote, spellName } from "../../ir/general/print/names.ts";
import { printType } from "../../ir/general/print/types.ts";
import { isScalarType, shapeOf } from "../../ir/general/types.ts";
import { Inst, noOrigin } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Lexer } from "./lexer/lexer.ts";
import { quoted } from "./lexer/quoting.ts";
import { Token } from "./lexer/tokens.ts";
import { maxCounts } from "./limits.ts";
import { readNumber } from "./numbers.ts";
import {
  isDropped,
  type Operation,
  operations,
  readFlags,
  readPredicate,
  resultType,
  unknownMember,
} from "./operations.ts";
import type { GlobalSymbol, Symbols } from "./symbols.ts";
import { metadataType, showType, tokenType, type TypeReader } from "./types.ts";

/** A constant with its type before it. */
export function spellTyped(constant: Constant): string {
  return `${printType(constant.type)} ${printConstant(constant)}`;
}

function loose(op: OpInfo, type: Type, imm: number, detail: Detail | null): Inst {
  const inst = new Inst(0, op, type, null, null, null, null, imm, 0, noOrigin);
  inst.detail = detail;
  return inst;
}

/** A constant as an operand that belongs to no function, for the verifier to look at. */
function asOperand(constant: Constant): Inst {
  const { type, kind } = constant;
  if (isScalarType(type) && (kind === "bits" || kind === "zero")) {
    return loose(Op.const, type, constant.kind === "bits" ? Number(BigInt.asIntN(32, constant.bits)) : 0, null);
  }
  const detail = new Detail();
  detail.constant = constant;
  return loose(General.constant, type, 0, detail);
}

/** The constants of one module. */
export class ConstantReader {
  readonly lexer: Lexer;
  readonly types: TypeReader;
  /** Whether an expression that LLVM 22 lacks has been read since this was cleared. */
  metDropped = false;
  /** Each `blockaddress`, to be checked when every function has been read. */
  readonly blockAddresses: { symbol: GlobalSymbol; label: Name; offset: number }[] = [];
  private readonly symbols: Symbols;
  /** One object for each type, so that a function makes one value of it. */
  private readonly plain = { zero: new Map(), undef: new Map(), poison: new Map<Type, Constant>() };

  constructor(lexer: Lexer, types: TypeReader, symbols: Symbols) {
    this.lexer = lexer;
    this.types = types;
    this.symbols = symbols;
  }

  /** Reads a type, and a constant of it. */
  typed(): Constant {
    return this.of(this.types.value());
  }

  /** Reads a constant of a type. */
  of(type: Type): Constant {
    const { lexer } = this, { token, start } = lexer;
    if (token === Token.integer || token === Token.float) return { type, kind: "bits", bits: readNumber(lexer, type) };
    if (token === Token.global) {
      this.demand(shapeOf(type).kind === "pointer", type);
      return this.symbols.use(type, this.types.lastStart);
    }
    lexer.enter();
    const constant = token === Token.word ? this.keyword(type) : this.bracketed(type);
    lexer.leave();
    if (constant.type === type) return constant;
    return lexer.fail(`this constant is ${showType(constant.type)}, but must be ${showType(type)}`, start);
  }

  /** Reads a constant expression that has no type before it; null if there is none at the cursor. */
  untyped(): Constant | null {
    const operation = this.lexer.at(Token.word) ? operations.get(this.lexer.word.text) : undefined;
    return operation === undefined ? null : this.expression(operation);
  }

  /** Reads `asm "code", "constraints"`, as the text up to the constraints, and the constraints. */
  assembly(): [head: string, constraints: string] {
    const { lexer } = this, { start } = lexer;
    lexer.next();
    for (const word of ["sideeffect", "alignstack", "inteldialect", "unwind"]) lexer.acceptWord(word);
    const head = `${lexer.since(start)} ${quote(lexer.string())}, `;
    lexer.expect(Token.comma);
    return [head, lexer.string()];
  }

  private demand(holds: boolean, type: Type): void {
    if (!holds) this.lexer.fail(`${quoted(this.lexer.text)} cannot start a constant of type ${showType(type)}`);
  }

  private shared(kind: "zero" | "undef" | "poison", type: Type): Constant {
    this.demand(type !== metadataType, type);
    this.lexer.next();
    let constant = this.plain[kind].get(type);
    if (constant === undefined) this.plain[kind].set(type, constant = { type, kind });
    return constant;
  }

  private keyword(type: Type): Constant {
    const { lexer } = this, { text } = lexer.word, shape = shapeOf(type);
    switch (text) {
      case "null":
        this.demand(shape.kind === "pointer", type);
        return this.shared("zero", type);
      case "zeroinitializer":
        return this.shared("zero", type);
      case "undef":
      case "poison":
        return this.shared(text, type);
      case "true":
      case "false":
        this.demand(type === Type.i1, type);
        return { type, kind: "bits", bits: lexer.take() === "true" ? 1n : 0n };
      case "none":
        this.demand(type === tokenType, type);
        return { type, kind: "text", text: lexer.take() };
      case "splat": {
        this.demand(shape.kind === "vector", type);
        lexer.next();
        lexer.expect(Token.open);
        const element = this.element(shape.kind === "vector" ? shape.element : type);
        lexer.expect(Token.close);
        return { type, kind: "splat", element };
      }
      case "blockaddress":
      case "dso_local_equivalent":
      case "no_cfi":
      case "ptrauth":
        this.demand(shape.kind === "pointer", type);
        return { type, kind: "text", text: this.specialAddress() };
      default:
        return this.untyped() ?? lexer.expected(`a value of type ${showType(type)}`);
    }
  }

  private specialAddress(): string {
    const { lexer } = this, word = lexer.take();
    if (word === "ptrauth") {
      const parts: string[] = [];
      lexer.expect(Token.open);
      while (lexer.nextItem(Token.close, parts.length)) parts.push(spellTyped(this.typed()));
      return `ptrauth (${parts.join(", ")})`;
    }
    if (word === "blockaddress") lexer.expect(Token.open);
    if (!lexer.at(Token.global)) lexer.expected("a function's name");
    const symbol = this.symbols.mention(), target = `@${spellName(symbol.name)}`;
    if (word !== "blockaddress") return `${word} ${target}`;
    lexer.expect(Token.comma);
    if (!lexer.at(Token.local)) lexer.expected("a block's name");
    const label = spellName(lexer.name);
    if (lexer.counting) this.blockAddresses.push({ symbol, label: lexer.name, offset: lexer.start });
    lexer.next();
    lexer.expect(Token.close);
    return `blockaddress(${target}, %${label})`;
  }

  /** Reads a constant with its type, which must be the expected one. */
  private element(expected: Type): Constant {
    const { lexer } = this, { start } = lexer, type = this.types.value();
    if (type !== expected) lexer.fail(`this element is ${showType(type)}, but must be ${showType(expected)}`, start);
    return this.of(type);
  }

  private bracketed(type: Type): Constant {
    const { lexer } = this, { start, token } = lexer, shape = shapeOf(type);
    if (token === Token.bytes) {
      const bytes = lexer.stringBytes();
      return { type: this.types.array(Type.i8, bytes.length), kind: "bytes", bytes };
    }
    if (token === Token.local) lexer.fail("a constant cannot hold a local value");
    if (token !== Token.openBracket && token !== Token.openBrace && token !== Token.less) {
      lexer.expected(`a value of type ${showType(type)}`);
    }
    if (shape.kind === "struct" && shape.fields === null) lexer.fail(`the type ${showType(type)} has no known fields`);
    const fields = shape.kind === "struct" ? shape.fields : null, packed = shape.kind === "struct" && shape.packed;
    const [open, close] = shape.kind === "array"
      ? [Token.openBracket, Token.closeBracket]
      : shape.kind === "vector" && !shape.scalable
      ? [Token.less, Token.greater]
      : [Token.openBrace, Token.closeBrace];
    this.demand((fields !== null || open !== Token.openBrace) && token === (packed ? Token.less : open), type);
    if (packed) lexer.next();
    lexer.expect(open);
    const { count, element } = shape.kind === "array" || shape.kind === "vector"
      ? shape
      : { count: fields!.length, element: Type.void };
    const elements: Constant[] = [];
    // The type says how many will follow, so too many are refused before any is read.
    if (count > maxCounts["items in lists"]) lexer.countItems(count);
    while (lexer.nextItem(close, elements.length)) {
      if (elements.length === count) lexer.fail(`this is more than ${showType(type)} holds`);
      elements.push(this.element(fields === null ? element : fields[elements.length]));
    }
    if (packed) lexer.expect(Token.greater);
    if (elements.length < count) lexer.fail(`this constant has too few elements for ${showType(type)}`, start);
    return count === 0 ? { type, kind: "zero" } : { type, kind: "aggregate", elements };
  }

  private expression({ op, form, flags }: Operation): Constant {
    const { lexer, types } = this, { start } = lexer, detail = new Detail(), operands: Constant[] = [];
    lexer.next();
    this.metDropped ||= isDropped(op);
    detail.flags = readFlags(lexer, flags);
    if (form === "compare") detail.predicate = readPredicate(lexer, op);
    if (form === "address" && lexer.atWord("inrange")) {
      const from = lexer.start;
      lexer.next();
      lexer.skipParentheses();
      detail.flags = `${detail.flags} ${lexer.since(from)}`.trim();
    }
    lexer.expect(Token.open);
    if (form === "address") {
      detail.elementType = types.value();
      lexer.expect(Token.comma);
    }
    const indices: number[] = [];
    do {
      lexer.countItems(1);
      // Before LLVM 19 one index could be marked. It only allows an optimisation, and LLVM drops it too.
      if (form === "address") lexer.acceptWord("inrange");
      if (form === "member" && operands.length > 0 && lexer.at(Token.integer)) indices.push(lexer.unsigned("an index"));
      else operands.push(this.typed());
    } while (lexer.accept(Token.comma));
    if (form === "member") detail.indices = indices;
    if (form === "cast") lexer.expectWord("to");
    const target = form === "cast" ? types.value() : Type.void;
    lexer.expect(Token.close);
    if (op === General.bitcast && operands.length === 1 && operands[0].type === target) return operands[0];
    if (operands.length < operations.get(op.name)!.count) lexer.fail(`this ${op.name} has too few operands`, start);
    const type = form === "cast" ? target : resultType(this, op, operands, detail, start);
    if (type === unknownMember) lexer.fail(`the type ${showType(operands[0].type)} has no known fields`, start);
    const inst = loose(op, type, 0, detail);
    inst.list = operands.map(asOperand);
    const fault = generalFault(inst, operands.length);
    return fault === null ? { type, kind: "expression", op, operands, detail } : lexer.fail(fault, start);
  }
}
