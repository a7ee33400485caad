/**
 * The registers as SSA values. Blocks are lifted in the order that a wave runs them. Where paths meet with different
 * values, or a back edge may bring one, a register holds the block itself, and becomes a phi only if it is read.
 */
import { Block } from "../../ir/block.ts";
import { Builder } from "../../ir/builder.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";

/** Where each file starts among the cells. Those before `uniform` are i1, and the rest have 32 bits. */
export const Cell = {
  predicate: 0,
  uniformPredicate: 8,
  /** Eight of a dialect's own, such as condition codes. */
  flag: 16,
  uniform: 24,
  /** The result of the last barrier with a reduction, as a number and as a truth value. */
  reduction: 88,
  /** Which way a lane is to go from a block that several paths were led through. */
  route: 90,
  register: 91,
} as const;

type Contents = Inst | Block;

/** A phi that outlasts these is still right, only needless. */
const maxSweeps = 16;

/** By the id of a loop's header, cells that the loop leaves as they are. */
export type Unchanged = readonly (readonly number[] | undefined)[];

/** The cells of one function. */
export class Registers {
  /** What `finish` has found, with what was known before. */
  readonly unchanged: (number[] | undefined)[];
  private cells: Contents[];
  /** By block id, the cells at its end. */
  private readonly exits: (Contents[] | undefined)[] = [];
  /** By block id and cell. */
  private readonly phis = new Map<number, Inst>();
  private readonly made: { phi: Inst; cell: number; block: Block }[] = [];
  private readonly origins: number[] = [];
  private readonly b: Builder;

  /**
   * @param count How many ordinary registers there may be. They start undefined, and predicates start false.
   * @param known What an earlier lift of the same graph found. Those cells keep their values, and need no phi.
   */
  constructor(fn: Fn, count: number, known: Unchanged = []) {
    this.unchanged = known.map((cells) => cells?.slice());
    this.b = new Builder(fn);
    this.cells = new Array<Contents>(Cell.register + count).fill(fn.undef(Type.i32)).fill(fn.false, 0, Cell.uniform);
  }

  /** Starts a block other than the entry, after each predecessor that is not on a back edge. */
  enter(block: Block, origin: number): void {
    const { exits } = this, { predecessors } = block;
    this.origins[block.id] = origin;
    if (predecessors.some(({ id }) => exits[id] === undefined)) {
      this.cells = this.cells.slice().fill(block);
      for (const cell of this.unchanged[block.id] ?? []) {
        const [first, ...others] = predecessors.flatMap(({ id }) => exits[id]?.[cell] ?? []);
        if (others.every((other) => other === first)) this.cells[cell] = first;
      }
      return;
    }
    const cells = this.cells = exits[predecessors[0].id]!.slice();
    for (let n = 1; n < predecessors.length; n++) {
      const other = exits[predecessors[n].id]!;
      for (let cell = 0; cell < cells.length; cell++) if (cells[cell] !== other[cell]) cells[cell] = block;
    }
  }

  /** Ends the block. */
  leave(block: Block): void {
    this.exits[block.id] = this.cells;
  }

  /** What a cell holds. A word may be an i32 or an f32; `wanted` is the type that it gets if it is a new phi. */
  get(cell: number, wanted: Type): Inst {
    const contents = this.cells[cell];
    return contents instanceof Block ? this.phiOf(contents, cell, wanted) : contents;
  }

  set(cell: number, value: Inst): void {
    this.cells[cell] = value;
  }

  private phiOf(block: Block, cell: number, type: Type): Inst {
    const key = block.id * 1024 + cell;
    let phi = this.phis.get(key);
    if (phi === undefined) {
      this.b.origin = this.origins[block.id];
      this.phis.set(key, phi = this.b.phi(block, type));
      this.made.push({ phi, cell, block });
    }
    return phi;
  }

  /** Gives the phis their operands once every block has ended, and removes those that merge one value. */
  finish(): void {
    const { b, made } = this, users = new Map<number, Inst[]>();
    for (const { phi, cell } of made) {
      for (const { id } of phi.block!.predecessors) {
        const contents = this.exits[id]![cell];
        const value = contents instanceof Block ? this.phiOf(contents, cell, phi.type) : contents;
        phi.list!.push(value);
        if (value.list !== null) users.get(value.id)?.push(phi) ?? users.set(value.id, [phi]);
      }
    }
    // `users` does not follow a phi to what replaced it, so one sweep can leave work for the next.
    for (let sweeps = 0; sweeps < maxSweeps && this.removeIdle(users); sweeps++);
    for (const { phi, cell, block } of made) {
      if (phi.block === null) (this.unchanged[block.id] ??= []).push(cell);
      phi.block?.predecessors.forEach((from, n) => {
        const value = phi.operand(n);
        if (value.type !== phi.type) phi.setOperand(n, b.before(from.last!).bitcast(value, phi.type));
      });
    }
  }

  /** Replaces the phis that merge one value, and says whether there were any. */
  private removeIdle(users: ReadonlyMap<number, readonly Inst[]>): boolean {
    const { b } = this, work = this.made.map(({ phi }) => phi);
    let found = false;
    while (work.length > 0) {
      const phi = work.pop()!, only = phi.block === null ? null : onlyValue(phi);
      if (only === null) continue;
      b.before(phi.block!.afterPhis!).origin = phi.origin;
      b.fn.replace(phi, b.bitcast(only, phi.type));
      for (const user of users.get(phi.id) ?? []) work.push(user);
      found = true;
    }
    return found;
  }
}

/** The one value, other than itself, that a phi merges; null if there are more. */
function onlyValue(phi: Inst): Inst | null {
  let only: Inst | null = null;
  for (let n = 0; n < phi.list!.length; n++) {
    let value = phi.operand(n);
    while (value.op === Op.bitcast) value = value.a;
    if (value === phi || value === only) continue;
    if (only !== null) return null;
    only = value;
  }
  return only;
}
