/**
 * The words for a use that its definition does not dominate. In a general function the value is the only thing written
 * with a `%`: instructions go by opcode and line, and blocks by their bare labels.
 */
import type { Block } from "../../ir/block.ts";
import { type EarlyUse, normalSuccessor } from "../../ir/checks/dominance.ts";
import type { Fn } from "../../ir/function.ts";
import { General } from "../../ir/general/ops.ts";
import { blockName } from "../../ir/general/print/names.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Module, Place } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import type { Problem } from "../refusal.ts";

/** A block, in a sentence. */
export function label(block: Block): string {
  return block.fn.detail === null ? blockName(block) : `\`${blockName(block).slice(1)}\``;
}

/** An instruction's opcode, as its input spells it. */
export function opcode({ op, block }: Inst): string {
  if (block?.fn.detail === null) return op.name;
  return op === General.orderedLoad ? "load" : op === Op.return ? "ret" : op === Op.branch ? "br" : op.name;
}

function placeOf({ origin }: Inst, fn: Fn, module: Module): Place | null {
  return origin < 0 ? null : module.origins(origin, fn);
}

/** A problem that is at an instruction's place in the input, and does not quote the instruction. */
export function problemAt(inst: Inst, module: Module, message: string, help?: string): Problem {
  const { fn } = inst.block!, place = placeOf(inst, fn, module) ?? undefined;
  return { message, help, fn, place: place && fn.detail !== null ? { where: place.where, text: "" } : place };
}

/** Such as "the load at 56:1 in block `defer`". */
export function describeDefinition(value: Inst, module: Module): string {
  const place = placeOf(value, value.block!.fn, module);
  return `the ${opcode(value)}${place === null ? "" : ` at ${place.where}`} in block ${label(value.block!)}`;
}

/** Such as "the call in block `exit`". */
export function describeUse({ user, block }: Pick<EarlyUse, "user" | "block">): string {
  if (user.op !== Op.phi) return `the ${opcode(user)} in block ${label(block)}`;
  return `the phi on the edge from block ${label(block)} to ${label(user.block!)}`;
}

/** How many blocks at each end of a long path are shown. */
const endsShown = 10;

/** Finds paths that show uses to be early. One search may cover the function, so together they have a budget. */
export class Witnesses {
  private readonly fn: Fn;
  private steps: number;
  private searches = 0;
  /** By block id, the last search that met it, and the block that follows it on the way to that search's goal. */
  private readonly met: Int32Array;
  private readonly onward: Int32Array;

  constructor(fn: Fn) {
    this.fn = fn;
    this.steps = 1000 * Math.min(fn.blocks.length, 4000) + 100 * fn.blocks.length;
    this.met = new Int32Array(fn.blocks.length);
    this.onward = new Int32Array(fn.blocks.length);
  }

  /** A shortest path from the entry to the use that avoids the definition, in words; null once the budget is spent. */
  path({ value, user, block }: EarlyUse): string | null {
    if (this.steps < 0) return null;
    const { met, onward, fn } = this, search = ++this.searches, queue = [block];
    const normal = value.op === General.invoke ? normalSuccessor(value) : null;
    met[block.id] = search;
    for (let next = 0; met[fn.entry.id] !== search; next++) {
      const to = queue[next];
      if (to === undefined) return null;
      this.steps -= to.predecessors.length;
      for (const from of to.predecessors) {
        if (met[from.id] === search || (from === value.block && (normal === null || normal === to))) continue;
        met[from.id] = search;
        onward[from.id] = to.id;
        queue.push(from);
      }
    }
    const path = [fn.entry];
    for (let at = fn.entry; at !== block;) path.push(at = fn.blocks[onward[at.id]]);
    if (user.op === Op.phi) path.push(user.block!);
    const omitted = path.length - 2 * endsShown, spell = (part: Block[]): string => part.map(label).join(" -> ");
    if (omitted < 2) return spell(path);
    return `${spell(path.slice(0, endsShown))} -> (${omitted} more) -> ${spell(path.slice(-endsShown))}`;
  }
}
