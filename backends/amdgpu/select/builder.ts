/**
 * Makes machine instructions whose operands keep the target's rules for constants, literals and the constant bus.
 *
 * During selection a **word** is an operand of one dword: a register, or a constant. A constant that is no inline
 * integer is a number below `NONE`, and becomes an inline float, a literal or a move when an instruction takes it.
 */
import type { OperandInfo } from "../../../isa/amd/instruction.ts";
import {
  INLINE_64,
  INLINE_F16,
  INLINE_F32,
  INLINE_F64_HIGH,
  INLINE_HALF,
  INLINE_ZERO,
  inlineInteger,
  isInlineInteger,
  LITERAL,
  M0,
  NONE,
} from "../../../isa/amd/operand.ts";
import { Kind, MachineInst } from "../mir/instruction.ts";
import { dwordsOf, File, isVirtual, offsetOf, part, registerOf } from "../mir/operand.ts";
import type { Program } from "../mir/program.ts";
import { readsScc } from "../mir/scc.ts";

/** The word 0, which is also the mask with no lane. */
export const ZERO = INLINE_ZERO;
/** The word -1, which is also the mask with every lane. */
export const ONES = INLINE_64 + 1;

/** The modifiers of a vector instruction. `neg` and `abs` are shifted left by the source's index. */
export const Modifier = { neg: 1, abs: 8, clamp: 64 } as const;

/** A copy that was last used more instructions ago than this is made again, so as not to hold a register for long. */
const copyReach = 64;

/** An operand that was made from others in this block. */
interface Copy {
  readonly high: number;
  readonly operand: number;
  lastUse: number;
}

/** Whether a word is a constant. */
export function isConstant(word: number): boolean {
  return word < NONE || isInlineInteger(word);
}

/** Appends instructions to a block's body. */
export class MachineBuilder {
  readonly program: Program;
  readonly major: number;
  /** The `origin` that new instructions get. */
  origin = -1;
  list: MachineInst[] = [];
  private readonly constants: number[] = [];
  private readonly constantWords = new Map<number, number>();
  private readonly vectorCopies = new Map<number, Copy>();
  private readonly pairs = new Map<number, Copy>();
  /** The word that M0 holds in this block, and its register. */
  private m0: readonly [word: number, operand: number] | null = null;
  /** By their words, the descriptors that have been put together in this block. */
  private readonly tuples = new Map<string, Copy>();
  /** For the vector instruction being made: what is left of the constant bus, and the scalars that are on it. */
  private busLeft = 0;
  private readonly onBus: number[] = [NONE, NONE, NONE];

  constructor(program: Program) {
    this.program = program;
    this.major = program.target.major;
  }

  /** The instruction last appended. */
  get last(): MachineInst {
    return this.list[this.list.length - 1];
  }

  /** Goes on in another block. */
  startBlock(body: MachineInst[]): void {
    this.list = body;
    if (this.vectorCopies.size > 0) this.vectorCopies.clear();
    if (this.pairs.size > 0) this.pairs.clear();
    if (this.tuples.size > 0) this.tuples.clear();
    this.m0 = null;
  }

  /** The word for these bits. Equal bits give equal words. */
  constant(bits: number): number {
    bits |= 0;
    if (bits >= -16 && bits <= 64) return bits >= 0 ? INLINE_ZERO + bits : INLINE_64 - bits;
    let word = this.constantWords.get(bits);
    if (word === undefined) this.constantWords.set(bits, word = NONE - this.constants.push(bits));
    return word;
  }

  /** The bits of a constant word. */
  bitsOf(word: number): number {
    return word < NONE ? this.constants[NONE - 1 - word] : inlineInteger(word);
  }

  isVector(operand: number): boolean {
    return isVirtual(operand) && this.program.files[registerOf(operand)] === File.vector;
  }

  /** An instruction that is in no list yet, with no operands. */
  make(meaning: string): MachineInst {
    return new MachineInst(this.program.target.opcode(meaning), this.origin);
  }

  /** Appends an instruction, whose operands the caller sets. */
  append(meaning: string): MachineInst {
    const inst = this.make(meaning);
    this.list.push(inst);
    return inst;
  }

  /** Gives an instruction a new register for its `dst`, and returns that. */
  defineResult(inst: MachineInst, file: File, dwords: number = inst.opcode.dst.dwords): number {
    inst.dstDwords = dwords;
    return inst.dst = this.program.register(file, dwords);
  }

  /** A scalar instruction; gives its result, if it has one. One that reads SCC must follow the one that sets it. */
  scalar(meaning: string, a: number, b: number = NONE): number {
    const inst = this.make(meaning);
    inst.src0 = this.encode(inst, a, inst.opcode.src0);
    inst.src1 = b === a ? inst.src0 : this.encode(inst, b, inst.opcode.src1, inst.src0 !== LITERAL);
    if (inst.src1 < NONE) inst.src1 = this.moveBeforeScc(inst, b);
    this.list.push(inst);
    return inst.opcode.dst.dwords === 0 ? NONE : this.defineResult(inst, File.scalar);
  }

