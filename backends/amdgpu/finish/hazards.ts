/**
 * Keeps apart the instructions that the hardware does not. These hazards last a few instructions, so each possible
 * victim looks back for a cause, along every path that leads to it.
 */
import { EXEC_LO, M0, NONE, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import type { MachineBlock, MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import { Footprint, Trait } from "./footprint.ts";
import { Dependency, dependencyWait, guardScalars } from "./scalar_hazards.ts";

/** A search that has looked at this many instructions and blocks takes the worst for granted. */
const LONGEST_SEARCH = 200;
const MEMORY = Trait.vmem | Trait.lds | Trait.export;

/** What a search makes of an earlier instruction: a verdict, or else the state to go on with. */
const [SAFE, FOUND] = [-1, -2];
type Step = (earlier: MachineInst, traits: number, state: number) => number;

function waitStatesOf(inst: MachineInst, traits: number): number {
  return traits & Trait.nop ? (inst.simm16 & 15) + 1 : 1;
}

class Guard {
  readonly #program: Program;
  /** Of the victim, and of an earlier instruction. */
  readonly #now: Footprint;
  readonly #then: Footprint;
  #block: MachineBlock;
  #out: MachineInst[] = [];
  #budget = 0;
  readonly #hasTranscendental: boolean;

  constructor(program: Program) {
    this.#program = program;
    this.#now = new Footprint(program);
    this.#then = new Footprint(program);
    this.#block = program.blocks[0];
    this.#hasTranscendental = program.target.major === 11 &&
      program.blocks.some(({ body }) => body.some((inst) => this.#now.traits(inst) & Trait.transcendental));
  }

  visit(block: MachineBlock): void {
    const { major } = this.#program.target;
    this.#block = block;
    this.#out = [];
    for (const inst of block.body) {
      const traits = this.#now.traits(inst);
      if (major === 9) this.#onGfx9(inst, this.#now.take(inst));
      else if (major === 10 && traits & Trait.setsDenormals) {
        this.#space(inst, 3, (_, then) => (then & Trait.floatAtomic) !== 0);
      } else if (major >= 11 && traits & Trait.permlane) this.#beforePermlane(inst);
      if (traits & Trait.direct) this.#beforeDirectLoad(inst);
      if (major === 11 && traits & Trait.valu) this.#onGfx11(inst);
      this.#out.push(inst);
    }
    block.body = this.#out;
  }

  /** Whether `step` finds a cause on some path. A block that is yet to be visited can only gain instructions. */
  #finds(step: Step): boolean {
    this.#budget = LONGEST_SEARCH;
    return this.#search(this.#block, this.#out, step, 0);
  }

  #search(block: MachineBlock, body: readonly MachineInst[], step: Step, state: number): boolean {
    for (let i = body.length - 1; i >= 0; i--) {
      state = step(body[i], this.#then.traits(body[i]), state);
      if (state < 0 || --this.#budget < 0) return state !== SAFE;
    }
    return --this.#budget < 0 || block.linearPredecessors.some((from) => this.#search(from, from.body, step, state));
  }

  /** Adds wait states until there are `least` since every cause. */
  #space(victim: MachineInst, least: number, isCause: (earlier: MachineInst, traits: number) => boolean): void {
    const within = (reach: number): boolean =>
      this.#finds((earlier, traits, since) => {
        if (isCause(earlier, traits)) return FOUND;
        return since + waitStatesOf(earlier, traits) < reach ? since + waitStatesOf(earlier, traits) : SAFE;
      });
    let missing = 0;
    while (missing < least && within(least - missing)) missing++;
    if (missing > 0) this.#nop(victim, missing);
  }

  #nop({ origin }: MachineInst, states: number): void {
    const last = this.#out.at(-1);
    if (last?.opcode.meaning === "s_nop" && last.simm16 + states < 8) return void (last.simm16 += states);
    this.#out.push(this.#program.real("s_nop", origin));
    this.#out.at(-1)!.simm16 = states - 1;
  }

  /** Whether an earlier instruction writes one of the victim's sources with a code from `low` up to `high`. */
  #feeds(earlier: MachineInst, low: number, high: number): boolean {
    const then = this.#then;
    then.take(earlier);
    for (let i = 0; i < then.writeCount; i++) {
      if (then.writes[i] >= low && then.writes[i] < high && this.#now.hasRead(then.writes[i])) return true;
    }
    return false;
  }

  #writes(earlier: MachineInst, code: number, dwords: number): boolean {
    this.#then.take(earlier);
    return this.#then.hasWrite(code) || dwords > 1 && this.#then.hasWrite(code + 1);
  }

  #onGfx9(inst: MachineInst, traits: number): void {
    const afterVector = (least: number, code: number, dwords: number): void =>
      this.#space(inst, least, (earlier, then) => (then & Trait.valu) !== 0 && this.#writes(earlier, code, dwords));
    if (traits & Trait.vmem) {
      this.#space(inst, 5, (earlier, then) => (then & Trait.valu) !== 0 && this.#feeds(earlier, 0, VGPR0));
      afterVector(5, EXEC_LO, 2);
    }
    if (traits & Trait.selectsLane) afterVector(4, inst.src1, 1);
    if (traits & Trait.divFmas) afterVector(4, VCC_LO, 2);
    if (inst.variant === "dpp16") {
      afterVector(5, EXEC_LO, 2);
      this.#space(inst, 2, (earlier) => this.#feeds(earlier, VGPR0, Infinity) || this.#writes(earlier, inst.dst, 1));
    }
    if (traits & (Trait.setsRegister | Trait.getsRegister)) {
      this.#space(inst, 2, (_, then) => (then & Trait.setsRegister) !== 0);
    }
    if (traits & Trait.readsM0Early) {
      this.#space(inst, 1, (earlier, then) => (then & Trait.salu) !== 0 && this.#writes(earlier, M0, 1));
    }
    // A store of more than two dwords reads its data late.
    if (traits & Trait.valu && ((this.#out.at(-1)?.data ?? 0) !== NONE)) {
      this.#space(inst, 1, (earlier, then) => {
        if ((then & Trait.vmem) === 0 || earlier.data === NONE || earlier.opcode.data.dwords <= 2) return false;
        return this.#now.writes.subarray(0, this.#now.writeCount).some((code) =>
          code - earlier.data >>> 0 < earlier.opcode.data.dwords
        );
      });
    }
    if (traits & (Trait.vmem | Trait.smem) && this.#spoilsClause(inst, traits & (Trait.vmem | Trait.smem))) {
      this.#nop(inst, 1);
    }
  }

  /**
   * After a page fault, gfx9 replays a whole run of loads, so none in a run may overwrite what another reads. The run so
   * far is sound unless it is one instruction.
   */
  #spoilsClause(inst: MachineInst, unit: number): boolean {
    const now = this.#now, then = this.#then;
    const overwrites = (writer: Footprint, reader: Footprint): boolean =>
      writer.writes.subarray(0, writer.writeCount).some((code) => reader.hasRead(code));
    return this.#finds((earlier, traits) => {
      if ((traits & unit) === 0) return SAFE;
      then.take(earlier);
      if (inst.data !== NONE && then.writeCount > 0) return FOUND;
      return overwrites(now, now) || overwrites(then, then) || overwrites(now, then) || overwrites(then, now)
        ? FOUND
        : 0;
    });
  }

  /**
   * A load of attributes may overtake an instruction that still has its register. Its own fields wait for vector ALU
   * instructions, and on gfx12 for accesses.
   */
  #beforeDirectLoad(inst: MachineInst): void {
    inst.wait = inst.flags = 0;
    const overtakes: Step = (earlier, traits) => {
      if (traits & (Trait.valu | Trait.export)) return SAFE;
      this.#then.take(earlier);
      return traits & MEMORY && (this.#then.hasRead(inst.dst) || this.#then.hasWrite(inst.dst)) ? FOUND : 0;
    };
    if (this.#program.target.major > 11 || !this.#finds(overtakes)) return;
    this.#out.push(dependencyWait(this.#program, Dependency.memorySources, inst.origin));
  }

  /** A permlane may not be the first vector instruction after a `v_cmpx`. */
  #beforePermlane({ src0, origin }: MachineInst): void {
    if (!this.#finds((_, traits) => traits & Trait.valu ? (traits & Trait.writesExec ? FOUND : SAFE) : 0)) return;
    const move = this.#program.real("v_mov_b32", origin, src0, src0);
    move.variant = "e32";
    if (this.#program.target.major === 11) this.#onGfx11(move);
    this.#out.push(move);
  }

  /** gfx11 forwards results wrongly from a transcendental, and in a wave of 64 across a change of EXEC. */
  #onGfx11(inst: MachineInst): void {
    const now = this.#now, wide = this.#program.waveSize === 64;
    if (!wide && !this.#hasTranscendental) return;
    now.take(inst);
    let vectors = 0;
    for (let i = 0; i < now.readCount; i++) if (now.reads[i] >= VGPR0) vectors++;
    if (vectors === 0) return;
    const across = wide && vectors > 1;
    const stale = this.#finds((earlier, traits, state) => {
      // The state counts vector instructions, and has its bit 4 set once EXEC has changed.
      if (
        traits & MEMORY ||
        earlier.opcode.meaning === "s_waitcnt_depctr" && (earlier.simm16 & Dependency.vectorResults) === 0
      ) {
        return SAFE;
      }
      if (traits & Trait.salu) return across && this.#writes(earlier, EXEC_LO, 2) ? state | 16 : state;
      if ((traits & Trait.valu) === 0) return state;
      const suspect = state >= 16 || traits & Trait.transcendental && state <= 5;
      if (suspect && this.#feeds(earlier, VGPR0, Infinity)) return FOUND;
      return (state & 15) < (across ? 8 : 5) ? state + 1 : SAFE;
    });
    if (stale) this.#out.push(dependencyWait(this.#program, Dependency.vectorResults, inst.origin));
  }
}

/** Inserts the `s_nop`s and dependency waits that the target needs, and says whether it needed any. */
export function avoidHazards(program: Program): boolean {
  const { blocks, target } = program, footprint = new Footprint(program);
  // gfx10.3 has one hazard, and its victim is rare.
  if (
    target.major === 10 && !blocks.some(({ body }) => body.some((inst) => footprint.traits(inst) & Trait.setsDenormals))
  ) return false;
  const count = (): number => program.blocks.reduce((sum, { body }) => sum + body.length, 0);
  const before = count(), guard = new Guard(program);
  for (const block of program.blocks) guard.visit(block);
  guardScalars(program);
  return count() > before;
}
