/** The state of one function's binding, and the tracing of its values to the guest's user data. */
import { argumentOffset } from "../../ir/accesses.ts";
import { Builder } from "../../ir/builder.ts";
import { Flush } from "../../ir/evaluate/float.ts";
import type { Fn } from "../../ir/function.ts";
import { Descriptors } from "../../ir/graphics/amd/descriptors.ts";
import type { ImageDescriptor } from "../../ir/graphics/amd/image_descriptor.ts";
import type { Formats, Site } from "../../ir/graphics/amd/site.ts";
import type { AmdSource } from "../../ir/graphics/amd/source.ts";
import type { StageSetup } from "../../ir/graphics/amd/stage_setup.ts";
import { Tracer } from "../../ir/graphics/planner.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { RegisterInterface } from "../../ir/kernel.ts";
import { Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { bitWidth, Type } from "../../ir/types.ts";
import type { Context } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";

/** A plan that takes the usual answer where the guest has none. */
class SupposingDescriptors extends Descriptors {
  constructor(guest: AmdSource["guest"]) {
    super(guest, true);
  }

  /** The value for a buffer's address or size in the guest. */
  rangeOf({ op, imm }: Inst): number | undefined {
    return this.ranges[imm][+(op === Op.bufferBytes)] ?? undefined;
  }
}

/** The site of the instruction being lowered. */
export class Binder implements Site {
  readonly b: Builder;
  readonly generation: Site["generation"];
  readonly formats: Formats;
  /** Whether the generation is known, and no guess. */
  readonly isNamed: boolean;
  readonly resources: SupposingDescriptors;
  /** By the words of their descriptors. */
  readonly images = new Map<string, ImageDescriptor>();
  stage: StageSetup | null = null;
  readonly waveSize: number;
  /** Null in a kernel. */
  readonly registers: RegisterInterface | null;
  private readonly tracer: Tracer;
  private readonly warned = new Set<string>();
  private current: Inst | undefined;

  constructor(readonly fn: Fn, readonly source: AmdSource, private readonly context: Context) {
    this.b = new Builder(fn);
    ({ generation: this.generation, formats: this.formats, isNamed: this.isNamed } = source.processorOf(fn.name));
    this.resources = new SupposingDescriptors(source.guest);
    this.waveSize = fn.kernel!.waveSize;
    this.registers = fn.kernel!.registers ?? null;
    this.tracer = new Tracer(this.resources.planner, (inst) => this.rootOf(inst));
  }

  /** Goes on just before an instruction. */
  at(inst: Inst): this {
    this.b.before(this.current = inst);
    return this;
  }

  refuse(message: string): never {
    throw new Refusal({ inst: this.current, message });
  }

  /** Says, once, what has been taken for granted. */
  warn(message: string): void {
    if (!this.warned.has(message)) this.context.warn({ inst: this.current, message });
    this.warned.add(message);
  }

  exec(): Inst {
    return this.current!.op.guarded ? this.current!.a : this.fn.true;
  }

  laneId(): Inst {
    return this.b.nullary(Op.laneId);
  }

  flush(type: Type): number {
    return (type === Type.f32 ? this.registers?.flush32 : this.registers?.flush64) ?? Flush.none;
  }

  rounding(type: Type): number {
    return this.flush(type);
  }

  /** The plan's value for what an instruction always gives, if there is one. */
  trace(value: Inst): number | undefined {
    return this.tracer.trace(value);
  }

  /** The plan's values for a descriptor that the host must bind. */
  descriptor(words: readonly Inst[], what: string): number[] {
    const origin = this.registers === null ? "the kernel's arguments" : "user data";
    return words.map((word) =>
      this.trace(word) ??
        this.refuse(`${what} cannot be traced to ${origin}: it depends on the lane, the path or the launch`)
    );
  }

  /** The two words of a value of 64 bits. */
  halvesOf(value: number): number[] {
    const { planner } = this.resources, { op, operands } = planner.at(value);
    return op === "pack" ? [...operands] : [planner.apply(Op.trunc, 32, value), planner.apply(Op.high, 32, value)];
  }

  /** A kernel's argument block stands for user data. Of a guest's address only 48 bits count. */
  private rootOf(inst: Inst): number | undefined {
    const { resources, resources: { planner } } = this, { op, type, imm } = inst;
    if (op === Op.bufferAddress || op === Op.bufferBytes) return resources.rangeOf(inst);
    if (op !== Op.load || spaceOf(inst.aux) !== Space.constant || !inst.a.isAllOnes || bitWidth(type) < 32) {
      return undefined;
    }
    const offset = argumentOffset(inst), pointer = offset < 0 ? this.trace(inst.b) : undefined;
    if (offset < 0 ? pointer === undefined : offset % 4 !== 0) return undefined;
    const address = pointer === undefined ? null : resources.address(this.halvesOf(pointer));
    const word = (k: number): number =>
      address === null ? planner.userData(offset / 4 + k) : planner.load(address, imm + 4 * k);
    return bitWidth(type) === 32 ? word(0) : planner.apply(Op.pack, 64, word(0), word(1));
  }
}