  private moveBeforeScc(reader: MachineInst, constant: number): number {
    const { list } = this, held: MachineInst[] = [];
    for (let inst = reader; readsScc(inst);) held.push(inst = list.pop()!);
    const register = this.scalar("s_mov_b32", constant);
    list.push(...held.reverse());
    return register;
  }

  /** The code for a word as a source. A constant that needs a literal stays as it is, unless `mayBeLiteral`. */
  private encode(inst: MachineInst, word: number, { type }: OperandInfo, mayBeLiteral = true): number {
    if (word >= NONE) return word;
    const bits = this.bitsOf(word) & (type === "f16" ? 0xffff : -1);
    const inline = type === "f16" ? INLINE_F16.indexOf(bits) : INLINE_F32.indexOf(bits >>> 0);
    if (inline >= 0) return INLINE_HALF + inline;
    if (!mayBeLiteral) return word;
    inst.literal = bits;
    return LITERAL;
  }

  /** A vector instruction; gives its `dst`, or else its mask. With both, the mask is `last.sdst`. */
  vector(meaning: string, a: number, b: number = NONE, c: number = NONE, modifiers = 0): number {
    const inst = this.make(meaning), { opcode } = inst;
    inst.neg = modifiers & 7;
    inst.abs = modifiers >> 3 & 7;
    inst.clamp = modifiers >= Modifier.clamp;
    this.setSources(inst, a, b, c, modifiers !== 0);
    this.list.push(inst);
    if (opcode.sdst.dwords > 0) {
      inst.sdst = this.program.register(File.scalar, inst.sdstDwords = this.program.maskDwords);
    }
    if (opcode.dst.dwords === 0) return inst.sdst;
    return this.defineResult(inst, opcode.dst.file === "vector" ? File.vector : File.scalar);
  }

  private setSources(inst: MachineInst, a: number, b: number, c: number, modified: boolean): void {
    const { opcode } = inst, { onBus } = this;
    // The 64-bit shifts keep the old limit.
    this.busLeft = this.major < 10 || (opcode.src1.dwords === 2 && opcode.meaning.includes("rev_")) ? 1 : 2;
    onBus[0] = onBus[1] = onBus[2] = NONE;
    // A mask cannot move to a vector register, so it has the first claim on the bus.
    if (opcode.src2.type === "mask") {
      inst.src2 = onBus[2] = isConstant(c)
        ? this.scalar(this.program.waveSize === 32 ? "s_mov_b32" : "s_mov_b64", c)
        : c;
      this.busLeft--;
    }
    // Before gfx10 only the short encodings have a literal, as the first source.
    const short = (opcode.format === "vop1" || (opcode.format === "vop2" && this.isVector(b) && c === NONE)) &&
      opcode.sdst.dwords === 0 && !modified;
    const literals = this.major >= 10;
    inst.src0 = this.legalSource(inst, 0, a, opcode.src0, literals || short);
    inst.src1 = this.legalSource(inst, 1, b, opcode.src1, literals);
    if (inst.src2 === NONE) inst.src2 = this.legalSource(inst, 2, c, opcode.src2, literals);
  }

  private legalSource(
    inst: MachineInst,
    index: number,
    word: number,
    info: OperandInfo,
    mayBeLiteral: boolean,
  ): number {
    if (word === NONE || this.isVector(word)) return word;
    if (info.file === "vector") return this.toVector(word, info.dwords);
    const { onBus } = this, code = this.encode(inst, word, info, false);
    if (code >= INLINE_ZERO && !isVirtual(code)) return code;
    if (word === onBus[0]) return inst.src0;
    if (word === onBus[1]) return inst.src1;
    if (word === onBus[2]) return inst.src2;
    if (this.busLeft === 0) return this.toVector(word, info.dwords);
    this.busLeft--;
    onBus[index] = word;
    if (code >= 0) return code;
    const isFree = mayBeLiteral && inst.src0 !== LITERAL && inst.src1 !== LITERAL;
    return isFree ? this.encode(inst, word, info) : this.scalar("s_mov_b32", word);
  }

  private recall(copies: Map<number, Copy>, low: number, high: number): number {
    const copy = copies.get(low), now = this.list.length;
    if (copy === undefined || copy.high !== high || now - copy.lastUse > copyReach) return NONE;
    copy.lastUse = now;
    return copy.operand;
  }

  private remember(copies: Map<number, Copy>, low: number, high: number, operand: number): number {
    copies.set(low, { high, operand, lastUse: this.list.length });
    return operand;
  }

