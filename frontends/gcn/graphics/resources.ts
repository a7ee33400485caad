/**
 * Traces descriptors and pointers back to the guest's user data, and keeps a kernel's resource plan.
 *
 * Most are traced as they are met. One that comes through a phi has to wait until the phis have their operands, and the
 * kernel is then lifted again.
 */
import type { Guest, GuestAnswers } from "../../../ir/graphics/guest.ts";
import type { ResourcePlan } from "../../../ir/graphics/plan.ts";
import { Planner, Tracer } from "../../../ir/graphics/planner.ts";
import type { Inst } from "../../../ir/instruction.ts";
import type { OpInfo } from "../../../ir/op_info.ts";
import { Op } from "../../../ir/ops.ts";
import type { DescriptorField } from "../../../isa/amd/formats.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import type { Machine } from "../machine.ts";

/** Stands for a word of an address that is the host's: the arguments', the code's, or one that came from those. */
const inHost = -1;
/** How many values are looked at to tell that. */
const maxVisited = 256;

/** A register that could not be traced yet. */
interface Question {
  readonly instruction: Instruction;
  readonly code: number;
  readonly value: Inst;
}

/** Whether a value is made from a host's address, and from nothing of the guest's that could be an address. */
function isHostAddress(value: Inst): boolean {
  const work = [value.current], seen = new Set([value.current.id]);
  let found = false;
  for (const inst of work) {
    const { op } = inst;
    if (op === Op.planned || op === Op.bufferAddress || work.length > maxVisited) return false;
    if (op === Op.phi && inst.operandCount === 0) return false;
    if (op === Op.arguments || op === Op.data) found = true;
    if (op === Op.mul || op === Op.shl) continue;
    for (let k = +(op === Op.select || op.guarded); k < inst.operandCount; k++) {
      const operand = inst.operand(k);
      if (!seen.has(operand.id)) work.push(operand);
      seen.add(operand.id);
    }
  }
  return found;
}

/** What outlasts one lifting. */
export class Resources {
  readonly planner: Planner;
  /** Whether addresses are a guest's, so that memory is reached only through the plan. */
  readonly hasGuest: boolean;
  /** By the words of their descriptors, the images that are written. */
  private readonly written = new Set<string>();
  private readonly fetched = new Set<string>();
  private stale = false;
  private questions: Question[] = [];
  /** For the few instructions that have needed it, what each register was found to hold. */
  private readonly answers = new WeakMap<Instruction, number[]>();
  /** By buffer, its address and size in the guest. */
  private readonly ranges: (readonly [address: number, bytes: number | null])[] = [];
  private tracer: Tracer | null = null;

  constructor(guest?: Guest | GuestAnswers) {
    this.hasGuest = guest !== undefined;
    this.planner = new Planner(guest);
  }

  /** The plan so far; undefined if the kernel needs none. */
  plan(): ResourcePlan | undefined {
    const plan = this.hasGuest || this.tracer !== null ? this.planner.finish() : undefined;
    return this.hasGuest || plan?.images.length ? plan : undefined;
  }

  private newTracer(): Tracer {
    const tracer: Tracer = new Tracer(this.planner, (inst) => {
      const { op, imm } = inst;
      if (op === Op.bufferAddress) return this.ranges[imm][0];
      if (op === Op.bufferBytes) return this.ranges[imm][1] ?? undefined;
      return op === Op.shuffle ? tracer.trace(inst.a) : undefined;
    });
    return tracer;
  }

  private follow(value: Inst): number | undefined {
    return (this.tracer ??= this.newTracer()).trace(value) ?? (isHostAddress(value) ? inHost : undefined);
  }

  private find(instruction: Instruction, code: number, value: Inst): number | undefined {
    const found = this.follow(value) ?? this.answers.get(instruction)?.[code];
    if (found === undefined) this.questions.push({ instruction, code, value });
    return found;
  }

  /** The plan's value for an operand of the instruction; undefined if it has none. */
  valueOf(instruction: Instruction, code: number, value: Inst): number | undefined {
    const found = this.find(instruction, code, value);
    return found === inHost ? undefined : found;
  }

  /** The same for `count` scalar registers; null if they start with an address of the host's. It refuses any others. */
  addressed(m: Machine, i: Instruction, code: number, count: number, what: string): number[] | null {
    const words: (number | undefined)[] = [];
    for (let k = 0; k < count; k++) words.push(this.find(i, code + k, m.scalar(code + k)));
    if (words[0] === inHost) return null;
    return words.includes(undefined) || words.includes(inHost) ? untraced(m, what) : words as number[];
  }

  /** The words of a descriptor that the host must bind. */
  descriptor(m: Machine, i: Instruction, code: number, count: number, what: string): number[] {
    return this.addressed(m, i, code, count, what) ?? untraced(m, what);
  }

  /** Refuses an address in vector registers, unless it is the host's. */
  expectHost(m: Machine, i: Instruction, low: Inst): null {
    return this.find(i, i.addr, low) === inHost ? null : untraced(m, "the address");
  }

  /** Ends a lifting whose phis are finished, and says whether another would get further. */
  learn(): boolean {
    let { stale } = this;
    if (this.questions.length > 0) this.tracer = this.newTracer();
    for (const { instruction, code, value } of this.questions) {
      const found = this.follow(value);
      if (found === undefined) continue;
      if (!this.answers.has(instruction)) this.answers.set(instruction, []);
      this.answers.get(instruction)![code] = found;
      stale = true;
    }
    this.questions = [];
    this.stale = false;
    this.tracer &&= this.newTracer();
    return stale;
  }

  /** A plan's op on a value of 32 bits and a constant. */
  with(op: OpInfo, value: number, constant: number): number {
    return this.planner.apply(op, op.result === "T" ? 32 : 1, value, this.planner.constant(constant));
  }

  /** A field of a descriptor, as a value. */
  field(words: readonly number[], { word, first, width }: DescriptorField): number {
    return this.with(Op.and, this.with(Op.lshr, words[word], first), 2 ** width - 1);
  }

  /** Some bits of a value, which decide what the code means. */
  decide(m: Machine, value: number, mask: number, what: string): number {
    return this.planner.assume(value, mask) ??
      m.refuse(`this depends on ${what}, which is not in the \`guest\` of the source or of the environment`);
  }

  /** The same for a field of a descriptor. */
  decideField(m: Machine, words: readonly number[], { word, first, width }: DescriptorField, what: string): number {
    return this.decide(m, words[word], 2 ** width - 1 << first, what) >>> first;
  }

  /** The dword at or before the 48-bit address in two words. */
  address([low, high]: readonly number[]): number {
    return this.planner.apply(Op.pack, 64, this.with(Op.and, low, -4), this.with(Op.and, high, 0xffff));
  }

  /** The index of the buffer that starts at the address in `words`. */
  buffer(words: readonly number[], bytes: number | null, written: boolean): number {
    const address = this.address(words), index = this.planner.buffer({ words, slot: null, address, bytes, written });
    this.ranges[index] = [address, bytes];
    return index;
  }

  /** Whether an access with no sampler must go to a storage image, so that it sees the kernel's own writes. */
  isStorage(words: readonly number[], writes: boolean): boolean {
    const key = words.join();
    if (writes && !this.written.has(key)) {
      this.written.add(key);
      this.stale ||= this.fetched.has(key);
    }
    this.fetched.add(key);
    return this.written.has(key);
  }
}

function untraced(m: Machine, what: string): never {
  return m.refuse(
    `${what} cannot be traced to user data: it depends on the lane, the path or the launch, or is not set`,
  );
}
