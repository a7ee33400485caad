/**
 * The bits of each value that are the same in every lane, every time.
 *
 * One pass in reverse postorder takes each loop phi to be its first value. A worklist then takes back what the back
 * edges refute, so a pointer that starts aligned and moves in aligned steps is found aligned.
 */
import { accessBytes, argumentOffset } from "../accesses.ts";
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import type { Inst } from "../instruction.ts";
import type { Kernel } from "../kernel.ts";
import { Space, spaceOf } from "../memory.ts";
import { Op } from "../ops.ts";
import { int32Table, uint8Table } from "../side_tables.ts";
import { bitWidth, lowMask, Type } from "../types.ts";
import { defineAnalysis } from "./analysis.ts";
import { BitFacts, transfers } from "./bit_facts.ts";
import { depthFirst } from "./depth_first.ts";
import { findUses, uses } from "./uses.ts";

/**
 * Masks of known bits, for a value's low word and its high word. Bits past a type's width are zeros. Nothing is known
 * of a value that is unreachable or newer than the analysis, unless it is a constant.
 */
export class KnownBits {
  /** Four words for each id: ones, high ones, zeros and high zeros. */
  private readonly table: Int32Array;
  private readonly scratch = new BitFacts();

  constructor(idLimit: number) {
    this.table = int32Table(idLimit * 4);
  }

  zeros(value: Inst): number {
    return ~this.read(value, this.scratch).may;
  }

  ones(value: Inst): number {
    return this.read(value, this.scratch).must;
  }

  highZeros(value: Inst): number {
    return ~this.read(value, this.scratch).mayHigh;
  }

  highOnes(value: Inst): number {
    return this.read(value, this.scratch).mustHigh;
  }

  /** Puts all that is known of a value into `out`. */
  read(value: Inst, out: BitFacts): BitFacts {
    // An undefined value runs as zero, and its attributes are zero.
    if (value.op === Op.const || value.op === Op.undef) return out.set(value.imm, value.aux, value.imm, value.aux);
    const { table } = this, at = value.id * 4;
    if (at >= table.length) return out.within(0, bitWidth(value.type));
    const mayHigh = bitWidth(value.type) === 64 ? ~table[at + 3] : 0;
    return out.set(table[at], table[at + 1], ~table[at + 2] & lowMask(value.type), mayHigh);
  }

  /** Records what is known of a value. */
  write(value: Inst, facts: BitFacts): void {
    const { table } = this, at = value.id * 4;
    table[at] = facts.must;
    table[at + 1] = facts.mustHigh;
    table[at + 2] = ~facts.may;
    table[at + 3] = ~facts.mayHigh;
  }
}

const result = new BitFacts(), previous = new BitFacts();
const first = new BitFacts(), second = new BitFacts(), third = new BitFacts();

/** Whether a load reads the start of a `buffer` argument. */
function readsBuffer(load: Inst, buffers: ReadonlySet<number>): boolean {
  const space = spaceOf(load.aux);
  return (space === Space.constant || space === Space.global) && buffers.has(argumentOffset(load)) &&
    accessBytes(load) >= 4;
}

/** Sets `result` to what the launch guarantees of an instruction, where it guarantees anything. */
function boundByLaunch(inst: Inst, kernel: Kernel): void {
  const { op } = inst, { block, padding } = kernel;
  if (op === Op.laneId) result.atMost(kernel.waveSize - 1);
  else if (op === Op.ballot) result.within(0, kernel.waveSize);
  else if (op === Op.groupSize) result.atMost(block?.[inst.imm] ?? kernel.maxThreads);
  else if (op === Op.threadIndex || op === Op.threadId) {
    const threads = block === null ? kernel.maxThreads : block[0] * block[1] * block[2];
    const last = Math.ceil(threads / padding) * padding - 1;
    if (op === Op.threadIndex || block === null) result.atMost(last);
    else result.atMost(inst.imm < 2 ? block[inst.imm] - 1 : last / (block[0] * block[1]));
  }
}

/** A phi that has changed this often is taken to be a counter, whose carries would refute one more bit each time. */
const changesBeforeWidening = 2;

class Solver {
  readonly known: KnownBits;
  private readonly buffers = new Set<number>();
  /** By block id, whether the first pass has finished it. */
  private readonly visited: Uint8Array;
  private readonly changed: Inst[] = [];

