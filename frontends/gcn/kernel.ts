/** Reads one kernel: searches and lifts it until every indirect jump has all its targets, and reports what is wrong. */
import { argumentOffset } from "../../ir/accesses.ts";
import { uses } from "../../ir/analyses/uses.ts";
import { Builder } from "../../ir/builder.ts";
import { workgroupUses } from "../../ir/checks/graphics.ts";
import type { Fn } from "../../ir/function.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { lastAtOrBefore, sectionAt } from "../../isa/amd/image.ts";
import type { Instruction } from "../../isa/amd/instruction.ts";
import type { Context } from "../../pipeline/plugin.ts";
import { type Problem, Refusal } from "../../pipeline/refusal.ts";
import { type EntryPoint, type Executable, pointerAt } from "./entry_point.ts";
import { type Learned, Search } from "./flow/discover.ts";
import { leakedAddresses } from "./flow/leaks.ts";
import { destinations } from "./flow/skeleton.ts";
import { possibleTargets } from "./flow/targets.ts";
import type { Resources } from "./graphics/resources.ts";
import { type Fault, type IndirectJump, Lifting } from "./lift.ts";
import { Flow, meaningsOf } from "./meanings.ts";
import { placeOf, wordsAt } from "./places.ts";
import { ModeFlow } from "./state/mode_flow.ts";

