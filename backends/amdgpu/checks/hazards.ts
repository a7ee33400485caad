/**
 * Proves that no hazard is left. Where the stage that removes them looks back from each victim, this goes forwards from
 * each cause: an instruction leaves *marks* on registers, which age or are wiped, and may not meet certain marks. It
 * reads the final instructions alone, so it can check another compiler's code too.
 */
import { Flag } from "../../../isa/amd/instruction.ts";
import { EXEC_LO, M0, NONE, VCC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import { fact, flowForward, MAX_AGE } from "../finish/flow.ts";
import { Footprint, Trait } from "../finish/footprint.ts";
import type { MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import type { MachineInvariant, MachineViolation } from "../mir/stage.ts";

/** The kinds of mark. Those that are about no register are on s0. */
// deno-fmt-ignore
const Mark = {
  vectorWrite: 0, write: 1, scalarWrite: 2, storeData: 3, setRegister: 4, floatAtomic: 5,
  scalarClauseRead: 6, scalarClauseWrite: 7, vectorClauseRead: 8, vectorClauseWrite: 9,
  compareToExec: 10, lastTranscendental: 11, earlierTranscendental: 12, result: 13, beforeExec: 14, afterExec: 15,
  mask: 16, watched: 17, unsettledByScalar: 18, unsettledByVector: 19, unsettledVcc: 20,
  inVectorUse: 21, inMemoryUse: 22,
} as const;
const KINDS = Object.values(Mark);
const [ANY, EXEC] = [[0], [EXEC_LO, EXEC_LO + 1]];

/** The marks at a point in the code. */
class Marks {
  /** By kind, `256 * register + age` for each. */
  readonly #lists: number[][] = KINDS.map(() => []);

  load(facts: readonly number[]): void {
    for (const known of facts) this.#lists[known >> 17].push(known & 0x1ffff);
  }

  /** Wipes them all, and gives them as facts. */
  unload(): number[] {
    const facts: number[] = [];
    for (let kind = 0; kind < KINDS.length; kind++) {
      if (this.#lists[kind].length === 0) continue;
      for (const mark of this.#lists[kind]) facts.push(fact(kind << 9 | mark >> 8, mark & MAX_AGE));
      this.wipe(kind);
    }
    return facts;
  }

  leave(kind: number, codes: readonly number[], age = 0): void {
    const list = this.#lists[kind];
    for (const code of codes) {
      const at = list.findIndex((mark) => mark >> 8 === code);
      if (at < 0) list.push(code << 8 | age);
      else list[at] = Math.min(list[at], code << 8 | age);
    }
  }

  /** Whether one of these registers, or any, has a mark that is younger than `age`. */
  on(kind: number, codes: readonly number[] | null, age: number = MAX_AGE): boolean {
    for (const mark of this.#lists[kind]) {
      if ((mark & MAX_AGE) < age && (codes === null || codes.includes(mark >> 8))) return true;
    }
    return false;
  }

  ageOf(kind: number, code: number): number | undefined {
    const mark = this.#lists[kind].find((other) => other >> 8 === code);
    return mark === undefined ? undefined : mark & MAX_AGE;
  }

  /** Adds to the ages of a kind, and wipes those that reach `limit`. */
  age(kind: number, by: number, limit: number): void {
    const list = this.#lists[kind];
    let kept = 0;
    for (const mark of list) if ((mark & MAX_AGE) + by < limit) list[kept++] = mark + by;
    while (list.length > kept) list.pop();
  }

  copy(from: number, to: number): void {
    for (const mark of this.#lists[from]) this.leave(to, [mark >> 8], mark & MAX_AGE);
  }

  wipe(kind: number, codes?: readonly number[]): void {
    const list = this.#lists[kind];
    if (list.length > 0) {
      this.#lists[kind] = codes === undefined ? [] : list.filter((mark) => !codes.includes(mark >> 8));
    }
  }
}

class Checker {
  readonly marks = new Marks();
  readonly #program: Program;
  readonly #footprint: Footprint;
  readonly #loadsDirectly: boolean;
  /** The registers of the instruction at hand. */
  #reads: number[] = [];
  #writes: number[] = [];

  constructor(program: Program) {
    this.#program = program;
    this.#footprint = new Footprint(program);
    this.#loadsDirectly = program.target.major >= 11 &&
      program.blocks.some(({ body }) => body.some(({ opcode }) => opcode.format === "ldsdir"));
  }

  /** The hazard that an instruction meets, or "". */
  step(inst: MachineInst): string {
    const footprint = this.#footprint, { major } = this.#program.target;
    if (major === 10) return this.#onGfx10(inst, footprint.traits(inst));
    const traits = footprint.take(inst);
    this.#reads = [];
    this.#writes = [];
    for (let i = 0; i < footprint.readCount; i++) this.#reads.push(footprint.reads[i]);
    for (let i = 0; i < footprint.writeCount; i++) this.#writes.push(footprint.writes[i]);
    const messages = major === 9
      ? [this.#onGfx9(inst, traits), this.#clause(inst, traits, Trait.smem), this.#clause(inst, traits, Trait.vmem)]
      : major === 11
      ? [this.#permlane(traits), this.#forwarding(inst, traits), this.#maskWrite(inst, traits)]
      : [this.#permlane(traits), this.#scalarRead(inst, traits)];
    if (this.#loadsDirectly) messages.push(this.#directLoad(inst, traits));
    return messages.find((message) => message !== "") ?? "";
  }

  #onGfx9(inst: MachineInst, traits: number): string {
    const { marks } = this, reads = this.#reads, writes = this.#writes, isDpp = inst.variant === "dpp16";
    const message = traits & Trait.vmem && marks.on(Mark.vectorWrite, reads.concat(EXEC), 5)
      ? "an access needs 5 wait states after a vector instruction writes its scalar operand"
      : traits & Trait.selectsLane && marks.on(Mark.vectorWrite, [inst.src1], 4)
      ? "a lane select needs 4 wait states after a vector instruction writes it"
      : traits & Trait.divFmas && marks.on(Mark.vectorWrite, [VCC_LO, VCC_LO + 1], 4)
      ? "v_div_fmas needs 4 wait states after a vector instruction writes VCC"
      : isDpp && marks.on(Mark.vectorWrite, EXEC, 5)
      ? "DPP needs 5 wait states after a vector instruction writes EXEC"
      : isDpp && marks.on(Mark.write, reads, 2)
      ? "DPP needs 2 wait states after its source is written"
      : traits & (Trait.setsRegister | Trait.getsRegister) && marks.on(Mark.setRegister, [inst.simm16 & 63], 2)
      ? "a hardware register needs 2 wait states after it is set"
      : traits & Trait.readsM0Early && marks.on(Mark.scalarWrite, [M0], 1)
      ? "it needs a wait state after M0 is written"
      : traits & Trait.valu && marks.on(Mark.storeData, writes, 1)
      ? "it needs a wait state after a wide store of the register that it writes"
      : "";
    const states = traits & Trait.nop ? (inst.simm16 & 15) + 1 : 1, { dwords } = inst.opcode.data;
    for (let kind: number = Mark.vectorWrite; kind <= Mark.setRegister; kind++) {
      marks.age(kind, states, kind === Mark.vectorWrite ? 5 : 2);
    }
    marks.leave(Mark.write, writes.filter((code) => code >= VGPR0));
    if (traits & Trait.valu) marks.leave(Mark.vectorWrite, writes.filter((code) => code < VGPR0));
    if (traits & Trait.salu && writes.includes(M0)) marks.leave(Mark.scalarWrite, [M0]);
    if (traits & Trait.setsRegister) marks.leave(Mark.setRegister, [inst.simm16 & 63]);
    if (traits & Trait.vmem && inst.data !== NONE && dwords > 2 && !(inst.soffset >= 0 && inst.soffset <= M0)) {
      marks.leave(Mark.storeData, Array.from({ length: dwords }, (_, i) => inst.data + i));
    }
    return message;
  }

  /** A run of accesses may be replayed. A write that the run also reads is marked on the code after the last register. */
  #clause({ data }: MachineInst, traits: number, unit: number): string {
    const { marks } = this, reads = this.#reads, writes = this.#writes, spoiled = [EXEC_LO + 2];
    const read = unit === Trait.smem ? Mark.scalarClauseRead : Mark.vectorClauseRead, written = read + 1;
    if ((traits & unit) === 0) return marks.wipe(read), marks.wipe(written), "";
    const own = writes.some((code) => reads.includes(code));
    const clashes = marks.on(written, null) && (own || data !== NONE || marks.on(read, writes)) ||
      marks.on(written, reads.concat(spoiled));
    marks.leave(read, reads);
    marks.leave(written, marks.on(read, writes) ? writes.concat(spoiled) : writes);
    return clashes ? "a replay of this run of accesses would find an operand overwritten" : "";
  }

  #onGfx10(inst: MachineInst, traits: number): string {
    const { marks } = this, early = traits & Trait.setsDenormals && marks.on(Mark.floatAtomic, ANY);
    marks.age(
      Mark.floatAtomic,
      traits & (Trait.valu | Trait.waits) ? 3 : traits & Trait.nop ? (inst.simm16 & 15) + 1 : 1,
      3,
    );
    if (traits & Trait.floatAtomic) marks.leave(Mark.floatAtomic, ANY);
    return early ? "s_denorm_mode needs 3 wait states after a float atomic" : "";
  }

  /** Its `wait` is how many vector ALU instructions may still be running. */
  #directLoad(inst: MachineInst, traits: number): string {
    const { marks } = this, touched = [...this.#reads, ...this.#writes].filter((code) => code >= VGPR0);
    const isDirect = (traits & Trait.direct) !== 0;
    const waits = isDirect && this.#program.target.major > 11 && (inst.flags & Flag.WAIT_VM_VSRC) === 0;
    if (waits || traits & (Trait.valu | Trait.export) || waitsFor(inst, 0x1c)) marks.wipe(Mark.inMemoryUse);
    if (traits & (Trait.vmem | Trait.lds | Trait.export) || waitsFor(inst, 0xf000)) marks.wipe(Mark.inVectorUse);
    if (traits & (Trait.vmem | Trait.lds)) marks.leave(Mark.inMemoryUse, touched);
    if (traits & Trait.valu) {
      marks.age(Mark.inVectorUse, 1, 15);
      marks.leave(Mark.inVectorUse, touched);
    }
    const early = isDirect && (marks.on(Mark.inMemoryUse, touched) || marks.on(Mark.inVectorUse, touched, inst.wait));
    return early ? "it may overwrite a register that an earlier instruction still has" : "";
  }

  #permlane(traits: number): string {
    const { marks } = this, early = traits & Trait.permlane && marks.on(Mark.compareToExec, ANY);
    if (traits & Trait.valu) marks.wipe(Mark.compareToExec);
    if (traits & Trait.valu && traits & Trait.writesExec) marks.leave(Mark.compareToExec, ANY);
    return early ? "a permlane needs another vector instruction after v_cmpx" : "";
  }

  /** Ages count vector instructions. */
  #forwarding(inst: MachineInst, traits: number): string {
    const { marks } = this, wide = this.#program.waveSize === 64;
    if (traits & (Trait.vmem | Trait.lds | Trait.export) || waitsFor(inst, 0xf000)) {
      for (let kind: number = Mark.lastTranscendental; kind <= Mark.afterExec; kind++) marks.wipe(kind);
    }
    if (wide && traits & Trait.salu && this.#writes.some((code) => EXEC.includes(code))) {
      marks.copy(Mark.result, Mark.beforeExec);
      marks.wipe(Mark.afterExec);
    }
    if ((traits & Trait.valu) === 0) return "";
    const reads = this.#reads, writes = this.#writes.filter((code) => code >= VGPR0);
    const message = marks.on(Mark.lastTranscendental, reads) || marks.on(Mark.earlierTranscendental, reads)
      ? "it reads the result of a transcendental too soon"
      : wide && reads.some((after) => reads.some((before) => this.#straddles(before, after)))
      ? "it reads results from both sides of a change of EXEC too soon"
      : "";
    const follows = marks.on(Mark.beforeExec, null, 3);
    marks.age(Mark.lastTranscendental, 1, 6);
    marks.age(Mark.earlierTranscendental, 1, 6);
    if (traits & Trait.transcendental) {
      marks.wipe(Mark.earlierTranscendental);
      marks.copy(Mark.lastTranscendental, Mark.earlierTranscendental);
      marks.wipe(Mark.lastTranscendental);
      marks.leave(Mark.lastTranscendental, writes);
    }
    if (!wide) return message;
    marks.age(Mark.result, 1, 3);
    marks.age(Mark.beforeExec, 1, 8);
    marks.age(Mark.afterExec, 1, 5);
    marks.wipe(Mark.beforeExec, writes);
    marks.leave(Mark.result, writes);
    if (follows) marks.leave(Mark.afterExec, writes);
    return message;
  }

  /** Whether two registers were written close together, with a change of EXEC between. */
  #straddles(before: number, after: number): boolean {
    const age = this.marks.ageOf(Mark.afterExec, after);
    return before !== after && age !== undefined && this.marks.on(Mark.beforeExec, [before], age + 4);
  }

  #maskWrite(inst: MachineInst, traits: number): string {
    const { marks } = this, { opcode, src2 } = inst;
    if (this.#program.waveSize === 32 || (traits & (Trait.salu | Trait.valu)) === 0) return "";
    const early = this.#isUnsettled(this.#reads, true);
    this.#settle(inst, false);
    for (const code of this.#writes) if (marks.on(Mark.mask, [code])) marks.leave(unsettled(code, traits), [code]);
    marks.wipe(Mark.mask, this.#writes);
    const mask = traits & Trait.divFmas ? VCC_LO : opcode.src2.type === "mask" ? src2 : NONE;
    if (mask !== NONE) marks.leave(Mark.mask, [mask, mask + 1]);
    return early ? "it reads a register that was a lane mask before its write has settled" : "";
  }

  #isUnsettled(reads: readonly number[] | null, vectorWritesToo: boolean): boolean {
    const { marks } = this;
    return marks.on(Mark.unsettledByScalar, reads) ||
      vectorWritesToo && (marks.on(Mark.unsettledByVector, reads) || marks.on(Mark.unsettledVcc, reads));
  }

  #settle(inst: MachineInst, all: boolean): void {
    if (all || waitsFor(inst, 0x1)) this.marks.wipe(Mark.unsettledByScalar);
    if (all || waitsFor(inst, 0xe00)) this.marks.wipe(Mark.unsettledByVector);
    if (all || waitsFor(inst, 0x2)) this.marks.wipe(Mark.unsettledVcc);
  }

  #scalarRead(inst: MachineInst, traits: number): string {
    const { marks } = this, { format, meaning } = inst.opcode, isVector = (traits & Trait.valu) !== 0;
    this.#settle(inst, (traits & Trait.smem) !== 0 || format === "mubuf" || format === "mtbuf" || format === "mimg");
    if ((traits & (Trait.salu | Trait.valu)) === 0) return "";
    const returns = meaning === "s_setpc_b64" && inst.destination === null,
      isWatched = (code: number): boolean => marks.on(Mark.watched, [code & ~1]);
    const scalars = this.#reads.filter((code) => code < M0), reads = returns ? null : scalars;
    const early = this.#isUnsettled(reads, isVector || returns);
    // A scalar instruction waits for vector ones to write what it reads.
    for (const code of isVector ? [] : scalars.filter(isWatched)) {
      marks.wipe(unsettled(code, Trait.valu));
    }
    if (isVector) marks.leave(Mark.watched, scalars.map((code) => code & ~1));
    for (const code of this.#writes) {
      if (code >= M0 || !isWatched(code)) continue;
      if (code >> 1 === VCC_LO >> 1) marks.wipe(isVector ? Mark.unsettledByScalar : Mark.unsettledVcc, [code]);
      marks.leave(unsettled(code, traits), [code]);
    }
    return early
      ? "it reads a scalar register that a vector instruction has read, before its new value has settled"
      : "";
  }
}

/** The mark that a write leaves on a scalar register. */
function unsettled(code: number, traits: number): number {
  if (traits & Trait.salu) return Mark.unsettledByScalar;
  return code >> 1 === VCC_LO >> 1 ? Mark.unsettledVcc : Mark.unsettledByVector;
}

/** Whether it is an `s_waitcnt_depctr` that has zero in a field. */
function waitsFor({ opcode, simm16 }: MachineInst, field: number): boolean {
  return opcode.meaning === "s_waitcnt_depctr" && (simm16 & field) === 0;
}

/** No instruction comes too soon after another, on any path. */
export const hazardFree: MachineInvariant = {
  name: "hazard-free",
  summary:
    "On every path, the instructions that the hardware does not keep apart have the waits that they need between them.",
  check(program) {
    const { blocks, convention, target } = program, checker = new Checker(program);
    const found = new Array<MachineViolation[]>(blocks.length);
    // A caller may have read any scalar register.
    const pairs = convention === "function" && target.major >= 12 ? M0 / 2 : 0;
    flowForward(
      blocks,
      Array.from({ length: pairs }, (_, pair) => fact(Mark.watched << 9 | 2 * pair, 0)),
      ({ id, body }, facts) => {
        checker.marks.load(facts);
        found[id] = [];
        for (const inst of body) {
          const message = checker.step(inst);
          if (message !== "") found[id].push({ message, inst });
        }
        return checker.marks.unload();
      },
    );
    return found.flat();
  },
};
