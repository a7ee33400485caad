/**
 * Proves that nothing touches a register before the access that has it is done. It reads the final instructions alone,
 * so it can check another compiler's code too. It keeps the accesses that may be in flight, each with how many others
 * are sure to finish after it, and strikes out those that a wait proves done.
 */
import { uint8Table } from "../../../ir/side_tables.ts";
import { EXEC_LO, NONE, VGPR0 } from "../../../isa/amd/operand.ts";
import { fact, flowForward, MAX_AGE } from "../finish/flow.ts";
import { Footprint, Trait } from "../finish/footprint.ts";
import { Drain, Kind, type MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import type { MachineGuarantee, MachineInvariant, MachineViolation } from "../mir/stage.ts";

/** The ways that an access can be in flight. A flat one is in two: as memory and as LDS. */
const Queue = {
  load: 0,
  store: 1,
  sample: 2,
  lds: 3,
  scalar: 4,
  flatLoad: 5,
  flatStore: 6,
  flatLds: 7,
  export: 8,
  direct: 9,
} as const;
const IN_ORDER = 1 << Queue.load | 1 << Queue.store | 1 << Queue.sample | 1 << Queue.lds | 1 << Queue.direct;
/** Stands, with a bit of `Drain` added, for the memory that an access touches. */
const MEMORY = 512;

/** The count that a wait instruction allows in each queue. */
function limitsOf({ opcode: { meaning, format }, simm16, wait }: MachineInst, major: number, limits: Int32Array): void {
  const bits = simm16 & 0xffff, low = bits & 63;
  limits.fill(MAX_AGE + 1);
  const set = (count: number, none: number, ...queues: number[]): void => {
    if (count < none) { for (const queue of queues) limits[queue] = count; }
  };
  if (format === "vinterp") return set(wait, 7, Queue.export, Queue.direct);
  if (meaning === "s_waitcnt") {
    const loads = major < 11 ? bits & 15 | bits >> 14 << 4 : bits >> 10, most = major < 10 ? 15 : 63;
    set(loads, 63, Queue.load, Queue.flatLoad);
    if (major < 10) set(loads, 63, Queue.flatStore);
    set(bits >> (major < 11 ? 8 : 4) & most, most, Queue.lds, Queue.scalar, Queue.flatLds);
    return set(bits >> (major < 11 ? 4 : 0) & 7, 7, Queue.export, Queue.direct);
  }
  const paired = meaning.endsWith("cnt_dscnt"), first = paired ? bits >> 8 & 63 : low;
  if (meaning.endsWith("dscnt")) set(low, 63, Queue.lds, Queue.flatLds);
  if (meaning.startsWith("s_wait_loadcnt")) set(first, 63, Queue.load, Queue.flatLoad);
  if (meaning.startsWith("s_wait_storecnt") || meaning === "s_waitcnt_vscnt") {
    set(first, 63, Queue.store, Queue.flatStore);
  }
  if (meaning === "s_wait_samplecnt") set(low, 63, Queue.sample);
  if (meaning === "s_wait_kmcnt") set(low, 31, Queue.scalar);
  if (meaning === "s_wait_expcnt") set(low, 7, Queue.export, Queue.direct);
}

class Checker {
  readonly #program: Program;
  readonly #footprint: Footprint;
  /** What may be in flight, as facts whose key is `16 * register + queue`; and by register, how many name it. */
  #flights: number[] = [];
  readonly #counts = uint8Table(MEMORY + 32);
  readonly #limits = new Int32Array(16);

  constructor(program: Program) {
    this.#program = program;
    this.#footprint = new Footprint(program);
  }

  /** @param drains The kinds of access that must be done before an instruction. */
  run(drains: (inst: MachineInst) => number): MachineViolation[] {
    const { blocks, convention, target } = this.#program, found = new Array<MachineViolation[]>(blocks.length);
    const callersStores = convention === "function" && target.major >= 10;
    flowForward(
      blocks,
      callersStores ? [fact(16 * (MEMORY + Drain.stores) + Queue.store, 0)] : [],
      ({ id, body }, facts) => {
        const violations: MachineViolation[] = found[id] = [];
        this.#flights = facts.slice();
        for (const flight of facts) this.#counts[flight >> 12]++;
        for (const inst of body) {
          const message = inst.kind === Kind.real ? this.#step(inst, drains(inst)) : "it is not a real instruction";
          if (message !== "") violations.push({ message, inst });
        }
        for (const flight of this.#flights) this.#counts[flight >> 12] = 0;
        return this.#flights;
      },
    );
    return found.flat();
  }

  #step(inst: MachineInst, drained: number): string {
    const footprint = this.#footprint, traits = footprint.take(inst), { reads, writes } = footprint;
    if (traits & Trait.unmodelled) return "its waits and hazards are not known";
    if (traits & Trait.waits) return this.#retire(inst), "";
    if (inst.opcode.format === "vinterp") this.#retire(inst);
    let message = "";
    for (let kind = 1; kind <= drained; kind <<= 1) {
      if (drained & kind && this.#counts[MEMORY + kind] > 0) {
        message = "an access that a fence waits for may not be done";
      }
    }
    const queue = traits & (Trait.valu | Trait.salu) && (traits & Trait.readsM0Early) === 0
      ? NONE
      : this.#queueOf(inst, traits);
    for (let i = 0; i < footprint.readCount; i++) {
      if (this.#clashes(reads[i], 1 << Queue.export)) {
        message = `it reads ${nameOf(reads[i])}, whose load may not be done`;
      }
    }
    // Before gfx12, loads of one kind write their registers in order.
    const ordered = queue === Queue.lds ||
      queue === Queue.load && inst.opcode.format !== "mimg" && this.#program.target.major < 12;
    for (let i = 0; i < footprint.writeCount; i++) {
      if (this.#clashes(writes[i], ordered ? 1 << queue : 0)) {
        message = `it writes ${nameOf(writes[i])}, which an access may still have`;
      }
    }
    if (
      inst.opcode.meaning === "s_setpc_b64" && inst.destination === null &&
      this.#flights.some((flight) => flight >> 12 < MEMORY)
    ) {
      message = "it returns while an access may still have a register";
    }
    if (queue !== NONE) this.#launch(inst, queue);
    if (inst.opcode.format === "flat") this.#launch(inst, Queue.flatLds);
    return message;
  }

  #clashes(code: number, harmless: number): boolean {
    return this.#counts[code] > 0 &&
      this.#flights.some((flight) => flight >> 12 === code && (harmless >> (flight >> 8 & 15) & 1) === 0);
  }

  #queueOf({ opcode: { format, meaning }, dst, data, sampler }: MachineInst, traits: number): number {
    const { major } = this.#program.target;
    if (traits & Trait.smem || meaning.startsWith("s_sendmsg")) return Queue.scalar;
    if (traits & Trait.lds) return Queue.lds;
    if (traits & Trait.export) return Queue.export;
    if (traits & Trait.direct) return Queue.direct;
    if ((traits & Trait.vmem) === 0 || dst === NONE && data === NONE && !meaning.startsWith("global_wb")) return NONE;
    if (format === "flat") return dst === NONE ? Queue.flatStore : Queue.flatLoad;
    if (major >= 12 && (sampler !== NONE || meaning.includes("_msaa"))) return Queue.sample;
    return dst === NONE && major >= 10 ? Queue.store : Queue.load;
  }

  #launch({ dst, data }: MachineInst, queue: number): void {
    const flights = this.#flights, { reads, readCount, writes, writeCount } = this.#footprint;
    for (let i = 0; IN_ORDER >> queue & 1 && i < flights.length; i++) {
      if ((flights[i] >> 8 & 15) === queue && (flights[i] & MAX_AGE) < 63) flights[i]++;
    }
    for (let i = 0; i < writeCount; i++) this.#add(writes[i], queue);
    if (queue === Queue.export) {
      for (const code of [...reads.subarray(0, readCount), EXEC_LO, EXEC_LO + 1, MEMORY + Drain.exports]) {
        this.#add(code, queue);
      }
    } else if (queue === Queue.direct) this.#add(MEMORY + Drain.exports, queue);
    else if (queue === Queue.scalar) this.#add(MEMORY + Drain.scalar, queue);
    else if (queue === Queue.lds || queue === Queue.flatLds) this.#add(MEMORY + Drain.shared, queue);
    else {
      if (dst !== NONE) this.#add(MEMORY + Drain.loads, queue);
      if (dst === NONE || data !== NONE) this.#add(MEMORY + Drain.stores, queue);
    }
  }

  #add(code: number, queue: number): void {
    const flight = fact(16 * code + queue, 0);
    const at = this.#counts[code] === 0 ? -1 : this.#flights.findIndex((other) => other >> 8 === flight >> 8);
    if (at >= 0) return void (this.#flights[at] = flight);
    this.#flights.push(flight);
    this.#counts[code]++;
  }

  #retire(wait: MachineInst): void {
    const flights = this.#flights, limits = this.#limits;
    limitsOf(wait, this.#program.target.major, limits);
    let kept = 0;
    for (const flight of flights) {
      if ((flight & MAX_AGE) < limits[flight >> 8 & 15]) flights[kept++] = flight;
      else this.#counts[flight >> 12]--;
    }
    while (flights.length > kept) flights.pop();
  }
}

function nameOf(code: number): string {
  return code >= VGPR0 ? `v${code - VGPR0}` : `s${code}`;
}

/** No instruction touches a register that an access may still have, on any path. */
export const loadsAwaited: MachineInvariant = {
  name: "loads-awaited",
  summary: "On every path, no instruction touches a register before the access that has it is done.",
  check: (program) => new Checker(program).run(() => 0),
};

/** The accesses that a drain names are done before the instruction after it. */
export const drainsKept: MachineGuarantee = {
  name: "drains-kept",
  summary: "The accesses that a fence waits for are done before the instruction after it.",
  watch(program) {
    const drains = new Map<MachineInst, number>();
    let kinds = 0;
    for (const { body } of program.blocks) {
      for (const inst of body) {
        if (inst.kind === Kind.drain) kinds |= inst.flags;
        else if (kinds !== 0) drains.set(inst, kinds), kinds = 0;
      }
      kinds = 0;
    }
    return () =>
      drains.size === 0
        ? []
        : new Checker(program).run((inst) => drains.get(inst) ?? 0).filter(({ message }) => message.includes("fence"));
  },
};
