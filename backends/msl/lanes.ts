/** The ops that place a lane in its launch, and those that cross lanes. A wave is a SIMD group by now. */
import { uniformity } from "../../ir/analyses/uniformity.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Scope } from "../../ir/memory.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { formula, type FunctionWriter, Level, type Printer, type Printers } from "./function_writer.ts";
import { call } from "./integer.ts";
import { simdWidth } from "./reflection.ts";

function allMemory(w: FunctionWriter): string {
  const kinds = ["device", ...w.stage === null ? ["threadgroup"] : [], ...w.textures?.writes ? ["texture"] : []];
  return kinds.map((kind) => `mem_flags::mem_${kind}`).join(" | ");
}

function perAxis(input: string): Printer {
  return (w, { imm }) => `${w.input(input)}.${"xyz"[imm]}`;
}

function maskOf(w: FunctionWriter, vote: string): string {
  w.helper(
    "lane_mask",
    (name) => formula("uint", name, "simd_vote vote", "uint(static_cast<simd_vote::vote_t>(vote))"),
  );
  return `lane_mask(${vote})`;
}

function fence(w: FunctionWriter, scope: string): string {
  w.module.usesMemoryModel = true;
  return `atomic_thread_fence(${allMemory(w)}, memory_order_seq_cst, thread_scope_${scope})`;
}

/** Whether a barrier, which orders as much, is next to a workgroup's fence with no access between them. */
function adjoinsBarrier(inst: Inst, direction: "next" | "previous"): boolean {
  let near = inst[direction];
  while (near !== null && near.op.pure) near = near[direction];
  return near?.op === Op.barrier;
}

const shuffle: Printer = (w, { a, b, block }) => {
  const { padding, threadsPerLane } = w.fn.kernel!, last = simdWidth - 1;
  let lane = b.isConstant ? `${b.imm & last}u` : `${w.value(b, Level.unary)} & ${last}u`;
  const hasEveryLane = padding / threadsPerLane % simdWidth === 0 && uniformity(w.fn).wholeWave(block!);
  if (hasEveryLane) return `simd_shuffle(${w.value(a)}, ushort(${lane}))`;
  // What a lane that is not here gives is undefined.
  if (!b.isConstant) lane = w.temporary(Type.i32, lane);
  const value = w.temporary(Type.i32, `simd_shuffle(${w.value(a)}, ushort(${lane}))`);
  return w.at(Level.choice, `((${maskOf(w, "simd_active_threads_mask()")} >> ${lane}) & 1u) != 0u ? ${value} : 0u`);
};

/** The printers of the launch and cross-lane ops. */
export const lanePrinters: Printers = {
  arguments(w) {
    w.argumentsEscape = true;
    return `reinterpret_cast<ulong>(${w.input("arguments")})`;
  },
  data: (w) => `reinterpret_cast<ulong>(${w.input("module_data")})`,
  groupId: perAxis("group_id"),
  groupCount: perAxis("group_count"),
  groupSize: perAxis("shape"),
  threadIndex: (w) => w.input("thread_index"),
  laneId: (w) => w.input("lane_id"),
  ballot: (w, { a }) => maskOf(w, a.isAllOnes ? "simd_active_threads_mask()" : `simd_ballot(${w.value(a)})`),
  any: call("simd_any"),
  first: call("simd_broadcast_first"),
  shuffle,
  // A barrier that only some of its threads reach is undefined. They run in step, so a fence does as much.
  waveSync: (w, { block }) =>
    uniformity(w.fn).wholeWave(block!) ? `simdgroup_barrier(${allMemory(w)})` : fence(w, "simdgroup"),
  barrier: (w) => `threadgroup_barrier(${allMemory(w)})`,
  fence(w, inst) {
    if (inst.imm === Scope.device || w.stage !== null) return fence(w, "device");
    return adjoinsBarrier(inst, "next") || adjoinsBarrier(inst, "previous") ? "" : fence(w, "threadgroup");
  },
};
