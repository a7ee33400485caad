/** Finds a kernel's instructions by following its control flow from the entry. A function is copied for each call. */
import type { Decoder } from "../../../isa/sass/decoder.ts";
import { absent, type Instruction, PT } from "../../../isa/sass/instruction.ts";
import { hex } from "../../../isa/sass/printer.ts";
import { type Problem, Refusal } from "../../../pipeline/refusal.ts";
import type { Control, Meanings, Semantics, Transfer } from "../dialect.ts";
import { Stack } from "./stack.ts";

/** The most instructions that a kernel may have, and the most blocks, with each copy counted. */
const maxInstructions = 2_000_000, maxRuns = 100_000;

/** Machine code, and the way to read it. */
export interface Code {
  readonly decoder: Decoder;
  readonly meanings: Meanings;
  readonly words: Int32Array;
}

/** A place in one copy of the code. */
export interface Site {
  readonly address: number;
  readonly stack: Stack;
}

/** How a run of instructions ends. */
export interface Ending {
  /** Null if the last instruction is an ordinary one. */
  readonly transfer: Transfer | null;
  /** Where the threads that run a control instruction go; none for an exit. */
  readonly taken: Site[];
  /** Where the others go, if there can be any. */
  readonly passed: Site | null;
}

/** What is wrong at an address. */
export interface Fault extends Pick<Problem, "message" | "help"> {
  readonly address: number;
}

/** A thrown `Refusal` as a fault. Anything else is thrown on. */
export function faultOf(error: unknown, address: number): Fault {
  if (!(error instanceof Refusal)) throw error;
  return { ...error.problems[0], address };
}

/** The meaning of an instruction. It is undefined for one that cannot be lifted. */
export function meaningOf({ meanings }: Code, { row, invalid }: Instruction): Semantics | Control | undefined {
  return invalid === "" ? meanings[row!.meaning ?? row!.name] : undefined;
}

/** Whether an instruction, or the scheduling word before one, starts at an address. */
export function isInCode({ decoder, words }: Code, address: number): boolean {
  const { bytes } = decoder.encoding;
  return address >= 0 && address % bytes === 0 && decoder.aligned(address) + bytes <= words.length * 4;
}

/** One search of a kernel. */
export class Search {
  /** Those that run one after another are neighbours. The first is the kernel's entry. */
  readonly instructions: Instruction[] = [];
  /** By index, for the last instruction of each run. */
  readonly endings = new Map<number, Ending>();
  /** The indices of the instructions that start a block. */
  readonly leaders = new Set<number>();
  /** The index of each instruction that names a point of reconvergence, with that point. */
  readonly meetings: [number, Site][] = [];
  readonly faults: Fault[] = [];
  /** Whether it stopped at a limit, which `faults` names. */
  gaveUp = false;
  private readonly work: [Site, from: number][] = [];

  /** @param targetsOf The addresses that the last instruction of a run, an indirect jump, is thought to go to. */
  constructor(
    private readonly code: Code,
    entry: number,
    private readonly targetsOf: (run: readonly Instruction[]) => readonly number[],
  ) {
    this.work.push([this.site(entry, new Stack()), entry]);
    while (this.work.length > 0 && !this.gaveUp) this.run(...this.work.pop()!);
    for (const [, { address, stack }] of this.meetings) this.leaders.add(stack.indexAt.get(address) ?? 0);
  }

  private site(address: number, stack: Stack): Site {
    return { address: this.code.decoder.aligned(address), stack };
  }

  private run({ address, stack }: Site, from: number): void {
    const { code, instructions } = this, { decoder, words } = code, { bytes } = decoder.encoding;
    const seen = stack.indexAt.get(address), start = instructions.length;
    if (seen !== undefined) return void this.leaders.add(seen);
    if (!isInCode(code, address)) {
      const fault = address < 0 || address + bytes > words.length * 4 ? "outside the code" : "inside an instruction";
      return void this.faults.push({ address: from, message: `control goes on to ${hex(address)}, which is ${fault}` });
    }
    this.leaders.add(start);
    let instruction: Instruction, meaning: ReturnType<typeof meaningOf>;
    do {
      instruction = decoder.decode(words, address);
      meaning = meaningOf(code, instruction);
      stack.indexAt.set(address, instructions.push(instruction) - 1);
      address = decoder.aligned(address + bytes);
    } while (
      typeof meaning !== "object" && address + bytes <= words.length * 4 && !stack.indexAt.has(address) &&
      instructions.length <= maxInstructions
    );
    if (instructions.length > maxInstructions || this.endings.size >= maxRuns) {
      const message = `the kernel has over ${maxInstructions} instructions or ${maxRuns} branches`;
      // A stack that grows on every path is the likelier cause, and has then been reported already.
      if (this.faults.length === 0) {
        this.faults.push({ address: instruction.address, message, help: "a function counts once for each call" });
      }
      return void (this.gaveUp = true);
    }
    let ending: Ending = { transfer: null, taken: [], passed: { address, stack } };
    try {
      if (typeof meaning === "object") ending = this.follow(meaning, start, { address, stack });
    } catch (error) {
      this.faults.push(faultOf(error, instruction.address));
      ending = { ...ending, passed: null };
    }
    this.endings.set(instructions.length - 1, ending);
    for (const site of ending.taken) this.work.push([site, instruction.address]);
    if (ending.passed !== null) this.work.push([ending.passed, instruction.address]);
  }

  private follow(control: Control, start: number, next: Site): Ending {
    const { instructions } = this, instruction = instructions.at(-1)!, { guard } = instruction;
    if (guard.index === PT && guard.inverted) return { transfer: { to: "next" }, taken: [next], passed: next };
    const transfer = control.flow(instruction, next.stack, next.address), { to, stack = next.stack } = transfer;
    if (transfer.meetAt !== undefined) {
      this.meetings.push([instructions.length - 1, this.site(transfer.meetAt, next.stack)]);
    }
    const addresses = to === "exit" ? [] : to === "next" ? [next.address] : to !== "indirect" ? [to] : (
      transfer.expected === undefined ? this.targetsOf(instructions.slice(start)) : [transfer.expected]
    );
    const passed = guard === absent && transfer.condition === undefined ? null : next;
    return { transfer, taken: addresses.map((address) => this.site(address, stack)), passed };
  }
}
