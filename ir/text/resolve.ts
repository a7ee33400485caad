/** Turns a function's lines into blocks and instructions. It builds what is written, and leaves judging it to others. */
import type { Block } from "../block.ts";
import { Builder } from "../builder.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import { access, Space } from "../memory.ts";
import { Op } from "../ops.ts";
import { maskType, Type, typeNames } from "../types.ts";
import { inferTypes, sharesResultType } from "./infer_types.ts";
import { literalValue, plainType } from "./literal.ts";
import type { Reference, WrittenInst, WrittenOperand } from "./parse_instruction.ts";
import { type Located, quoted, type Scanner } from "./scanner.ts";
import { dictatedType, naturalAlignment, spellName } from "./vocabulary.ts";

/** A block's label, and the index of its first instruction. An entry needs no name. */
export interface WrittenBlock extends Located {
  readonly name: string | null;
  readonly start: number;
}

/** A function whose header has been read into `fn`, and whose body is still as it was written. */
export interface WrittenFunction {
  readonly fn: Fn;
  /** The parameters' names; null for one that has none. */
  readonly params: readonly (Reference | null)[];
  readonly blocks: readonly WrittenBlock[];
  readonly insts: readonly WrittenInst[];
}

/** The names of one kind, numbered. */
export class Names {
  private readonly numbers = new Map<string, number>();
  private readonly scanner: Scanner;
  private readonly sigil: string;

  constructor(scanner: Scanner, sigil: string) {
    this.scanner = scanner;
    this.sigil = sigil;
  }

  /** Gives a new name its number. */
  define(name: string, number: number, where: Located): void {
    if (this.numbers.has(name)) this.scanner.fail(`${quoted(this.sigil + spellName(name))} is defined twice`, where);
    this.numbers.set(name, number);
  }

  /** The number of a name, which must have been defined. */
  find(name: string, where: Located): number {
    return this.numbers.get(name) ?? this.scanner.fail(`${quoted(this.sigil + spellName(name))} is not defined`, where);
  }
}

/** What the functions of one text share. */
export interface ModuleScope {
  readonly scanner: Scanner;
  readonly functions: readonly Fn[];
  readonly functionNames: Names;
  /** The origin for an instruction. */
  originOf(inst: WrittenInst): number;
}

class Resolver {
  private readonly scope: ModuleScope;
  private readonly fn: Fn;
  private readonly valueNames: Names;
  private readonly blockNames: Names;
  /** By value number: the parameters, then the instructions. */
  private readonly types: Type[];
  private readonly values: Inst[];

  constructor(scope: ModuleScope, { fn, params, blocks, insts }: WrittenFunction) {
    this.scope = scope;
    this.fn = fn;
    this.valueNames = new Names(scope.scanner, "%");
    this.blockNames = new Names(scope.scanner, "^");
    this.values = fn.params.slice();
    this.types = fn.params.map((param) => param.type);
    params.forEach((param, i) => param !== null && this.valueNames.define(param.name, i, param));
    blocks.forEach((block, i) => block.name !== null && this.blockNames.define(block.name, i, block));
    for (const inst of insts) {
      if (inst.name !== null) this.valueNames.define(inst.name, this.types.length, inst);
      if (inst.op === Op.call) inst.imm = scope.functionNames.find(inst.references[0].name, inst.references[0]);
      this.types.push(inst.type === Type.void ? this.fixedType(inst) : inst.type);
    }
    inferTypes(insts, this.types, (operand) => this.numberOf(operand));
  }

  /** The type of a result that does not depend on the operands; otherwise void. */
  private fixedType({ op, imm }: WrittenInst): Type {
    if (op === Op.call) return this.scope.functions[imm].result;
    return op.result === "mask" ? maskType(this.fn.kernel?.waveSize ?? 32) : dictatedType(op.result, 0);
  }

  private numberOf(operand: WrittenOperand): number {
    return this.valueNames.find(operand.word, operand);
  }

  private block(label: Reference): Block {
    return this.fn.blocks[this.blockNames.find(label.name, label)];
  }

