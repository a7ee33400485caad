/**
 * Keeps a wave that has ended at the workgroup's barriers, for a host that stops the whole workgroup with it.
 *
 * ```
 * ended = 0; barrier
 * ...the kernel...
 * atomic add ended, 1
 * do barrier while (ended < invocations)
 * ```
 */
import { Type } from "../../ir/types.ts";
import { MemoryOperand, Semantics, Spv, SpvScope } from "./enums.ts";
import type { FunctionWriter } from "./function_writer.ts";
import { workgroupBarrier } from "./lanes.ts";

/** Prints the wait at the end of the body, and what it needs in the prologue. */
export function linger(w: FunctionWriter): void {
  const ended = w.module.sharedCounter(), word = w.module.type(Type.i32);
  const add = (amount: number): number => {
    const id = w.id();
    w.out.put(
      Spv.AtomicIAdd,
      6,
      word,
      id,
      ended,
      w.word(SpvScope.Workgroup),
      w.word(Semantics.Relaxed),
      w.word(amount),
    );
    return id;
  };
  w.variables.add(ended);
  w.out = w.prologue;
  w.out.put3(Spv.Store, ended, w.word(0), MemoryOperand.NonPrivatePointer);
  workgroupBarrier(w);

  w.out = w.body;
  const header = w.id(), back = w.id(), exit = w.id();
  add(1);
  w.jump(header);
  w.begin(header);
  w.openLoop(exit, back);
  workgroupBarrier(w);
  w.branch(w.op2(Spv.ULessThan, Type.i1, add(0), w.module.specialized("invocations")), back, exit);
  w.closeLoop(back, header);
  w.begin(exit);
}
