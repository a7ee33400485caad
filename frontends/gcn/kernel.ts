/** Reads one kernel: searches and lifts it until every indirect jump has all its targets, and reports what is wrong. */
import { uses } from "../../ir/analyses/uses.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { sectionAt } from "../../isa/amd/image.ts";
import type { Context } from "../../pipeline/plugin.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import type { EntryPoint, Executable } from "./entry_point.ts";
import { type Learned, Search } from "./flow/discover.ts";
import { destinations } from "./flow/skeleton.ts";
import { possibleTargets } from "./flow/targets.ts";
import { type Fault, type IndirectJump, Lifting } from "./lift.ts";
import { Flow, meaningsOf } from "./meanings.ts";
import { placeOf, wordsAt } from "./places.ts";

/** Each round finds the jumps that the last one's new targets lead to. */
const maxRounds = 64;
const maxProblems = 200;

/** A kernel as IR. */
export interface LiftedKernel {
  readonly fn: Fn;
  /** How much of the executable it may read as data. */
  readonly reads: "nothing" | "data" | "code";
}

class Reader {
  private readonly learned = new Map<number, Learned>();
  private readonly meanings;
  /** The jumps of the last round that may have targets that were not found. */
  private unproved: IndirectJump[] = [];

  constructor(private readonly executable: Executable, private readonly entry: EntryPoint) {
    this.meanings = meaningsOf(executable.table);
  }

  read(context: Context): LiftedKernel {
    const { executable, entry, meanings } = this;
    for (let round = 0, share = false; round < maxRounds; round++) {
      const search = new Search(executable, meanings, entry, this.learned, share);
      if (search.mustShare) {
        share = true;
        continue;
      }
      const fatal = search.faults.find(({ from }) => from === null);
      if (fatal !== undefined) throw new Refusal(fatal.message);
      const lifting = new Lifting(search, meanings, entry);
      this.unproved = [];
      if (lifting.jumps.filter((jump) => this.learn(jump, search)).length > 0) continue;
      this.report(search, lifting);
      for (const jump of this.unproved) this.guard(jump, context);
      return { fn: lifting.fn, reads: this.reads(search, lifting) };
    }
    throw new Refusal(`indirect jumps and calls are nested more than ${maxRounds} deep`);
  }

  /** Notes the targets that a jump turns out to have, and says whether any is new. */
  private learn(jump: IndirectJump, search: Search): boolean {
    const { instruction, exit } = jump, found = possibleTargets(this.executable, jump.target, jump.block);
    // A function that jumps to its link register, reloaded from the stack, returns.
    if (!found?.proved && exit.returns && instruction.src0 === exit.frame.link) return false;
    if (!found?.proved) this.unproved.push(jump);
    const present = new Set(destinations(exit).map(({ address }) => address));
    const continuations = new Set(exit.frame.continuations.map(({ address }) => address));
    const isJump = this.meanings[instruction.opcode.id].flow === Flow.indirectJump;
    const wanted = found?.addresses ?? [...this.escapedFunctions(search), ...isJump ? continuations : []];
    const learned = this.learned.get(instruction.address) ?? { addresses: new Set(), returns: false };
    const before = learned.addresses.size + +learned.returns;
    for (const address of wanted) {
      if (present.has(address)) continue;
      if (isJump && continuations.has(address)) learned.returns = true;
      else learned.addresses.add(address);
    }
    this.learned.set(instruction.address, learned);
    return learned.addresses.size + +learned.returns > before;
  }

  /** Where a pointer of unknown value can lead: the code that data points at or that the kernel takes the address of. */
  private escapedFunctions(search: Search): number[] {
    const { pointers, functions, sections } = this.executable;
    const escaped = [...pointers.map(({ target }) => target), ...search.addressesTaken].filter((address) =>
      sectionAt(sections, address)?.executable && (functions.size === 0 || functions.has(address))
    );
    return escaped.length > 0 ? escaped : [...functions];
  }