  /** @param slice By id, 1 for the values to solve for; null for all. */
  constructor(private readonly fn: Fn, private readonly slice: Uint8Array | null) {
    this.known = new KnownBits(fn.idLimit);
    this.visited = uint8Table(fn.blocks.length);
    for (const field of fn.kernel?.arguments ?? []) if (field.holds === "buffer") this.buffers.add(field.offset);
  }

  solve(): KnownBits {
    const headers: Block[] = [];
    for (const block of depthFirst(this.fn).reversePostorder) {
      if (block.first?.op === Op.phi && block.predecessors.some((source) => !this.visited[source.id])) {
        headers.push(block);
      }
      for (let inst = block.first; inst !== null; inst = inst.next) {
        if (this.wants(inst)) this.known.write(inst, this.compute(inst));
      }
      this.visited[block.id] = 1;
    }
    for (const header of headers) {
      for (let phi = header.first!; phi.op === Op.phi; phi = phi.next!) {
        if (this.wants(phi)) this.weaken(phi, this.compute(phi), false);
      }
    }
    if (this.changed.length > 0) this.propagate();
    return this.known;
  }

  private wants(inst: Inst): boolean {
    return this.slice === null ? inst.type !== Type.void : this.slice[inst.id] === 1;
  }

  private compute(inst: Inst): BitFacts {
    const { known } = this, { op } = inst, transfer = transfers[op.id];
    if (transfer !== undefined) {
      const count = op.operands.length;
      if (count > 1) known.read(inst.b, second);
      if (count > 2) known.read(inst.c, third);
      transfer(result, inst, known.read(inst.a, first), second, third);
    } else if (op === Op.phi) {
      const { predecessors } = inst.block!;
      result.set(-1, -1, 0, 0);
      for (let i = 0; i < predecessors.length; i++) {
        if (this.visited[predecessors[i].id]) result.meet(known.read(inst.operand(i), first));
      }
    } else if (op === Op.load) {
      result.within(readsBuffer(inst, this.buffers) ? 2 : 0, 64);
    } else {
      result.within(op === Op.arguments ? 4 : op === Op.data ? 8 : 0, 64);
      if (this.fn.kernel !== null) boundByLaunch(inst, this.fn.kernel);
    }
    return result.cut(inst.type);
  }

  /** Keeps only what `facts` also says of a value, and tells whether that is less. Widening drops all above the loss. */
  private weaken(value: Inst, facts: BitFacts, widen: boolean): boolean {
    const lost = facts.meet(this.known.read(value, previous)).firstDifference(previous);
    if (lost === 64) return false;
    this.known.write(value, widen ? facts.forgetFrom(lost) : facts);
    this.changed.push(value);
    return true;
  }

  /** Each value has only so many bits to lose, and each loss costs one step for each use. */
  private propagate(): void {
    const { fn, slice, changed } = this, changes = uint8Table(fn.idLimit);
    const { start, users } = slice === null ? uses(fn) : findUses(fn, slice);
    for (let next = 0; next < changed.length; next++) {
      const value = changed[next];
      for (let i = start[value.id]; i < start[value.id + 1]; i++) {
        const user = users[i];
        if (!this.visited[user.block!.id]) continue;
        if (user.op === Op.phi) {
          const widen = changes[user.id] >= changesBeforeWidening;
          if (this.weaken(user, this.known.read(value, result), widen)) changes[user.id]++;
        } else if (transfers[user.op.id] !== undefined) {
          this.weaken(user, this.compute(user), false);
        }
      }
    }
  }
}

/** The known bits of every value of a function whose definitions dominate their uses. */
export const knownBits: (fn: Fn) => KnownBits = defineAnalysis("code", (fn) => new Solver(fn, null).solve());

/** The same of these values and of what their bits come from, and nothing of the rest. It takes over `values`. */
export function knownBitsOf(fn: Fn, values: Inst[]): KnownBits {
  const slice = uint8Table(fn.idLimit);
  while (values.length > 0) {
    const inst = values.pop()!;
    if (slice[inst.id] === 1) continue;
    slice[inst.id] = 1;
    if (inst.op !== Op.phi && transfers[inst.op.id] === undefined) continue;
    for (let i = inst.operandCount - 1; i >= 0; i--) {
      const operand = inst.operand(i);
      if (slice[operand.id] === 0) values.push(operand);
    }
  }
  return new Solver(fn, slice).solve();
}
