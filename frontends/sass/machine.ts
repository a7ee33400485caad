/** What the meaning of an instruction is written with: one thread's operands, read and written under a guard. */
import { Builder } from "../../ir/builder.ts";
import { asWord, half } from "../../ir/formulas/fields.ts";
import type { Fn } from "../../ir/function.ts";
import { builtIn } from "../../ir/graphics/ports.ts";
import type { BuiltInInput, Stage } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { OpInfo } from "../../ir/op_info.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import { type Instruction, Kind, type Operand, PT, RZ, URZ } from "../../isa/sass/instruction.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type Banks, Constants } from "./constants.ts";
import type { SassEnvironment } from "./environment.ts";
import { bankWordIn, Descriptors } from "./graphics/descriptors.ts";
import { Attribute, type Header } from "./graphics/header.ts";
import type { Resources } from "./graphics/resources.ts";
import { Cell, Registers, type Unchanged } from "./registers.ts";
import type { Survey } from "./survey.ts";

/** The lanes in a warp. */
export const warpSize = 32;

/** What is fixed for all of a kernel. */
export interface Setting {
  /** 75 for sm_75. */
  readonly sm: number;
  readonly environment: SassEnvironment;
  readonly banks: Banks;
  readonly header: Header | null;
  readonly resources: Resources;
}

/**
 * A meaning must read all its sources before it writes a result, as one register may be both. Uniform registers are kept
 * for each thread like the others: code may use them only where the warp is converged.
 */
export class Machine {
  readonly b: Builder;
  readonly sm: number;
  readonly environment: SassEnvironment;
  readonly header: Header | null;
  readonly resources: Resources;
  readonly constants: Constants;
  readonly registers: Registers;
  /** Whether this thread runs the instruction. Writes obey it by themselves; an effect must be given it. */
  guard: Inst;
  /** The last word or pair given to `write`, even for RZ. */
  written: Inst;
  /** The byte address that an indirect jump goes to, as an i32. Its meaning sets this. */
  target: Inst;
  /** The bytes of shared memory that are kept, before the guest's, for barriers with a reduction. */
  sharedBase = 0;
  private readonly early: Builder;
  private readonly facts: (Inst | undefined)[] = [];
  private readonly builtIns: { [Name in BuiltInInput]?: Inst } = {};
  private readonly registerCount: number;
  /** The guard without its `!`. */
  private chooser: Inst | null = null;
  private chosenIf = true;

  constructor(
    fn: Fn,
    { sm, environment, banks, header, resources }: Setting,
    readonly survey: Survey,
    unchanged?: Unchanged,
  ) {
    this.b = new Builder(fn).atEnd(fn.entry);
    this.early = new Builder(fn);
    this.sm = sm;
    this.environment = environment;
    this.header = header;
    this.resources = resources;
    this.constants = new Constants(
      banks,
      new Descriptors(resources, this.early, survey.writesMemory),
      this.b,
      this.early,
    );
    this.registerCount = survey.registerCount;
    this.registers = new Registers(fn, this.registerCount + (survey.readsOutputs ? Attribute.end / 4 : 0), unchanged);
    this.guard = fn.true;
    this.written = this.target = this.b.i32(0);
  }

  /** Reports what is not understood about the instruction. */
  refuse(message: string): never {
    throw new Refusal(message);
  }

  /** Refuses an instruction that only another kind of shader has. */
  requireStage(stage: Stage["kind"] | "compute", { row }: Instruction): void {
    if ((this.environment.stage ?? "compute") !== stage) this.refuse(`only a ${stage} shader has \`${row!.name}\``);
  }

  /** Says that no thread that runs the instruction has this true. The interpreter stops if one has. */
  trap(condition: Inst): void {
    const guard = this.b.and(this.guard, condition);
    if (!guard.isZero) this.b.create(Op.trap, Type.void, guard);
  }

  /** Starts an instruction with this guard. */
  begin(guard: Operand): void {
    this.chooser = null;
    this.guard = this.test(guard);
    if (this.guard === this.b.fn.true) return;
    this.chosenIf = this.guard.op !== Op.not;
    this.chooser = this.chosenIf ? this.guard : this.guard.a;
  }

  /** A fact about the launch, such as `laneId` or `threadId`, made once. */
  fact(op: OpInfo, axis = 0): Inst {
    const { stage = "compute" } = this.environment;
    if (stage !== "compute" && op !== Op.laneId) this.refuse(`a ${stage} shader has no workgroup`);
    this.early.atEnd(this.b.fn.entry).origin = this.b.origin;
    return this.facts[op.id * 3 + axis] ??= this.early.nullary(op, axis);
  }

  /** The same for a stage's built-in. */
  builtIn(name: BuiltInInput): Inst {
    this.early.atEnd(this.b.fn.entry).origin = this.b.origin;
    return this.builtIns[name] ??= builtIn(this.early, name);
  }

  /** The cell that keeps an output, in a shader that reads its own. */
  outputCell(address: number): number {
    if (address >>> 0 >= Attribute.end) this.refuse("there is no such attribute");
    return Cell.register + this.registerCount + address / 4;
  }

  /** A cell as the threads that run the instruction see it. */
  get(cell: number, type: Type): Inst {
    let value = this.registers.get(cell, type);
    if (value.op === Op.select && value.a === this.chooser) value = this.chosenIf ? value.b : value.c;
    return this.b.bitcast(value, type);
  }

  /** Writes a cell in the threads that run the instruction. */
  set(cell: number, value: Inst): void {
    const { b, registers } = this;
    if (this.chooser === null) return registers.set(cell, value);
    registers.set(cell, b.select(this.guard, value, b.bitcast(registers.get(cell, value.type), value.type)));
  }

