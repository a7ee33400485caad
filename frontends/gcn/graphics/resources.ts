/**
 * Traces descriptors and pointers back to the guest's user data, and keeps a kernel's resource plan.
 *
 * Most are traced as they are met. One that comes through a phi has to wait until the phis have their operands, and the
 * kernel is then lifted again.
 */
import { Descriptors } from "../../../ir/graphics/amd/descriptors.ts";
import type { Guest, GuestAnswers } from "../../../ir/graphics/guest.ts";
import type { ResourcePlan } from "../../../ir/graphics/plan.ts";
import { Tracer } from "../../../ir/graphics/planner.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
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
export class Resources extends Descriptors {
  /** Whether addresses are a guest's, so that memory is reached only through the plan. */
  readonly hasGuest: boolean;
  private questions: Question[] = [];
  /** For the few instructions that have needed it, what each register was found to hold. */
  private readonly answers = new WeakMap<Instruction, number[]>();
  private tracer: Tracer | null = null;

  constructor(guest?: Guest | GuestAnswers) {
    super(guest, false);
    this.hasGuest = guest !== undefined;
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
  trace(instruction: Instruction, code: number, value: Inst): number | undefined {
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
}

function untraced(m: Machine, what: string): never {
  return m.refuse(
    `${what} cannot be traced to user data: it depends on the lane, the path or the launch, or is not set`,
  );
}