/** Each round finds the jumps that the last one's new targets lead to. */
const maxRounds = 64;
/** From this round on, a search looks past the jumps that it cannot follow yet. */
const firstScoutingRound = 4;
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
  private hasTableInCode = false;

  constructor(
    private readonly executable: Executable,
    private readonly entry: EntryPoint,
    private readonly resources: Resources,
  ) {
    this.meanings = meaningsOf(executable.table);
  }

  read(context: Context): LiftedKernel {
    const { executable, entry, meanings } = this;
    for (let round = 0, share = false, mayScout = true; round < maxRounds; round++) {
      const scout = mayScout && round >= firstScoutingRound;
      const search = new Search(executable, meanings, entry, this.learned, { share, scout });
      if (search.mustShare) {
        share = true;
        continue;
      }
      const fatal = search.faults.find(({ from }) => from === null);
      if (fatal !== undefined) throw new Refusal(fatal.message);
      const lifting = this.lift(search);
      if (this.learnFrom(lifting, search)) continue;
      if (scout && lifting.jumps.some(({ exit }) => exit.blind)) {
        // What lies past such a jump may not be code, and its faults are not to be reported.
        mayScout = false;
        continue;
      }
      this.report(search, lifting);
      for (const jump of this.unproved) this.guard(jump, context);
      this.warnOfUnresolvedData(search, context);
      if (lifting.m.nullApertureRead !== null) {
        context.warn({
          message:
            "this reads a hidden argument through a null pointer, as LLVM's callees do before gfx9; it is given " +
            "the argument's value, where hardware would fault",
          place: placeOf(executable, entry, lifting.m.nullApertureRead.address),
        });
      }
      const resources = this.resources.plan();
      if (resources !== undefined) lifting.fn.kernel = { ...entry.kernel, resources };
      return { fn: lifting.fn, reads: this.reads(search, lifting) };
    }
    throw new Refusal(`indirect jumps and calls are nested more than ${maxRounds} deep`);
  }

  /** Lifts until the float modes have settled, and no more descriptors can be traced. */
  private lift(search: Search): Lifting {
    const { meanings, entry, resources } = this, modes = new ModeFlow();
    for (let round = 0;;) {
      resources.planner.forgetImages();
      const lifting = new Lifting(search, meanings, entry, modes, resources), hasLearned = resources.learn();
      if (modes.settle() && !hasLearned) return lifting;
      if (hasLearned && ++round === maxRounds) {
        throw new Refusal(`descriptors are found only behind one another, more than ${maxRounds} deep`);
      }
    }
  }

  /** Notes the targets that jumps turn out to have, and says whether any is new. */
  private learnFrom({ fn, jumps }: Lifting, search: Search): boolean {
    const unknown: IndirectJump[] = [];
    let grew = false;
    this.unproved = [];
    for (const jump of jumps) {
      const { instruction, exit } = jump, found = possibleTargets(this.executable, jump.target, jump.block);
      // A function that jumps to its link register, reloaded from the stack, returns.
      if (found === null && exit.returns && instruction.src0 === exit.frame.link) continue;
      if (!found?.proved) this.unproved.push(jump);
      if (found === null) unknown.push(jump);
      else if (this.learn(jump, found.addresses)) grew = true;
      if (found?.readsCode) this.hasTableInCode = true;
    }
    // Assuming the worst comes last, since code that is not found yet may be what computes a target.
    if (grew || unknown.length === 0) return grew;
    const escaped = this.escapedFunctions(fn, search);
    for (const jump of unknown) {
      const continuations = this.isCall(jump) ? [] : jump.exit.frame.continuations.keys();
      if (this.learn(jump, [...escaped, ...continuations])) grew = true;
    }
    return grew;
  }

  private isCall({ instruction }: IndirectJump): boolean {
    return this.meanings[instruction.opcode.id].flow === Flow.indirectCall;
  }

  /** Gives a jump these targets, and says whether any is new. */
  private learn(jump: IndirectJump, addresses: readonly number[]): boolean {
    const { instruction, exit } = jump;
    const present = new Set(exit.blind ? [] : destinations(exit).map(({ address }) => address));
    const learned = this.learned.get(instruction.address) ?? { addresses: new Set(), returns: false };
    const before = learned.addresses.size + +learned.returns;
    for (const address of addresses) {
      if (present.has(address)) continue;
      if (!this.isCall(jump) && exit.frame.continuations.has(address)) learned.returns = true;
      else learned.addresses.add(address);
    }
    this.learned.set(instruction.address, learned);
    return learned.addresses.size + +learned.returns > before;
  }

  /** Where a pointer of unknown value can lead: code whose address the kernel uses, or that its data points at. */
  private escapedFunctions(fn: Fn, { addressesTaken }: Search): number[] {
    const { pointers, functions, sections } = this.executable;
    const isFunction = (address: number): boolean =>
      sectionAt(sections, address)?.executable === true && (functions.size === 0 || functions.has(address));
    const leaked = leakedAddresses(fn), taken = [...addressesTaken.keys()];
    const own = taken.filter((address) => leaked.has(address) && isFunction(address));
    // A kernel that never takes the address of data reads no pointer from there.
    if (own.length > 0 && taken.every(isFunction)) return own;
    const escaped = [...pointers.map(({ target }) => target).filter(isFunction), ...own];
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
    const { executable, entry } = this, faults: Fault[] = [...this.unresolved(search), ...lifting.faults];
    for (const { instruction, exit } of lifting.jumps) {
      if (exit.blind) faults.push({ instruction, message: "cannot tell where this jump goes" });
    }
    for (const { from, message } of search.faults) faults.push({ instruction: from!, message });
    if (entry.stage !== undefined) {
      const origins = new Set(workgroupUses(lifting.fn).map(({ origin }) => origin));
      for (const instruction of origins.size === 0 ? [] : search.instructions) {
        if (origins.has(instruction.address)) {
          faults.push({ instruction, message: "a stage has no workgroup or shared memory" });
        }
      }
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
    const { unresolved } = this.executable, faults: Fault[] = [];
    if (unresolved.length === 0) return faults;
    const check = (instruction: Instruction, start: number, bytes: number): void => {
      const hole = unresolved[lastAtOrBefore(unresolved, start + bytes - 1)];
      if (hole !== undefined && hole.address + hole.size > start) faults.push({ instruction, message: hole.reason });
    };
    for (const instruction of instructions) check(instruction, instruction.address, instruction.size);
    for (const [address, instruction] of addressesTaken) check(instruction, address, 1);
    return faults;
  }

  /** The kernel may reach such bytes from any address in their section. The GOT is only read a slot at a time. */
  private warnOfUnresolvedData({ addressesTaken }: Search, context: Context): void {
    const { sections, unresolved } = this.executable;
    if (unresolved.length === 0) return;
    const targets = [...addressesTaken.keys()].map((address) => pointerAt(this.executable, address) ?? address);
    const reached = new Set(targets.map((address) => sectionAt(sections, address)));
    for (const { address, reason } of unresolved) {
      const section = sectionAt(sections, address)!;
      if (section.executable || section.name === ".got" || !reached.delete(section)) continue;
      context.warn({ message: `${reason}, so the pointer to it in ${section.name} is null` });
    }
  }

  /** The uses of fields of the argument block that only an HSA runtime fills in. */
  private missingFields(fn: Fn): Problem[] {
    const problems: Problem[] = [], { missingFields } = this.entry;
    if (missingFields.length === 0) return problems;
    fn.forEach((inst) => {
      if (inst.op !== Op.load) return;
      const start = argumentOffset(inst);
      const field = missingFields.find(({ offset, bytes }) => start >= offset && start < offset + bytes);
      if (field === undefined || uses(fn).start[inst.id] === uses(fn).start[inst.id + 1]) return;
      const place = placeOf(this.executable, this.entry, inst.origin);
      problems.push({ message: `the kernel reads ${field.name}, which needs an HSA runtime`, place });
    });
    return problems;
  }

  private reads({ addressesTaken, callees }: Search, { jumps }: Lifting): LiftedKernel["reads"] {
    const { sections, functions } = this.executable;
    const jumpedTo = new Set(jumps.flatMap(({ exit }) => exit.targets.map(({ address }) => address)));
    const mayBeInCode = (address: number): boolean =>
      sectionAt(sections, address)?.executable !== false && !functions.has(address) && !jumpedTo.has(address);
    // A call that never returns may be there for the address of the data that follows it.
    if (this.hasTableInCode || callees.some(({ returnsAt }) => returnsAt === null)) return "code";
    if ([...addressesTaken.keys()].some(mayBeInCode)) return "code";
    return addressesTaken.size + jumps.length > 0 ? "data" : "nothing";
  }
}

/** Lifts a kernel, or throws a `Refusal` that lists everything in it that is not understood. */
export function liftKernel(
  executable: Executable,
  entry: EntryPoint,
  resources: Resources,
  context: Context,
): LiftedKernel {
  if (entry.guessedStackBytes > 0) {
    context.warn({ message: `the kernel's stack has no known bound, and is given ${entry.guessedStackBytes} bytes` });
  }
  return new Reader(executable, entry, resources).read(context);
}
