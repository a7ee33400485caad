/** Finds the stack slots that are only loaded and stored at constant offsets, and cuts each into cells. */
import { accessBytes, accessType } from "../../ir/accesses.ts";
import { uses } from "../../ir/analyses/uses.ts";
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Aperture, isVolatile, Space, spaceOf } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { intType, Type } from "../../ir/types.ts";

/** A part of a slot that every access covers whole or not at all. It becomes one variable. */
export interface Cell {
  /** Dense over the function. */
  readonly id: number;
  readonly offset: number;
  readonly bytes: number;
  /** That of its accesses, if they all cover just it and agree; else an integer. */
  type: Type;
  readonly accesses: Inst[];
}

interface Access {
  readonly inst: Inst;
  readonly offset: number;
}

/** How far a user moves an address that it passes on, or null if it does something else with it. */
function distance(user: Inst, address: Inst): number | null {
  if (user.op === Op.add && user.a === address && user.b.isConstant) {
    return user.type === Type.i32 || user.b.aux === user.b.imm >> 31 ? user.b.imm : null;
  }
  if (user.op === Op.pack) return user.b.isConstant && user.b.imm === Aperture.private ? 0 : null;
  return user.op === Op.trunc && user.type === Type.i32 ? 0 : null;
}

function isPlainAccess(user: Inst, address: Inst): boolean {
  if ((user.op !== Op.load && user.op !== Op.store) || !user.a.isAllOnes || isVolatile(user.aux)) return false;
  const space = address.type === Type.i32 ? Space.private : Space.generic;
  return spaceOf(user.aux) === space && (user.op === Op.load || user.c !== address);
}

/** A slot's accesses, through its private and its generic address; null if the address goes anywhere else. */
function accessesOf(fn: Fn, slot: Inst): Access[] | null {
  const { start, users } = uses(fn), accesses: Access[] = [], addresses: Access[] = [{ inst: slot, offset: 0 }];
  for (const { inst: address, offset } of addresses) {
    for (let i = start[address.id]; i < start[address.id + 1]; i++) {
      const user = users[i], step = distance(user, address), at = offset + user.imm;
      if (step !== null) addresses.push({ inst: user, offset: offset + step });
      else if (isPlainAccess(user, address) && at >= 0 && at + accessBytes(user) <= slot.imm) {
        accesses.push({ inst: user, offset: at });
      } else return null;
    }
  }
  return accesses;
}

/** The cells of a function's slots. */
export class Cells {
  readonly all: Cell[] = [];
  /** By an access's id, the cells that it covers, in order of address. */
  readonly covered: (readonly Cell[] | undefined)[];

  constructor(fn: Fn) {
    this.covered = new Array(fn.idLimit);
    for (const slot of fn.find(Op.slot)) this.cut(accessesOf(fn, slot) ?? []);
  }

  private cut(accesses: readonly Access[]): void {
    if (accesses.length === 0) return;
    const { inst: first, offset: place } = accesses[0], type = accessType(first);
    // Most slots are one variable.
    if (accesses.every(({ inst, offset }) => offset === place && accessType(inst) === type)) {
      const all = accesses.map(({ inst }) => inst);
      const cells = [{ id: this.all.length, offset: place, bytes: accessBytes(first), type, accesses: all }];
      this.all.push(cells[0]);
      for (const { id } of all) this.covered[id] = cells;
    } else this.cutAtEdges(accesses);
  }

  private cutAtEdges(accesses: readonly Access[]): void {
    const edges = new Set<number>(), cellAt = new Map<number, Cell>();
    for (const { inst, offset } of accesses) edges.add(offset).add(offset + accessBytes(inst));
    for (const { inst, offset: start } of accesses) {
      const size = accessBytes(inst), cells: Cell[] = [];
      for (let offset = start; offset < start + size; offset += cells[cells.length - 1].bytes) {
        let cell = cellAt.get(offset);
        if (cell === undefined) {
          let room = 1;
          while (!edges.has(offset + room)) room++;
          const bytes = 1 << 31 - Math.clz32(room), type = bytes === size ? accessType(inst) : intType(8 * bytes);
          cellAt.set(offset, cell = { id: this.all.length, offset, bytes, type, accesses: [] });
          this.all.push(cell);
        }
        if (cell.type !== accessType(inst)) cell.type = intType(8 * cell.bytes);
        cell.accesses.push(inst);
        cells.push(cell);
      }
      this.covered[inst.id] = cells;
    }
  }
}