  /** The cell of a register's `n`th word; -1 for RZ and URZ. */
  private cellOf(uniform: boolean, index: number, n: number): number {
    const zero = uniform ? URZ : RZ;
    if (index === zero) return -1;
    if (index + n >= (uniform ? URZ : this.registerCount)) this.refuse("an operand runs past the last register");
    return (uniform ? Cell.uniform : Cell.register) + index + n;
  }

  /** A register by number, or the `n`th after it. */
  register(index: number, n = 0, uniform = false, type: Type = Type.i32): Inst {
    const cell = this.cellOf(uniform, index, n);
    return cell < 0 ? this.b.fn.constant(type, 0) : this.get(cell, type);
  }

  /** The bits of an operand's `n`th word, with no modifier applied. For an address, those of its register. */
  word(operand: Operand, n = 0, type: Type = Type.i32): Inst {
    const { b } = this, { kind, index, value } = operand;
    if (kind === Kind.immediate || kind === Kind.target) return b.fn.constant(type, n === 0 ? value : value >> 31);
    if (kind !== Kind.constant) return this.register(index, n, kind === Kind.uniform, type);
    if (index === RZ && operand.bank >= 0) return b.bitcast(this.constants.word(operand.bank, value + 4 * n), type);
    return b.bitcast(this.constantAt(operand, b.add(this.register(index), value + 4 * n)), type);
  }

  /** A word of the bank that an operand names, by number or by a handle in two uniform registers. */
  constantAt({ bank, uniform }: Operand, offset: Inst): Inst {
    const { b, constants } = this;
    if (bank >= 0) return constants.indexed(bank, offset, this.guard);
    const buffer = constants.descriptors.bankAt(b, this.register(uniform, 0, true), this.register(uniform, 1, true));
    return bankWordIn(b, this.guard, buffer, b.and(offset, ~3));
  }

  /** A register as every thread has it, those that the guard leaves out too. */
  everywhere({ index }: Operand): Inst {
    return index === RZ ? this.b.i32(0) : this.b.bitcast(this.registers.get(Cell.register + index, Type.i32), Type.i32);
  }

  /** `word` for two words, as an i64. An immediate is widened with its sign. */
  pair(operand: Operand, n = 0): Inst {
    this.checkAligned(operand, 2);
    return this.b.pack(this.word(operand, n), this.word(operand, n + 1));
  }

  /** Refuses a register that cannot start an operand of this many words. */
  checkAligned({ kind, index }: Operand, words: number): void {
    if (index % words !== 0 && index !== (kind === Kind.uniform ? URZ : RZ)) {
      this.refuse(`an operand of ${words} registers must start at a multiple of ${words}`);
    }
  }

  /** An i32 or i64 after its `|x|`, `-` and `~`. */
  integer(operand: Operand, type: Type = Type.i32): Inst {
    return this.modified(operand, type === Type.i64 ? this.pair(operand) : this.word(operand));
  }

  /** An integer with an operand's `|x|`, `-` and `~` applied. */
  modified({ absolute, negated, inverted }: Operand, x: Inst): Inst {
    const { b } = this;
    if (absolute) x = b.binary(Op.smax, x, b.sub(b.constant(x.type, 0), x));
    return negated ? b.sub(b.constant(x.type, 0), x) : inverted ? b.not(x) : x;
  }

  /** A float after its `|x|` and `-`. An f16 is the half that the part `H1` or `H0` picks. */
  float(operand: Operand, type: Type = Type.f32): Inst {
    const { b } = this;
    if (type === Type.f32) return this.signed(operand, this.word(operand, 0, type));
    if (type === Type.f16) {
      return this.signed(operand, b.bitcast(half(b, this.word(operand), operand.part === "H1"), type));
    }
    if (operand.kind === Kind.immediate) return this.signed(operand, b.fn.constant(type, 0, operand.value));
    return this.signed(operand, b.bitcast(this.pair(operand), type));
  }

  /** A float with an operand's `|x|` and `-` applied. */
  signed({ absolute, negated }: Operand, x: Inst): Inst {
    if (absolute) x = this.b.unary(Op.fabs, x);
    return negated ? this.b.unary(Op.fneg, x) : x;
  }

  /** A predicate after its `!`. */
  test({ kind, index, inverted }: Operand): Inst {
    const { b } = this;
    if (kind === Kind.none || index === PT) return inverted ? b.fn.false : b.fn.true;
    const value = this.get((kind === Kind.predicate ? Cell.predicate : Cell.uniformPredicate) + index, Type.i1);
    return inverted ? b.not(value) : value;
  }

  /** Writes a register's `n`th word; two words for a value of 64 bits. A narrow value is widened with zeros. */
  write(operand: Operand, value: Inst, n = 0): void {
    const { b } = this, bits = bitWidth(value.type);
    if (bits === 64) {
      const whole = b.bitcast(value, Type.i64);
      this.checkAligned(operand, 2);
      this.write(operand, b.low(whole), n);
      this.write(operand, b.high(whole), n + 1);
      this.written = value;
      return;
    }
    const cell = this.cellOf(operand.kind === Kind.uniform, operand.index, n);
    this.written = bits === 32 ? value : asWord(b, value);
    if (cell >= 0) this.set(cell, this.written);
  }

  /** Whether writing a register does anything. */
  isWritten({ kind, index }: Operand): boolean {
    return index !== (kind === Kind.uniform ? URZ : RZ);
  }

  /** Whether writing a predicate does anything. */
  isKept({ kind, index }: Operand): boolean {
    return kind !== Kind.none && index !== PT;
  }

  /** Writes a predicate. */
  setPredicate(operand: Operand, value: Inst): void {
    if (!this.isKept(operand)) return;
    this.set((operand.kind === Kind.predicate ? Cell.predicate : Cell.uniformPredicate) + operand.index, value);
  }
}
