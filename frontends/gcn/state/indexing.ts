/** The state of GPR indexing, which the lifter follows as a constant: 0 while it is off. */
import type { Block } from "../../../ir/block.ts";

/** Set while it is on. Bits 0 to 2 then say which sources are indexed. */
export const indexingOn = 16;

/** Set if the destination is indexed. */
export const indexesDestination = 8;

/** The state where paths with different ones meet, or after another instruction has written M0. */
export const unknownIndexing = -1;

/** Carries the state from block to block, in the order that they are lifted. */
export class IndexingFlow {
  private readonly entered: number[] = [];
  private readonly left: number[] = [];

  /** The state at the start of a block, from the predecessors that have been lifted. */
  enter({ id, predecessors }: Block): number {
    let state: number | undefined;
    for (const from of predecessors) {
      const arriving = this.left[from.id];
      if (arriving !== undefined) state = arriving === (state ?? arriving) ? arriving : unknownIndexing;
    }
    return this.entered[id] = state ?? 0;
  }

  /** Notes the state at the end of a block. It gives false if a loop was lifted on a wrong assumption about it. */
  leave({ id, successors }: Block, state: number): boolean {
    this.left[id] = state;
    return successors.every((to) => [undefined, unknownIndexing, state].includes(this.entered[to.id]));
  }
}
