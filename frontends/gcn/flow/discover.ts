/**
 * Finds a kernel's instructions by following branches from its entry.
 *
 * A called function is copied for each call, so that its return has one target and what the caller knows reaches it.
 * Where that cannot end (recursion) or grows too large, each function is read once and its return chooses among its
 * callers by address. Both are exact, because the stack is in the guest's own memory.
 *
 * The targets of `s_setpc` and `s_swappc` are only guessed here. `targets.ts` then works them out from the lifted IR, and
 * what it learns is passed to another search.
 */
import { decode } from "../../../isa/amd/decoder.ts";
import { sectionAt } from "../../../isa/amd/image.ts";
import type { Instruction } from "../../../isa/amd/instruction.ts";
import { constantLow, isConstant, isScalarRegister, NONE, NULL } from "../../../isa/amd/operand.ts";
import { type EntryPoint, type Executable, pointerAt } from "../entry_point.ts";
import { Flow, type Meaning } from "../meanings.ts";

/** The most instructions that one kernel may have, with the functions that it calls. */
export const maxInstructions = 4_000_000;
/** Past this many copies of functions, instructions in them, or nested calls, functions are shared instead. */
const maxCopies = 20_000, maxCopied = 200_000, maxCopyDepth = 64;

/** One copy of a function. */
export class Frame {
  readonly caller: Frame | null;
  readonly entry: number;
  /** The register that gets the return address. */
  readonly link: number;
  /** By address, the instruction's index in the search's list. Shared functions have one map between them. */
  readonly indexAt: Map<number, number>;
  /** Where its callers go on, by address. */
  readonly continuations = new Map<number, Target>();
  /** Its first return instruction. */
  returnsAt: Instruction | null = null;
  /** The shared functions whose code it runs into, as in a tail call. They return to its callers too. */
  readonly heirs = new Set<Frame>();
  /** By register, the code address last computed into it from `s_getpc`. */
  readonly guesses: (number | undefined)[] = [];

  constructor(caller: Frame | null, entry: number, link: number, indexAt: Map<number, number>) {
    this.caller = caller;
    this.entry = entry;
    this.link = link;
    this.indexAt = indexAt;
  }
}

/** A place in one copy of a function. */
export interface Target {
  readonly frame: Frame;
  readonly address: number;
}

/** How a run of instructions ends. A branch has its taken target first. */
export interface Exit {
  readonly frame: Frame;
  readonly targets: Target[];
  /** Whether it may also go to the frame's continuations. */
  returns: boolean;
  /** Whether nothing is known of where it goes. Its one target, if any, is then just the next instruction. */
  blind: boolean;
}

/** How to search. */
export interface Strategy {
  /** Whether to read each function once, instead of once for each call. */
  readonly share: boolean;
  /**
   * Whether to look past a blind jump, as a search always does past a blind call. That finds a row of them in one round,
   * and not in a round each, but may take data for code.
   */
  readonly scout: boolean;
}

/** What is known about an indirect jump or call, beyond the guess. */
export interface Learned {
  readonly addresses: Set<number>;
  returns: boolean;
}

/** A fault in the flow of control, at an instruction. */
export interface FlowFault {
  readonly from: Instruction | null;
  readonly message: string;
}

/** An address that is computed from an `s_getpc`, and the address of the add that does so. */
interface Sum {
  readonly value: number;
  readonly at: number;
}

/** What compilers may put between an `s_getpc` and its add, and how many of them. */
const beforeAdd = /^s_(sext_i32_i16|waitcnt_depctr|delay_alu|nop)$/, maxBeforeAdd = 6;

