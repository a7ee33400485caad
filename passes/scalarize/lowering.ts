/** The state of one kernel's rebuilding, which the lowering of each instruction works through. */
import { Builder } from "../../ir/builder.ts";
import { Fn } from "../../ir/function.ts";
import type { ModuleDetail, Name } from "../../ir/general/detail.ts";
import { alignUp } from "../../ir/general/layout.ts";
import { General } from "../../ir/general/ops.ts";
import type { Target } from "../../ir/general/target.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { AmdSource } from "../../ir/graphics/amd/source.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { ArgumentField, Kernel } from "../../ir/kernel.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import type { Host } from "../../pipeline/host.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { lowerConstant } from "./constants.ts";
import type { Globals } from "./globals.ts";
import { type Int, Integers } from "./integers.ts";
import type { Flattener, Pieces, Value } from "./pieces.ts";
import { flushMode } from "./precision.ts";

/** What the kernels of a module share. */
export interface ModuleFacts {
  readonly module: ModuleDetail;
  /** The functions that have a body. */
  readonly defined: ReadonlySet<Name>;
  readonly target: Target;
  readonly flattener: Flattener;
  readonly globals: Globals;
  readonly host: Host;
  readonly amd?: AmdSource;
  /** The error, in units in the last place, that the `!fpmath` in some attachments allows; else 0. */
  allowedError(metadata: string): number;
  warn(problem: Problem): void;
}

/** The error of `a * rcp(b)` and of the approximate root, in units in the last place. */
const approximationError = 2.5;

/** Holds the new function, and the pieces of each value of the old one. */
export class Lowering {
  /** The general function. */
  readonly source: Fn;
  /** The general function's record: its wave size and the sizes that its workgroups may have. */
  readonly kernel: Kernel;
  readonly module: ModuleDetail;
  readonly target: Target;
  readonly flattener: Flattener;
  readonly globals: Globals;
  /** At the open end of a block of the new function. */
  readonly b: Builder;
  /** At the end of the new entry block, which holds the slots and whatever else is made once for all its uses. */
  readonly prologue: Builder;
  readonly ints: Integers;
  /** The instruction being lowered. */
  current: Inst | undefined;
  /** The argument block so far. */
  readonly fields: ArgumentField[] = [];
  argumentBytes = 0;
  /** The slots that the inlined copies of an `alloca` share, by its number and size. */
  readonly calleeSlots = new Map<string, Inst>();
  /** Whether there has been a volatile access that may be to shared memory. */
  lockstep = false;
  private readonly facts: ModuleFacts;
  private readonly values: (Value | undefined)[];
  private readonly areas = new Map<string, number>();
  private readonly bases: (Inst | undefined)[] = [];
  private readonly f32Flush: number;
  private readonly otherFlush: number;
  private readonly freezes: boolean;

  constructor(source: Fn, facts: ModuleFacts) {
    const fn = new Fn(source.name, source.kernel);
    this.source = source;
    this.kernel = source.kernel!;
    this.facts = facts;
    this.module = facts.module;
    this.target = facts.target;
    this.flattener = facts.flattener;
    this.globals = facts.globals;
    this.values = new Array(source.idLimit);
    this.b = new Builder(fn);
    this.ints = new Integers(this.b);
    this.prologue = new Builder(fn).atEnd(fn.addBlock());
    this.prologue.jump(fn.addBlock());
    this.prologue.atEnd(fn.entry);
    this.b.atEnd(fn.blocks[1]);
    this.f32Flush = flushMode(source.detail!, Type.f32);
    this.otherFlush = flushMode(source.detail!, Type.f64);
    this.freezes = source.find(General.freeze).length > 0;
  }

  /** The size of the kernel's static shared memory. */
  get staticSharedBytes(): number {
    return this.globals.sharedBytes;
  }

  /** Whether it is a stage of a draw that stays on AMD's hardware. */
  get isNativeStage(): boolean {
    return this.facts.host.amdGeneration !== undefined && this.kernel.registers?.stage !== undefined;
  }

