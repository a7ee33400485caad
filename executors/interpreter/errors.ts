/** How the interpreter says that a kernel went wrong. */
import type { Fn } from "../../ir/function.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { Dimensions } from "../launch.ts";

/** Thrown from within a step. The wave that ran the step turns it into an {@link ExecutionError}. */
export class Fault extends Error {
  /** The lane's place in its wave. */
  readonly lane: number;

  constructor(reason: string, lane: number) {
    super(reason);
    this.lane = lane;
  }
}

/** A kernel did something that has no result: it left its memory, reached a trap or did not end. */
export class ExecutionError extends Error {
  override readonly name = "ExecutionError";
  readonly inst: Inst;
  /** The function that `inst` is in. */
  readonly fn: Fn;
  /** The workgroup's place in the grid. */
  readonly group: Dimensions;
  /** The lane's place in its workgroup. */
  readonly lane: number;

  constructor(reason: string, inst: Inst, group: Dimensions, lane: number) {
    super(`${reason} (workgroup [${group.join(", ")}], lane ${lane})`);
    this.inst = inst;
    this.fn = inst.block!.fn;
    this.group = group;
    this.lane = lane;
  }
}