/** One search of a kernel. */
export class Search {
  /** Those that run one after another are neighbours. The first is the kernel's entry. */
  readonly instructions: Instruction[] = [];
  /** By index, for the last instruction of each run. */
  readonly exits = new Map<number, Exit>();
  /** The indices of the instructions that start a block. */
  readonly leaders = new Set<number>();
  readonly faults: FlowFault[] = [];
  /** Each address that the code computes from an `s_getpc`; NaN for one that it goes on to use in another way. */
  readonly addressesTaken = new Map<number, Instruction>();
  /** The frames of the called functions. */
  readonly callees: Frame[] = [];
  /** Set if the search stopped because copying functions does not work for this kernel. */
  mustShare = false;
  private readonly work: [Target, Instruction | null][] = [];
  private readonly sharedFrames = new Map<number, Frame>();
  /** When functions are shared, by index, the frame that came to the instruction first. */
  private readonly owners: Frame[] = [];
  private copied = 0;
  /** The add that follows the last `s_getpc`, and the sum that it makes. */
  private pending: Sum | null = null;

  constructor(
    private readonly executable: Executable,
    private readonly meanings: readonly Meaning[],
    private readonly entry: EntryPoint,
    private readonly learned: ReadonlyMap<number, Learned>,
    private readonly strategy: Strategy,
  ) {
    this.work.push([{ frame: new Frame(null, entry.address, NONE, new Map()), address: entry.address }, null]);
    while (this.work.length > 0 && !this.mustShare) this.run(...this.work.pop()!);
  }

  private run({ frame, address }: Target, from: Instruction | null): void {
    const { instructions, executable } = this, { share } = this.strategy, seen = frame.indexAt.get(address);
    if (seen !== undefined) {
      if (share) this.bequeath(frame, this.owners[seen]);
      return void this.leaders.add(seen);
    }
    const section = sectionAt(executable.sections, address);
    if (!section?.executable || address % 4 !== 0 || address + 4 > section.address + section.bytes.length) {
      const place = `${address < 0 ? "-" : ""}0x${Math.abs(address).toString(16)}`;
      return void this.faults.push({ from, message: `control goes on to ${place}, which is outside the code` });
    }
    const words = executable.words(section), start = instructions.length;
    const end = section.address + words.length * 4;
    this.leaders.add(start);
    let instruction: Instruction, flow: Flow;
    do {
      instruction = decode(executable.table, words, (address - section.address) >>> 2, address, this.entry.waveSize);
      frame.indexAt.set(address, instructions.push(instruction) - 1);
      if (share) this.owners.push(frame);
      address += instruction.size;
      flow = instruction.opcode.format === "invalid" ? Flow.next : this.meanings[instruction.opcode.id].flow;
      if (flow === Flow.next && isScalarRegister(instruction.dst)) {
        this.guess(frame, instruction, words, section.address);
      }
    } while (
      flow === Flow.next && address < end && !frame.indexAt.has(address) && instructions.length <= maxInstructions
    );

    if (frame.caller !== null) this.copied += instructions.length - start;
    this.mustShare ||= !share && (this.copied > maxCopied || this.callees.length > maxCopies);
    if (instructions.length > maxInstructions) {
      this.work.length = 0;
      return void this.faults.push({ from: null, message: `the kernel has over ${maxInstructions} instructions` });
    }
    const exit: Exit = { frame, targets: [], returns: false, blind: false };
    this.exits.set(instructions.length - 1, exit);
    this.follow(instruction, flow, exit);
    for (const target of exit.targets) this.work.push([target, instruction]);
  }

  private follow(instruction: Instruction, flow: Flow, exit: Exit): void {
    const { frame, targets } = exit, next = { frame, address: instruction.address + instruction.size };
    if (flow === Flow.jump || flow === Flow.branch) targets.push({ frame, address: instruction.branchTarget });
    if (flow === Flow.next || flow === Flow.branch) targets.push(next);
    if (flow === Flow.call) targets.push(this.call(instruction, instruction.branchTarget, next));
    if (flow === Flow.indirectJump || flow === Flow.indirectCall) {
      this.followIndirect(instruction, flow === Flow.indirectCall, exit, next);
    }
    if (isScalarRegister(instruction.dst)) frame.guesses[instruction.dst] = undefined;
  }