  /** The generation of AMD's that the function or the user names; 0 if neither does. */
  get namedGeneration(): number {
    const processor = this.facts.amd?.processorOf(this.source.name);
    return processor?.isNamed ? processor.generation.major : 0;
  }

  /** Whether the module has a body for a function. */
  defines(name: Name): boolean {
    return this.facts.defined.has(name);
  }

  /** Stops with an error at the instruction being lowered. */
  refuse(message: string, help?: string): never {
    throw new Refusal({ inst: this.current, message, help });
  }

  /** Reports something about the instruction being lowered that may change a result. */
  warn(message: string): void {
    this.facts.warn({ inst: this.current, message });
  }

  /** A piece of `undef` or poison. Two uses of a core `undef` may see different values, which `freeze` must not let out. */
  undefined(type: Type): Inst {
    return this.freezes ? this.b.fn.constant(type, 0) : this.b.fn.undef(type);
  }

  /** Records what a value of the old function has become. */
  define(old: Inst, pieces: Pieces): void {
    this.values[old.id] = { type: old.type, pieces };
  }

  /** What a value of the old function has become. */
  value(old: Inst): Value {
    const known = this.values[old.id], { type } = old, { fn } = this.b;
    if (known !== undefined) return known;
    if (old.op === Op.const) return this.values[old.id] = { type, pieces: [fn.constant(type, old.imm, old.aux)] };
    const pieces = lowerConstant(this, old.op === Op.undef ? { type, kind: "undef" } : old.detail!.constant!);
    const value = { type, pieces };
    // An address is computed at each use: that costs less than keeping it alive from the entry.
    if (pieces.every((piece) => piece.block === null)) this.values[old.id] = value;
    return value;
  }

  /** The same for a value of one piece. */
  scalar(old: Inst): Inst {
    return this.value(old).pieces[0];
  }

  /** The types of the pieces that a value of this type has. */
  piecesOf(type: Type): readonly Type[] {
    return this.flattener.of(type).types;
  }

  /** A vector's elements; any other value alone. */
  elements(value: Value): Value[] {
    const shape = shapeOf(value.type);
    if (shape.kind !== "vector") return [value];
    const { element: type, count } = shape, width = value.pieces.length / count, elements: Value[] = [];
    for (let i = 0; i < count; i++) elements.push({ type, pieces: value.pieces.slice(i * width, (i + 1) * width) });
    return elements;
  }

  /** An integer, or a pointer's address, for `ints` to work on. */
  int({ type, pieces }: Value): Int {
    return { bits: this.flattener.bitsOf(type), pieces };
  }

  /** The member of `Flush` for the kernel's arithmetic on a float type. */
  flush(type: Type): number {
    return type === Type.f32 ? this.f32Flush : this.otherFlush;
  }

  /** Whether an instruction's `afn` flag or `!fpmath` lets its result be a few units in the last place off. */
  mayApproximate({ detail }: Pick<Inst, "detail">): boolean {
    return /\b(afn|fast)\b/.test(detail!.flags) || this.facts.allowedError(detail!.metadata) >= approximationError;
  }

  /** The address of the argument block or of the module's data. */
  base(which: "arguments" | "data"): Inst {
    return this.bases[Op[which].id] ??= this.prologue.nullary(Op[which]);
  }

  /**
   * The address of an area of the argument block that the host fills with these fields, whose offsets count from the
   * area's start. The first request for each key adds the area, at the next multiple of 8.
   */
  hiddenArea(key: string, bytes: number, fields: readonly ArgumentField[]): Inst {
    if (!this.areas.has(key)) {
      const start = alignUp(this.argumentBytes, 8);
      for (const field of fields) this.fields.push({ ...field, offset: start + field.offset });
      this.areas.set(key, start);
      this.argumentBytes = start + bytes;
    }
    return this.b.add(this.base("arguments"), this.areas.get(key)!);
  }
}
