/** Checks blocks and edges. The graph analyses are safe to run on a function that passes. */
import type { Block } from "../block.ts";
import type { Fn } from "../function.ts";
import { blockName } from "../general/print/names.ts";
import { int32Table } from "../side_tables.ts";
import type { Violation } from "./violation.ts";

function at(block: Block, fault: string): Violation {
  return { message: `block ${blockName(block)} ${fault}`, inst: block.last ?? undefined };
}

function holds(fn: Fn, block: Block | undefined): boolean {
  return block !== undefined && block !== null && fn.blocks[block.id] === block;
}

/** The faults in a function's blocks and edges. */
export function checkGraph(fn: Fn): Violation[] {
  const { blocks } = fn, found: Violation[] = [];
  for (let id = 0; id < blocks.length; id++) {
    if (blocks[id]?.id !== id || blocks[id].fn !== fn) {
      return [{ message: `the block at position ${id} has another id, or belongs to another function` }];
    }
  }
  // By block id, the last block that named it as a predecessor, plus one; and how many edges lead to it.
  const namedBy = int32Table(blocks.length), entering = int32Table(blocks.length);
  // By block id, the successors of each block that has too many to search.
  const fans = new Map<number, Set<Block>>();
  for (const block of blocks) {
    const { successors } = block;
    if (successors.length > 2 && fn.detail === null) return [at(block, `has ${successors.length} successors`)];
    for (const successor of successors) {
      if (!holds(fn, successor)) return [at(block, "leads to a block that is not in the function")];
      entering[successor.id]++;
    }
    if (successors.length === 2 && successors[0] === successors[1]) {
      found.push(at(block, `has two edges to ${blockName(successors[0])}`));
    } else if (successors.length > 2) {
      const fan = new Set(successors);
      fans.set(block.id, fan);
      if (fan.size < successors.length) found.push(at(block, "has two edges to one block"));
    }
  }
  if (found.length > 0) return found;
  for (const block of blocks) {
    const before = found.length;
    for (const source of block.predecessors) {
      if (!holds(fn, source)) {
        found.push(at(block, "has a predecessor that is not in the function"));
      } else if (source.successors[0] !== block && source.successors[1] !== block && !fans.get(source.id)?.has(block)) {
        found.push(at(block, `has the predecessor ${blockName(source)}, which does not lead to it`));
      } else if (namedBy[source.id] === block.id + 1) {
        found.push(at(block, `has the predecessor ${blockName(source)} twice`));
      } else namedBy[source.id] = block.id + 1;
    }
    if (found.length === before && block.predecessors.length !== entering[block.id]) {
      found.push(at(block, "lacks a predecessor for one of the edges that lead to it"));
    }
  }
  if (found.length === 0 && blocks.length > 0 && entering[0] > 0) {
    found.push(at(fn.entry.predecessors[0], "leads to the entry, which may have no predecessor"));
  }
  return found;
}