  /** The type that its position gives a literal; void if it gives none. */
  private expectedType(inst: WrittenInst, type: Type, index: number): Type {
    const { op, operands } = inst;
    if (op === Op.call) return this.scope.functions[inst.imm].params[index]?.type ?? Type.void;
    if (op === Op.return) return this.fn.result;
    if (sharesResultType(inst, index)) return type;
    if (op.operands[index] !== "T") return dictatedType(op.operands[index], inst.aux);
    const peer = operands.find((operand, i) => op.operands[i] === "T" && !operand.literal);
    return peer === undefined ? Type.void : this.types[this.numberOf(peer)];
  }

  private literal(inst: WrittenInst, resultType: Type, index: number): Inst {
    const operand = inst.operands[index];
    const type = operand.type || this.expectedType(inst, resultType, index) || plainType(operand.word);
    return literalValue(this.fn, operand.word, type) ??
      this.scope.scanner.fail(`${quoted(operand.word)} is not a constant of type ${typeNames[type]}`, operand);
  }

  private operand(inst: WrittenInst, resultType: Type, index: number): Inst {
    const operand = inst.operands[index];
    return operand.literal ? this.literal(inst, resultType, index) : this.values[this.numberOf(operand)];
  }

  /** An access with its alignment, which by default is the size of what it loads or stores. */
  private aligned(inst: WrittenInst, type: Type): number {
    if (inst.op.result !== "T") {
      const stored = inst.operands[2];
      type = stored.literal ? this.literal(inst, type, 2).type : this.types[this.numberOf(stored)];
    }
    return inst.aux | access(Space.global, inst.alignment || naturalAlignment(type));
  }

  /** Makes the next instruction and its edges. Its operands may not exist yet. */
  create(b: Builder, inst: WrittenInst): void {
    const { op } = inst, type = this.types[this.values.length], { scanner } = this.scope;
    if (type === Type.void && op.result === "T" && op !== Op.call) {
      scanner.fail(`this ${op.name} needs its type stated, as in \`%name: i32 = ${op.name} ...\``, inst);
    }
    if (type === Type.void && inst.name !== null) scanner.fail(`this ${op.name} gives no value to name`, inst);
    const aux = op.attribute === "access" || op.attribute === "atomic" ? this.aligned(inst, type) : inst.aux;
    b.origin = this.scope.originOf(inst);
    const made = b.create(op, type, null, null, null, null, inst.imm, aux);
    if (op.variadic) made.list = [];
    if (op.terminator) { for (const target of inst.references) this.fn.addEdge(b.block, this.block(target)); }
    this.values.push(made);
  }

  /** Gives the instruction at a position its operands. */
  connect(inst: WrittenInst, position: number, blocks: readonly WrittenBlock[]): void {
    const made = this.values[this.fn.params.length + position];
    const order = inst.op === Op.phi ? this.phiOrder(inst, made.block!, blocks) : null;
    for (let i = 0; i < (order ?? inst.operands).length; i++) {
      made.setOperand(i, this.operand(inst, made.type, order === null ? i : order[i]));
    }
  }

  /** For each predecessor, the position at which a phi's operand for it is written. */
  private phiOrder(phi: WrittenInst, block: Block, blocks: readonly WrittenBlock[]): number[] {
    const { scanner } = this.scope, positions = new Map<number, number>();
    phi.references.forEach((label, i) => {
      const source = this.block(label), name = (): string => quoted(`^${spellName(label.name)}`);
      if (!source.successors.includes(block)) scanner.fail(`${name()} does not lead to the phi's block`, label);
      if (positions.has(source.id)) scanner.fail(`the phi has two operands for ${name()}`, label);
      positions.set(source.id, i);
    });
    return block.predecessors.map(({ id }) => {
      const position = positions.get(id), { name } = blocks[id];
      if (position !== undefined) return position;
      const source = name === null ? "the entry, which needs a label" : quoted(`^${spellName(name)}`);
      return scanner.fail(`the phi has no operand for ${source}`, phi);
    });
  }
}

/** Builds a function's body. */
export function resolveBody(scope: ModuleScope, written: WrittenFunction): void {
  const { fn, blocks, insts } = written, resolver = new Resolver(scope, written), b = new Builder(fn);
  blocks.map(() => fn.addBlock()).forEach((block, id) => {
    b.atEnd(block);
    for (let i = blocks[id].start; i < (blocks[id + 1]?.start ?? insts.length); i++) resolver.create(b, insts[i]);
  });
  insts.forEach((inst, position) => resolver.connect(inst, position, blocks));
}