  /** A word, or a pair of registers, in vector registers. */
  toVector(operand: number, dwords = 1): number {
    if (this.isVector(operand)) return operand;
    const known = this.recall(this.vectorCopies, operand, dwords);
    if (known !== NONE) return known;
    if (dwords === 2) return this.remember(this.vectorCopies, operand, 2, this.join(File.vector, [operand]));
    const move = this.append("v_mov_b32");
    move.src0 = this.encode(move, operand, move.opcode.src0);
    return this.remember(this.vectorCopies, operand, 1, this.defineResult(move, File.vector));
  }

  /** A word that is the same in every lane, in a scalar register or as a constant. */
  toScalar(word: number): number {
    return this.isVector(word) ? this.vector("v_readfirstlane_b32", word) : word;
  }

  /** Two words as a 64-bit source: an inline constant, or registers. */
  pair(low: number, high: number): number {
    if (isInlineInteger(low) && high === (inlineInteger(low) < 0 ? ONES : ZERO)) return low;
    const inline = low === ZERO && high < NONE ? INLINE_F64_HIGH.indexOf(this.bitsOf(high) >>> 0) : -1;
    // The last inline float, 1 / (2 * pi), has a low word too.
    if (inline >= 0 && inline < INLINE_F64_HIGH.length - 1) return INLINE_HALF + inline;
    return this.registerPair(this.isVector(low) || this.isVector(high) ? File.vector : File.scalar, low, high);
  }

  /** Two words in a pair of registers. */
  registerPair(file: File, low: number, high: number): number {
    if (this.isTuple(file, low, 2) && high === part(low, 1)) return part(low, 0, 2);
    const known = this.recall(this.pairs, low, high);
    if (known !== NONE && this.program.files[registerOf(known)] === file) return known;
    return this.remember(this.pairs, low, high, this.join(file, [low, high]));
  }

  /** Words in consecutive vector registers. */
  vectorTuple(words: number[]): number {
    const first = words[0], { length } = words;
    if (length <= 2) return length === 1 ? this.toVector(first) : this.registerPair(File.vector, first, words[1]);
    const inPlace = this.isTuple(File.vector, first, length) && words.every((word, i) => word === part(first, i));
    return inPlace ? part(first, 0, length) : this.join(File.vector, words);
  }

  /** Four or eight words that are the same in every lane, in consecutive scalar registers. */
  scalarTuple(words: number[]): number {
    const first = words[0],
      { length } = words,
      key = words.join(),
      known = this.tuples.get(key),
      now = this.list.length;
    const inPlace = this.isTuple(File.scalar, first, length) && offsetOf(first) % 4 === 0;
    if (inPlace && words.every((word, i) => word === part(first, i))) return part(first, 0, length);
    const isNear = known !== undefined && now - known.lastUse <= copyReach;
    const operand = isNear ? known.operand : this.join(File.scalar, words.map((word) => this.toScalar(word)));
    this.tuples.set(key, { high: NONE, operand, lastUse: now });
    return operand;
  }

  /** A word that is the same in every lane, in M0. */
  inM0(word: number): number {
    if (this.m0?.[0] !== word) {
      this.scalar("s_mov_b32", this.toScalar(word));
      this.m0 = [word, this.last.dst = this.program.register(File.scalar, 1, M0)];
    }
    return this.m0[1];
  }

  private isTuple(file: File, first: number, dwords: number): boolean {
    if (!isVirtual(first)) return false;
    const register = registerOf(first), offset = offsetOf(first), { files, widths } = this.program;
    return files[register] === file && offset + dwords <= widths[register] &&
      (file === File.vector || offset % 2 === 0);
  }

  /** A new register with these sources laid end to end. It takes over the list. */
  join(file: File, sources: number[]): number {
    const needsEncoding = sources.some((source) => source < NONE);
    const inst = this.program.pseudo(Kind.join, NONE, needsEncoding ? [] : sources, this.origin);
    let dwords = 0;
    for (const source of sources) {
      dwords += isVirtual(source) ? dwordsOf(source) : 1;
      if (needsEncoding) this.addSource(inst, source);
    }
    this.list.push(inst);
    return this.defineResult(inst, file, dwords);
  }

  /** Appends a source to a pseudo-instruction. */
  addSource(inst: MachineInst, word: number): void {
    const sources = inst.sources!, inline = word < NONE ? INLINE_F32.indexOf(this.bitsOf(word) >>> 0) : -1;
    if (word >= NONE || inline >= 0) return void sources.push(inline >= 0 ? INLINE_HALF + inline : word);
    const literals = inst.literals ??= [];
    while (literals.length < sources.length) literals.push(0);
    literals.push(this.bitsOf(word));
    sources.push(LITERAL);
  }
}
