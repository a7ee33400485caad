/** The ops that place a lane in its launch, and those that cross lanes. A wave is a subgroup by now. */
import { uniformity } from "../../ir/analyses/uniformity.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Scope } from "../../ir/memory.ts";
import { Type } from "../../ir/types.ts";
import { BuiltIn, Semantics, Spv, SpvScope } from "./enums.ts";
import type { FunctionWriter, Printer, Printers } from "./function_writer.ts";
import { Need } from "./needs.ts";
import { ordersGlobal, repeatsBarrier } from "./ordering.ts";

const { i1, i32, i64 } = Type;
const groupSizes = ["groupSize.x", "groupSize.y", "groupSize.z"] as const;

/** Release and acquire, of shared memory. */
const ordersShared = Semantics.AcquireRelease | Semantics.WorkgroupMemory | Semantics.MakeAvailable |
  Semantics.MakeVisible;

function loadBuiltIn(w: FunctionWriter, builtIn: number): number {
  const triple = builtIn === BuiltIn.WorkgroupId || builtIn === BuiltIn.NumWorkgroups;
  const type = triple ? w.module.vector(i32, 3) : w.module.type(i32), variable = w.module.builtIn(builtIn, type);
  w.variables.add(variable);
  return w.typed1(Spv.Load, type, variable);
}

/** The invocation's own number in its workgroup. */
export function invocationIndex(w: FunctionWriter): number {
  return loadBuiltIn(w, BuiltIn.LocalInvocationIndex);
}

function perAxis(builtIn: number): Printer {
  return (w, { imm }) => w.extract(i32, w.hoist(builtIn, loadBuiltIn), imm);
}

/** Notes that the kernel depends on its subgroups, and gives that scope. */
function subgroup(w: FunctionWriter, need: Need): number {
  w.usesSubgroups = true;
  w.module.needs.add(Need.subgroups).add(need);
  return w.word(SpvScope.Subgroup);
}

function laneId(w: FunctionWriter): number {
  subgroup(w, Need.subgroups);
  return w.hoist(BuiltIn.SubgroupLocalInvocationId, loadBuiltIn);
}

function takeBallot(w: FunctionWriter, predicate: number): number {
  return w.typed2(Spv.GroupNonUniformBallot, w.module.vector(i32, 4), subgroup(w, Need.ballot), predicate);
}

/** The ballot of true, taken at most once in a block however many shuffles and ballots want it. */
function lanesHere(w: FunctionWriter): number {
  return w.lanesHere ||= takeBallot(w, w.module.constant(i1, 1));
}

function maskAt(w: FunctionWriter, ballot: number, word: number): number {
  return w.pack(w.extract(i32, ballot, word), w.extract(i32, ballot, word + 1));
}

function hasEveryLane(w: FunctionWriter, inst: Inst): boolean {
  const { padding, threadsPerLane, waveSize } = w.kernel;
  return padding / threadsPerLane % waveSize === 0 && uniformity(w.fn).wholeWave(inst.block!);
}

/** The semantics of a barrier or a `waveSync` of the IR; with none, of all memory. */
function ordering(w: FunctionWriter, sync?: Inst): number {
  if (sync !== undefined && !ordersGlobal(w.fn)(sync)) return w.word(ordersShared);
  return w.word(ordersShared | Semantics.UniformMemory | (w.images === null ? 0 : Semantics.ImageMemory));
}

function memoryBarrier(w: FunctionWriter, scope: number, sync?: Inst): void {
  w.out.put2(Spv.MemoryBarrier, scope, ordering(w, sync));
}

function controlBarrier(w: FunctionWriter, scope: number, sync?: Inst): void {
  w.out.put3(Spv.ControlBarrier, scope, scope, ordering(w, sync));
}

/** Waits for the workgroup, and orders its accesses. */
export function workgroupBarrier(w: FunctionWriter): void {
  controlBarrier(w, w.word(SpvScope.Workgroup));
}

/**
 * Defines `threadIndex` in the prologue, once the body is printed. Vulkan does not tie `LocalInvocationIndex` to the
 * subgroups, so a kernel that sees them numbers its lanes by them.
 */
export function defineThreadIndex(w: FunctionWriter): void {
  if (w.threadIndex === 0) return;
  w.out = w.prologue;
  const word = w.module.type(i32);
  if (w.usesSubgroups) {
    const base = w.op2(Spv.IMul, i32, loadBuiltIn(w, BuiltIn.SubgroupId), w.word(w.kernel.waveSize));
    w.out.put4(Spv.IAdd, word, w.threadIndex, base, laneId(w));
  } else {
    w.out.put3(Spv.CopyObject, word, w.threadIndex, invocationIndex(w));
  }
}

/** The printers of the launch and cross-lane ops. */
export const lanePrinters: Printers = {
  arguments: (w) => w.pushed("arguments"),
  data(w) {
    w.usesData = true;
    return w.pushed("data");
  },
  groupId: perAxis(BuiltIn.WorkgroupId),
  groupCount: perAxis(BuiltIn.NumWorkgroups),
  groupSize: (w, { imm }) => w.module.specialized(groupSizes[imm]),
  threadIndex: (w) => w.threadIndex ||= w.id(),
  laneId,
  ballot(w, { type, a }) {
    const ballot = a.isAllOnes ? lanesHere(w) : takeBallot(w, w.value(a));
    if (type === i32) return w.extract(i32, ballot, 0);
    if (w.kernel.waveSize <= 64) return maskAt(w, ballot, 0);
    return w.select(i64, w.op2(Spv.ULessThan, i1, laneId(w), w.word(64)), maskAt(w, ballot, 0), maskAt(w, ballot, 2));
  },
  any: (w, { a }) => w.op2(Spv.GroupNonUniformAny, i1, subgroup(w, Need.vote), w.value(a)),
  first: (w, { a }) => w.op2(Spv.GroupNonUniformBroadcastFirst, i32, subgroup(w, Need.ballot), w.value(a)),
  shuffle(w, inst) {
    const { a, b } = inst, last = w.kernel.waveSize - 1, scope = subgroup(w, Need.shuffle);
    const lane = b.isConstant ? w.word(b.imm & last) : w.op2(Spv.BitwiseAnd, i32, w.value(b), w.word(last));
    const value = w.op3(Spv.GroupNonUniformShuffle, i32, scope, w.value(a), lane);
    if (hasEveryLane(w, inst)) return value;
    return w.select(i32, w.op3(Spv.GroupNonUniformBallotBitExtract, i1, scope, lanesHere(w), lane), value, w.word(0));
  },
  waveSync(w, inst) {
    const scope = subgroup(w, Need.subgroups);
    if (w.faults.includes("subgroupBarrier")) memoryBarrier(w, scope, inst);
    else controlBarrier(w, scope, inst);
  },
  barrier(w, inst) {
    w.maySkipBarrier ||= w.selectionDepth + w.loopDepth > 0;
    controlBarrier(w, w.word(SpvScope.Workgroup), inst);
  },
  fence(w, inst) {
    const inGroup = inst.imm === Scope.workgroup && w.stage === null;
    if (!repeatsBarrier(inst)) memoryBarrier(w, w.word(inGroup ? SpvScope.Workgroup : SpvScope.QueueFamily));
  },
};