  /** Makes a jump to a target that was not found a trap. */
  private guard({ block, exit, offset, instruction }: IndirectJump, context: Context): void {
    const b = new Builder(block.fn).before(block.last!), targets = destinations(exit);
    const missed = targets.reduce((all, { address }) => b.and(all, b.ne(offset, address)), block.fn.true);
    b.create(Op.trap, Type.void, missed);
    context.warn({
      message: `the targets of this jump cannot be proved, and it is taken to go to one of ${targets.length}`,
      place: placeOf(this.executable, this.entry, instruction.address),
    });
  }

  /** Throws all of the kernel's problems at once. */
  private report(search: Search, lifting: Lifting): void {
    const { executable, entry } = this, faults: Fault[] = [...lifting.faults, ...this.unresolved(search)];
    for (const { from, message } of search.faults) faults.push({ instruction: from!, message });
    for (const { instruction, exit } of lifting.jumps) {
      if (exit.targets.length > 0 || exit.returns) continue;
      faults.push({ instruction, message: "cannot tell where this jump goes" });
    }
    const distinct = new Map(faults.reverse().map((fault) => [fault.instruction.address, fault]));
    const sorted = [...distinct.values()].sort((x, y) => x.instruction.address - y.instruction.address);
    const problems: Problem[] = sorted.slice(0, maxProblems).map(({ instruction, message }) => ({
      message: `${message} (${wordsAt(executable, instruction)})`,
      place: placeOf(executable, entry, instruction.address),
    }));
    if (sorted.length > maxProblems) problems.push({ message: `${sorted.length - maxProblems} more are not listed` });
    if (problems.length === 0) problems.push(...this.missingFields(lifting.fn));
    if (problems.length > 0) throw new Refusal(problems);
  }

  /** The instructions that hold, or take the address of, bytes that only a linker could fill in. */
  private unresolved({ instructions, addressesTaken }: Search): Fault[] {
    return this.executable.unresolved.flatMap(({ address, reason }) => {
      const holder = instructions.find((i) => address >= i.address && address < i.address + i.size);
      const instruction = holder ?? (addressesTaken.has(address) ? instructions[0] : undefined);
      return instruction === undefined ? [] : [{ instruction, message: reason }];
    });
  }

  /** The uses of fields of the argument block that only an HSA runtime fills in. */
  private missingFields(fn: Fn): Problem[] {
    const problems: Problem[] = [], { missingFields } = this.entry;
    if (missingFields.length === 0) return problems;
    fn.forEach((inst) => {
      if (inst.op !== Op.load || inst.b.op !== Op.arguments) return;
      const field = missingFields.find(({ offset, bytes }) => inst.imm >= offset && inst.imm < offset + bytes);
      if (field === undefined || uses(fn).start[inst.id] === uses(fn).start[inst.id + 1]) return;
      const place = placeOf(this.executable, this.entry, inst.origin);
      problems.push({ message: `the kernel reads ${field.name}, which needs an HSA runtime`, place });
    });
    return problems;
  }

  private reads({ addressesTaken }: Search, { jumps }: Lifting): LiftedKernel["reads"] {
    const { sections, functions } = this.executable;
    const jumpedTo = new Set(jumps.flatMap(({ exit }) => exit.targets.map(({ address }) => address)));
    const mayBeInCode = (address: number): boolean =>
      sectionAt(sections, address)?.executable !== false && !functions.has(address) && !jumpedTo.has(address);
    return [...addressesTaken].some(mayBeInCode) ? "code" : addressesTaken.size + jumps.length > 0 ? "data" : "nothing";
  }
}

/** Lifts a kernel, or throws a `Refusal` that lists everything in it that is not understood. */
export function liftKernel(executable: Executable, entry: EntryPoint, context: Context): LiftedKernel {
  if (entry.guessedStackBytes > 0) {
    context.warn({ message: `the kernel's stack has no known bound, and is given ${entry.guessedStackBytes} bytes` });
  }
  return new Reader(executable, entry).read(context);
}
