/**
 * The hazards that have no time limit. Once a vector instruction has read a scalar register, a later write to it may be
 * missed by a read after that: on gfx12 for any register of the pair, and on gfx11 for a lane mask in a wave of 64.
 */
import { uint8Table } from "../../../ir/side_tables.ts";
import { M0, NONE, VCC_LO } from "../../../isa/amd/operand.ts";
import type { MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import { fact, flowForward } from "./flow.ts";
import { Footprint, Trait } from "./footprint.ts";

/** The fields of `s_waitcnt_depctr`, each of which waits when it is zero. */
export const Dependency = {
  scalarResults: 0x1,
  vcc: 0x2,
  memorySources: 0x1c,
  masks: 0xe00,
  vectorResults: 0xf000,
} as const;
const NO_DEPENDENCY = 0xff9f;

/** Waits for the fields of `Dependency` in `fields`. */
export function dependencyWait(program: Program, fields: number, origin: number): MachineInst {
  const inst = program.real("s_waitcnt_depctr", origin);
  inst.simm16 = (NO_DEPENDENCY & ~fields) << 16 >> 16;
  return inst;
}

/** The state of a register: a vector instruction has read it, and a scalar or a vector one has written it since. */
const [WATCHED, BY_SCALAR, BY_VECTOR] = [1, 2, 4];
const REGISTERS = 128;

function fieldFor(code: number, writer: number): number {
  return writer === BY_SCALAR
    ? Dependency.scalarResults
    : code >> 1 === VCC_LO >> 1
    ? Dependency.vcc
    : Dependency.masks;
}

class Guard {
  readonly states = uint8Table(REGISTERS);
  readonly #program: Program;
  readonly #footprint: Footprint;

  constructor(program: Program) {
    this.#program = program;
    this.#footprint = new Footprint(program);
  }

  /** The wait comes straight after the write. */
  onGfx11(inst: MachineInst, out: MachineInst[]): void {
    const footprint = this.#footprint, traits = footprint.take(inst), { states } = this;
    const mask = traits & Trait.divFmas ? VCC_LO : inst.opcode.src2.type === "mask" ? inst.src2 : NONE;
    let fields = 0;
    for (let i = 0; traits & (Trait.salu | Trait.valu) && i < footprint.writeCount; i++) {
      const code = footprint.writes[i];
      if (code >= REGISTERS || states[code] === 0) continue;
      fields |= fieldFor(code, traits & Trait.salu ? BY_SCALAR : BY_VECTOR);
      states[code] = 0;
    }
    if (mask !== NONE) states.fill(WATCHED, mask, mask + 2);
    out.push(inst);
    if (fields !== 0) out.push(dependencyWait(this.#program, fields, inst.origin));
  }

  /** The wait comes before the read. */
  onGfx12(inst: MachineInst, out: MachineInst[]): void {
    const footprint = this.#footprint, traits = footprint.take(inst), { states } = this, { reads, writes } = footprint;
    if (traits & Trait.smem) this.#settle(-1);
    if ((traits & (Trait.salu | Trait.valu)) === 0) return void out.push(inst);
    const isVector = (traits & Trait.valu) !== 0;
    let fields = 0;
    for (let i = 0; i < footprint.readCount; i++) {
      if (reads[i] >= M0) continue;
      fields |= this.#fieldsOf(reads[i], isVector);
      if (!isVector) continue;
      states[reads[i]] |= WATCHED;
      states[reads[i] ^ 1] |= WATCHED;
    }
    // A caller does not know what its callee has left unsettled.
    if (inst.opcode.meaning === "s_setpc_b64") {
      for (let code = 0; code < M0; code++) fields |= this.#fieldsOf(code, true);
    }
    if (fields !== 0) {
      out.push(dependencyWait(this.#program, fields, inst.origin));
      this.#settle(fields);
    }
    out.push(inst);
    for (let i = 0; i < footprint.writeCount; i++) {
      if (writes[i] < M0 && states[writes[i]] & WATCHED) states[writes[i]] |= isVector ? BY_VECTOR : BY_SCALAR;
    }
  }

  #fieldsOf(code: number, byVector: boolean): number {
    const state = this.states[code];
    return (state & BY_SCALAR ? fieldFor(code, BY_SCALAR) : 0) |
      (byVector && state & BY_VECTOR ? fieldFor(code, BY_VECTOR) : 0);
  }

  #settle(fields: number): void {
    const { states } = this, byScalar = fields & Dependency.scalarResults ? BY_SCALAR : 0;
    for (let code = 0; code < M0; code++) {
      if (states[code] > WATCHED) states[code] &= ~(byScalar | (fields & fieldFor(code, BY_VECTOR) ? BY_VECTOR : 0));
    }
  }
}

/** Inserts the dependency waits for scalar registers. */
export function guardScalars(program: Program): void {
  const { blocks, target: { major }, waveSize, convention } = program;
  if (major < 11 || major === 11 && waveSize === 32) return;
  const guard = new Guard(program), { states } = guard, bodies = new Array<MachineInst[]>(blocks.length);
  const atEntry = Array.from(
    { length: convention === "function" && major > 11 ? M0 : 0 },
    (_, code) => fact(8 * code + WATCHED, 0),
  );
  flowForward(blocks, atEntry, ({ id, body }, facts) => {
    const out: MachineInst[] = bodies[id] = [], after: number[] = [];
    states.fill(0);
    for (const known of facts) states[known >> 11] |= known >> 8 & 7;
    for (const inst of body) {
      if (major === 11) guard.onGfx11(inst, out);
      else guard.onGfx12(inst, out);
    }
    for (let code = 0; code < REGISTERS; code++) {
      for (let bit = 1; bit <= states[code]; bit <<= 1) if (states[code] & bit) after.push(fact(8 * code + bit, 0));
    }
    return after;
  });
  for (const block of blocks) block.body = bodies[block.id];
}