  private followIndirect(instruction: Instruction, isCall: boolean, exit: Exit, next: Target): void {
    const { frame, targets } = exit, learned = this.learned.get(instruction.address);
    const addresses = new Set(learned?.addresses), guess = frame.guesses[instruction.src0];
    if (guess !== undefined && sectionAt(this.executable.sections, guess)?.executable) addresses.add(guess);
    exit.returns = frame.continuations.size > 0 &&
      (learned?.returns || (!isCall && instruction.src0 === frame.link && guess === undefined));
    for (const address of addresses) {
      targets.push(isCall ? this.call(instruction, address, next) : { frame, address });
      // An address cannot choose between two copies of the code there.
      if (exit.returns && !this.strategy.share && frame.continuations.has(address)) this.mustShare = true;
    }
    exit.blind = addresses.size === 0 && !exit.returns;
    if (exit.blind && (isCall || this.strategy.scout)) targets.push(next);
    if (exit.returns && frame.returnsAt === null) {
      frame.returnsAt = instruction;
      for (const continuation of frame.continuations.values()) this.work.push([continuation, instruction]);
    }
  }

  private call(instruction: Instruction, address: number, continuation: Target): Target {
    const { share } = this.strategy, caller = continuation.frame;
    let frame = this.sharedFrames.get(address);
    if (frame === undefined) {
      this.callees.push(frame = new Frame(caller, address, instruction.dst, share ? caller.indexAt : new Map()));
    }
    if (share) this.sharedFrames.set(address, frame);
    for (let outer = frame.caller, depth = 0; outer !== null && !share; outer = outer.caller) {
      if (outer.entry === address || ++depth > maxCopyDepth) this.mustShare = true;
    }
    this.addContinuation(frame, continuation);
    return { frame, address };
  }

  private addContinuation(callee: Frame, continuation: Target): void {
    const frames = [callee];
    for (const { continuations, returnsAt, heirs } of frames) {
      if (continuations.has(continuation.address)) continue;
      continuations.set(continuation.address, continuation);
      if (returnsAt !== null) this.work.push([continuation, returnsAt]);
      for (const heir of heirs) frames.push(heir);
    }
  }

  private bequeath(frame: Frame, heir: Frame): void {
    if (heir === frame || frame.heirs.has(heir)) return;
    frame.heirs.add(heir);
    for (const continuation of frame.continuations.values()) this.addContinuation(heir, continuation);
  }

  private sumAfter({ address: own, dst }: Instruction, words: Int32Array, base: number): Sum | null {
    for (let at = own + 4, passed = 0; passed <= maxBeforeAdd && at - base < words.length * 4; passed++) {
      const next = decode(this.executable.table, words, (at - base) >>> 2, at, this.entry.waveSize);
      const { meaning } = next.opcode, addend = next.src0 === dst ? next.src1 : next.src1 === dst ? next.src0 : NONE;
      if ((meaning === "s_add_u32" || meaning === "s_add_nc_u64") && next.dst === dst && isConstant(addend)) {
        return { value: own + 4 + constantLow(addend, next.literal, "b32"), at };
      }
      if (!beforeAdd.test(meaning) || next.dst === dst) break;
      at += next.size;
    }
    return null;
  }

  /** Follows how compilers make an address: `s_getpc`, an add of a constant, perhaps a load from the GOT, and moves. */
  private guess({ guesses }: Frame, instruction: Instruction, words: Int32Array, base: number): void {
    const { dst, src0, opcode: { meaning } } = instruction;
    let guess: number | undefined;
    if (meaning === "s_getpc_b64") {
      this.pending = this.sumAfter(instruction, words, base);
      this.addressesTaken.set(this.pending?.value ?? NaN, instruction);
    } else if (this.pending?.at === instruction.address) guess = this.pending.value;
    else if (meaning === "s_mov_b64" || meaning === "s_mov_b32") guess = guesses[src0];
    else if (meaning === "s_load_dwordx2" && (instruction.soffset === NONE || instruction.soffset === NULL)) {
      guess = pointerAt(this.executable, (guesses[instruction.base] ?? NaN) + instruction.offset);
    }
    for (let i = 0; i < instruction.dstDwords; i++) guesses[dst + i] = i === 0 ? guess : undefined;
  }
}
