/** What the readers of instructions share: the scope, the block being filled, and the syntax that ends an instruction. */
import type { Block } from "../../../ir/block.ts";
import type { Detail, Name } from "../../../ir/general/detail.ts";
import { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import type { Type } from "../../../ir/types.ts";
import type { Lexer } from "../lexer/lexer.ts";
import { Token } from "../lexer/tokens.ts";
import { NameTable } from "../lexer/words.ts";
import type { Reader } from "../reader.ts";
import type { TypeReader } from "../types.ts";
import { Scope } from "./scope.ts";

/** Reads what follows an opcode, up to the attachments. It gives null for an instruction that is left out. */
export type Syntax = (body: Body, detail: Detail) => Inst | null;

/** A phi whose operands are still in the order of the text, and the block that each is for. */
export interface OpenPhi {
  readonly phi: Inst;
  readonly sources: readonly Block[];
}

/** The function body being read. One serves each of a module's functions in turn. */
export class Body {
  readonly reader: Reader;
  readonly lexer: Lexer;
  readonly types: TypeReader;
  readonly scope: Scope;
  readonly countInstructions: (amount: number) => void;
  /** By each opcode that has been met. */
  readonly syntaxes = new NameTable<Syntax | undefined>();
  block!: Block;
  /** Where the instruction being read starts. */
  origin = 0;
  phis: OpenPhi[] = [];
  /** Whether a comma has been read that turned out to come before the attachments. */
  beforeAttachments = false;

  constructor(reader: Reader) {
    this.reader = reader;
    this.lexer = reader.lexer;
    this.types = reader.types;
    this.scope = new Scope(reader);
    this.countInstructions = reader.lexer.counter("instructions");
  }

  /** Appends an instruction. A core op that is not variadic has no list, and may have one operand. */
  emit(op: OpInfo, type: Type, list: Inst[] | null, detail: Detail, operand: Inst | null = null): Inst {
    const { fn } = this.scope, inst = new Inst(fn.idLimit++, op, type, operand, null, null, null, 0, 0, this.origin);
    inst.list = list;
    inst.detail = detail;
    return fn.adopt(inst, this.block, null);
  }

  /** Steps over a comma, and says whether more of the instruction follows it rather than attachments. */
  more(): boolean {
    if (this.beforeAttachments || !this.lexer.accept(Token.comma)) return false;
    this.beforeAttachments = this.lexer.at(Token.metadataName);
    return !this.beforeAttachments;
  }

  /** Reads a comma, a type and a value. */
  nextValue(): Inst {
    this.lexer.expect(Token.comma);
    return this.scope.typedValue();
  }

  /** Appends a general terminator, with one edge for each distinct label. */
  leave(op: OpInfo, type: Type, operands: Inst[], labels: readonly Block[], detail: Detail): Inst {
    const { block, scope: { fn } } = this, places = new Map<Name, number>();
    detail.targets = labels.map((label) => {
      if (!places.has(label.name!)) {
        places.set(label.name!, places.size);
        fn.addEdge(block, label);
      }
      return places.get(label.name!)!;
    });
    return this.emit(op, type, operands, detail);
  }
}
