/**
 * Lets a host cache the volatile global loads of a kernel that talks to no other workgroup. NVIDIA's machine code marks
 * every load from a writable buffer so.
 *
 *     %x: i32 = load global %p volatile      →      %x: i32 = load global %p
 *
 * With no atomic, no fence for the device and no loop that waits on memory, a stale value is one that the load could have
 * seen anyway, had the writer been slower. Lanes may still talk through memory with no barrier, so a load that a write
 * can precede stays as it is.
 */
import { accessesTo, copyAccess, isAccess } from "../ir/accesses.ts";
import { loops } from "../ir/analyses/loops.ts";
import { structure } from "../ir/analyses/structure.ts";
import { Builder } from "../ir/builder.ts";
import type { Fn } from "../ir/function.ts";
import type { Inst } from "../ir/instruction.ts";
import { access, alignmentOf, isVolatile, Scope, Space, spaceOf } from "../ir/memory.ts";
import { Op } from "../ir/ops.ts";
import { uint8Table } from "../ir/side_tables.ts";
import { dominance } from "../pipeline/invariants/dominance.ts";
import { noCalls } from "../pipeline/invariants/no_calls.ts";
import { noGeneric } from "../pipeline/invariants/no_generic.ts";
import { scalar } from "../pipeline/invariants/scalar.ts";
import { structured } from "../pipeline/invariants/structured.ts";
import { definePass, type Pass } from "../pipeline/plugin.ts";

/** The pass `relax-loads`. */
export const relaxLoads: Pass<"dominance" | "structured" | "scalar" | "no-calls" | "no-generic", never, never> =
  definePass({
    name: "relax-loads",
    summary: "Makes volatile loads plain where no other workgroup can be waited for.",
    requires: [dominance, structured, scalar, noCalls, noGeneric],
    run(fn) {
      if (fn.kernel === null || !fn.find(Op.load).some(isVolatileLoad) || talks(fn)) return;
      const b = new Builder(fn);
      for (const load of loadsBeforeWrites(fn)) {
        const aux = access(Space.global, alignmentOf(load.aux));
        fn.replace(load, copyAccess(b.before(load), load, load.a, load.b, load.imm, aux));
      }
    },
  });

function isVolatileLoad({ op, aux }: Inst): boolean {
  return op === Op.load && isVolatile(aux) && spaceOf(aux) === Space.global;
}

function talks(fn: Fn): boolean {
  return fn.find(Op.fence).some(({ imm }) => imm === Scope.device) || fn.find(Op.imageAtomic).length > 0 ||
    accessesTo(fn, Space.global).some(({ op }) => op.attribute === "atomic") || waitsOnMemory(fn);
}

/** Whether the exit of some loop depends on what is read, in a loop, from memory that can change. */
function waitsOnMemory(fn: Fn): boolean {
  const { order, join, latch } = structure(fn), { loopOf } = loops(fn), seen = uint8Table(fn.idLimit);
  const choosers = order.map((): Inst | null => null), work: Inst[] = [];
  const visit = (inst: Inst | null | undefined): void => {
    if (!inst?.block || loopOf[inst.block.id] === null || seen[inst.id]) return;
    seen[inst.id] = 1;
    work.push(inst);
  };
  for (const block of order) {
    if (join[block.id] !== null) choosers[join[block.id]!.id] = block.last;
    visit(latch[block.id]?.last);
  }
  for (let inst = work.pop(); inst !== undefined; inst = work.pop()) {
    if (inst.op.reads && !(isAccess(inst) && spaceOf(inst.aux) === Space.constant)) return true;
    if (inst.op === Op.phi) visit(choosers[inst.block!.id]);
    for (let i = inst.operandCount - 1; i >= 0; i--) visit(inst.operand(i));
  }
  return false;
}

/** The volatile loads that come before the first global write, and before the loops that it is in. */
function loadsBeforeWrites(fn: Fn): Inst[] {
  const { loopOf } = loops(fn), loads: Inst[] = [];
  let beforeLoops = 0;
  for (const block of structure(fn).order) {
    for (let inst = block.first; inst !== null; inst = inst.next) {
      if (isVolatileLoad(inst)) loads.push(inst);
      if (loopOf[block.id] === null) beforeLoops = loads.length;
      if (inst.op.writes && (!isAccess(inst) || spaceOf(inst.aux) === Space.global)) return loads.slice(0, beforeLoops);
    }
  }
  return loads;
}
