/**
 * Inserts the waits for memory. An access adds one to a counter when it is issued and takes it off when it is done.
 * Accesses of one kind finish in order, so one with `n` of its kind after it is done once the counter is down to `n`.
 * Scalar loads, flat accesses and exports finish in any order: only a counter of 0 says that one is done.
 *
 *     global_load_dword v0, ...
 *     global_load_dword v1, ...
 *     s_waitcnt vmcnt(1)            <= inserted
 *     v_mov_b32 v2, v0
 */
import { int32Table, uint8Table } from "../../../ir/side_tables.ts";
import { EXEC_LO, NONE, NULL } from "../../../isa/amd/operand.ts";
import { Drain, Kind, type MachineBlock, type MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import { fact, type Facts, flowForward } from "./flow.ts";
import { Footprint, Trait } from "./footprint.ts";

/** The counters of gfx12. Before it `scalar` is `lds` and `sample` is `load`, and on gfx9 `store` is `load` too. */
const Counter = { load: 0, store: 1, lds: 2, scalar: 3, sample: 4, export: 5 } as const;
const COUNTERS = 6;
const GFX12_WAITS = [
  "s_wait_loadcnt",
  "s_wait_storecnt",
  "s_wait_dscnt",
  "s_wait_kmcnt",
  "s_wait_samplecnt",
  "s_wait_expcnt",
];
const NO_WAIT = 63;
const EVERYTHING = Drain.shared | Drain.loads | Drain.stores | Drain.scalar | Drain.exports;

/**
 * What can be waited for is a *place*: a register that is yet to be written; from `HELD` on, one that an export is yet
 * to read; and from `DRAINED` on, by bit of `Drain`, the last access of a kind.
 */
const [HELD, DRAINED, PLACES] = [512, 1024, 1024 + 32];
/** The stamp of an access that never ages. */
const UNORDERED = 2 ** 30;
/** By place and counter, how many had been issued with the access. Only what is pending is read, so programs share it. */
const stamps = new Int32Array(PLACES * COUNTERS);

class Scoreboard {
  readonly #program: Program;
  readonly #footprint: Footprint;
  /** By place, a bit for each counter that it waits on. */
  readonly #pending = uint8Table(PLACES);
  /** By counter: the accesses issued in order, the places that wait on it, and what the next instruction needs of it. */
  readonly #issued = int32Table(COUNTERS);
  readonly #places: number[][] = GFX12_WAITS.map(() => []);
  readonly #needed = int32Table(COUNTERS).fill(NO_WAIT);
  #needsWait = false;
  /** How many bits of `#pending` are set for registers. */
  #pendingRegisters = 0;

  constructor(program: Program) {
    this.#program = program;
    this.#footprint = new Footprint(program);
  }

  /** Writes a block's instructions with their waits to `out`, and gives what is pending after them. */
  visit({ id, body }: MachineBlock, facts: Facts, out: MachineInst[]): number[] {
    const { target: { major }, convention } = this.#program, footprint = this.#footprint, { reads, writes } = footprint;
    for (let counter = 0; counter < COUNTERS; counter++) this.#issued[counter] = 0;
    for (const known of facts) {
      const place = known >> 12, counter = known >> 9 & 7;
      this.#mark(place, counter, known >> 8 & 1 ? UNORDERED : -(known & 255));
    }
    // A caller may leave its loads pending, and its stores, which only a fence waits for.
    if (id === 0 && convention === "function") {
      for (const counter of [Counter.load, Counter.lds, Counter.scalar, Counter.sample, Counter.export]) {
        this.#needed[counter] = 0;
      }
      this.#wait(out, body[0].origin);
      if (major >= 10) this.#mark(DRAINED + Drain.stores, Counter.store, 0);
    }
    for (const inst of body) {
      if (inst.kind === Kind.drain) {
        this.#drain(inst.flags);
        continue;
      }
      if (this.#isClear(inst)) {
        out.push(inst);
        continue;
      }
      const traits = footprint.take(inst);
      for (let i = 0; i < footprint.readCount; i++) this.#need(reads[i]);
      for (let i = 0; i < footprint.writeCount; i++) {
        this.#need(writes[i]);
        this.#need(HELD + writes[i]);
      }
      // The barrier of gfx9 cannot be backed out of when an access faults.
      if (traits & Trait.barrier && major < 10) this.#drain(EVERYTHING);
      // An interpolation has a field for the count of exports, and needs no instruction for it.
      const interpolates = inst.opcode.format === "vinterp";
      if (interpolates) inst.wait = this.#needed[Counter.export] & 7;
      if (this.#needsWait) this.#wait(out, inst.origin, interpolates);
      out.push(inst);
      if (traits & (Trait.vmem | Trait.lds | Trait.smem | Trait.export | Trait.direct | Trait.readsM0Early)) {
        this.#issue(inst, traits);
      }
    }
    if (this.#needsWait) this.#wait(out, body[body.length - 1].origin);
    const after: number[] = [];
    for (let counter = 0; counter < COUNTERS; counter++) {
      for (const place of this.#places[counter]) {
        const unordered = stamps[place * COUNTERS + counter] === UNORDERED;
        after.push(fact(place << 4 | counter << 1 | Number(unordered), this.#age(place, counter)));
        this.#pending[place] = 0;
      }
      if (this.#places[counter].length > 0) this.#places[counter] = [];
    }
    this.#pendingRegisters = 0;
    return after;
  }

  /** Whether an instruction is sure to neither wait nor start an access, as arithmetic is while no register is pending. */
  #isClear(inst: MachineInst): boolean {
    if (this.#pendingRegisters > 0 || this.#needsWait || inst.opcode.format === "vinterp") return false;
    const traits = this.#footprint.traits(inst);
    return (traits & (Trait.valu | Trait.salu)) !== 0 &&
      (traits & (Trait.barrier | Trait.readsM0Early | Trait.direct)) === 0;
  }

  #age(place: number, counter: number): number {
    return Math.min(Math.max(this.#issued[counter] - stamps[place * COUNTERS + counter], 0), NO_WAIT);
  }

  #mark(place: number, counter: number, stamp: number): void {
    const at = place * COUNTERS + counter, isPending = this.#pending[place] >> counter & 1;
    stamps[at] = isPending ? Math.max(stamps[at], stamp) : stamp;
    if (!isPending) this.#places[counter].push(place);
    if (!isPending && place < DRAINED) this.#pendingRegisters++;
    this.#pending[place] |= 1 << counter;
  }

  #need(place: number): void {
    const pending = this.#pending[place];
    if (pending === 0) return;
    for (let counter = 0; counter < COUNTERS; counter++) {
      if ((pending >> counter & 1) === 0) continue;
      // The largest count that a field holds means no wait.
      const most = counter === Counter.lds && this.#program.target.major < 10 ? 14 : NO_WAIT - 1;
      this.#needed[counter] = Math.min(this.#needed[counter], this.#age(place, counter), most);
    }
    this.#needsWait = true;
  }

  #drain(kinds: number): void {
    for (let kind = 1; kind <= kinds; kind <<= 1) if (kinds & kind) this.#need(DRAINED + kind);
  }

  #issue({ opcode: { format, meaning }, dst, data, sampler }: MachineInst, traits: number): void {
    const { major } = this.#program.target;
    if (traits & Trait.export) {
      const { reads, readCount } = this.#footprint;
      for (const code of [...reads.subarray(0, readCount), EXEC_LO, EXEC_LO + 1]) {
        this.#mark(HELD + code, Counter.export, UNORDERED);
      }
      this.#count(Counter.export, Drain.exports, false);
    } else if (traits & Trait.direct) this.#count(Counter.export, Drain.exports, false);
    else if (traits & Trait.lds) this.#count(Counter.lds, Drain.shared, true);
    else if (traits & Trait.smem || meaning.startsWith("s_sendmsg")) {
      this.#count(major < 12 ? Counter.lds : Counter.scalar, Drain.scalar, false);
    } else if (traits & Trait.vmem && (dst !== NONE || data !== NONE || meaning.startsWith("global_wb"))) {
      const samples = major >= 12 && (sampler !== NONE || meaning.includes("_msaa"));
      const counter = samples ? Counter.sample : dst !== NONE || major < 10 ? Counter.load : Counter.store;
      const kinds = (dst === NONE ? 0 : Drain.loads) | (dst === NONE || data !== NONE ? Drain.stores : 0);
      this.#count(counter, kinds, format !== "flat");
      if (format === "flat") this.#count(Counter.lds, Drain.shared, false);
    }
  }

  #count(counter: number, kinds: number, inOrder: boolean): void {
    const stamp = inOrder ? ++this.#issued[counter] : UNORDERED, { writes, writeCount } = this.#footprint;
    for (let i = 0; i < writeCount; i++) this.#mark(writes[i], counter, stamp);
    for (let kind = 1; kind <= kinds; kind <<= 1) if (kinds & kind) this.#mark(DRAINED + kind, counter, stamp);
  }

  #wait(out: MachineInst[], origin: number, exceptExports = false): void {
    const needed = this.#needed, exports = needed[Counter.export];
    if (exceptExports) needed[Counter.export] = NO_WAIT;
    this.#write(out, origin);
    needed[Counter.export] = exports;
    for (let counter = 0; counter < COUNTERS; counter++) {
      if (needed[counter] === NO_WAIT) continue;
      const places = this.#places[counter];
      let kept = 0;
      for (const place of places) {
        if (this.#age(place, counter) < needed[counter]) places[kept++] = place;
        else {
          this.#pending[place] &= ~(1 << counter);
          if (place < DRAINED) this.#pendingRegisters--;
        }
      }
      while (places.length > kept) places.pop();
      needed[counter] = NO_WAIT;
    }
    this.#needsWait = false;
  }

  #write(out: MachineInst[], origin: number): void {
    const program = this.#program, { major } = program.target, needed = this.#needed;
    const push = (meaning: string, bits: number, src0 = NONE): void => {
      const inst = program.real(meaning, origin, NONE, src0);
      inst.simm16 = bits << 16 >> 16;
      out.push(inst);
    };
    const load = needed[Counter.load], store = needed[Counter.store], lds = needed[Counter.lds];
    if (major >= 12) {
      const paired = lds === NO_WAIT
        ? NONE
        : load !== NO_WAIT
        ? Counter.load
        : store !== NO_WAIT
        ? Counter.store
        : NONE;
      if (paired !== NONE) push(`${GFX12_WAITS[paired]}_dscnt`, needed[paired] << 8 | lds);
      needed.forEach((count, counter) => {
        if (count !== NO_WAIT && counter !== paired && (paired === NONE || counter !== Counter.lds)) {
          push(GFX12_WAITS[counter], count);
        }
      });
      return;
    }
    const exports = needed[Counter.export] & 7;
    if (load !== NO_WAIT || lds !== NO_WAIT || exports !== 7) {
      const early = load & 15 | load >> 4 << 14 | exports << 4 | (major < 10 ? lds & 15 : lds) << 8;
      push("s_waitcnt", major < 11 ? early : load << 10 | lds << 4 | exports);
    }
    if (store !== NO_WAIT) push("s_waitcnt_vscnt", store, NULL);
  }
}

/** Puts a wait before each instruction that touches a register which an access still has, and in place of each drain. */
export function insertWaits(program: Program): void {
  const { blocks } = program, scoreboard = new Scoreboard(program), bodies = new Array<MachineInst[]>(blocks.length);
  flowForward(blocks, [], (block, facts) => scoreboard.visit(block, facts, bodies[block.id] = []));
  for (const block of blocks) block.body = bodies[block.id];
}
