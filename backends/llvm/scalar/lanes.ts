/** The ops that say where a lane is, that cross lanes, or that order them. */
import { dependsOnWave } from "../../../ir/analyses/wave_dependence.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Kernel } from "../../../ir/kernel.ts";
import { Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { maskType, Type, typeNames } from "../../../ir/types.ts";
import { groupCount, groupSize } from "./launch.ts";
import { integer, type Printers, type Value, type Writer } from "./writer.ts";

const { i1, i32 } = Type, axes = "xyz";

/** Whether a kernel's result may depend on how many lanes a wave has. */
export function needsWaveSize(fn: Fn, kernel: Kernel): boolean {
  return kernel.lockstep || isPadded(kernel) || dependsOnWave(fn) || fn.find(Op.laneId).length > 0;
}

/** Whether a workgroup may have lanes that only pad it. The kernel turns those on in EXEC as it starts. */
export function isPadded({ padding, block }: Kernel): boolean {
  return padding > 1 && (block === null || block[0] * block[1] * block[2] % padding !== 0);
}

function laneId(w: Writer): Value {
  return w.once("laneId", () => {
    const all = integer(i32, -1), low = w.intrinsic("amdgcn.mbcnt.lo", i32, all, integer(i32, 0));
    return w.kernel.waveSize === 32 ? low : w.intrinsic("amdgcn.mbcnt.hi", i32, all, low);
  });
}

function workitemId(w: Writer, axis: number): Value {
  return w.once(`workitem${axis}`, () => w.intrinsic(`amdgcn.workitem.id.${axes[axis]}`, i32));
}

/** The hardware gives no ids to the lanes that pad, so theirs follow from lane 0, which always has a thread. */
function threadIndex(w: Writer): Value {
  return w.once("threadIndex", () => {
    const outer = (inner: Value, axis: number): Value =>
      w.binary("add", w.binary("mul", inner, groupSize(w, axis)), workitemId(w, axis));
    const index = outer(outer(workitemId(w, 2), 1), 0);
    return isPadded(w.kernel) ? w.binary("add", readLane(w, index, integer(i32, 0)), laneId(w)) : index;
  });
}

function threadId(w: Writer, axis: number): Value {
  if (!isPadded(w.kernel)) return workitemId(w, axis);
  return w.once(`threadId${axis}`, () => {
    let rest = threadIndex(w);
    for (let inner = 0; inner < axis; inner++) rest = w.binary("udiv", rest, groupSize(w, inner));
    return axis === 2 ? rest : w.binary("urem", rest, groupSize(w, axis));
  });
}

function threadLive(w: Writer): Value {
  if (!isPadded(w.kernel)) return integer(i1, 1);
  return w.once("threadLive", () => {
    const threads = w.binary("mul", w.binary("mul", groupSize(w, 0), groupSize(w, 1)), groupSize(w, 2));
    return w.compare("ult", threadIndex(w), threads);
  });
}

function ballot(w: Writer, predicate: Value): Value {
  const type = maskType(w.kernel.waveSize);
  return w.intrinsic(`amdgcn.ballot.${typeNames[type]}`, type, predicate);
}

function readLane(w: Writer, value: Value, lane: Value): Value {
  return w.intrinsic("amdgcn.readlane.i32", i32, value, lane);
}

/** A value in a lane that the whole wave agrees on; 0 if that lane is not here. */
function readIfHere(w: Writer, value: Value, lane: Value): Value {
  const here = ballot(w, integer(i1, 1));
  return w.select(w.resize(w.binary("lshr", here, w.resize(lane, here.type)), i1), readLane(w, value, lane), 0);
}

/**
 * `ds_bpermute_b32` gives 0 for a lane that is not here, but from gfx10 on it stays within each half of a wave of 64.
 * The lanes that read the other half are served by a uniform loop, one source lane at a time.
 */
function shuffle(w: Writer, value: Value, lane: Value): Value {
  const near = w.intrinsic("amdgcn.ds.bpermute", i32, w.binary("shl", lane, 2), value);
  if (w.kernel.waveSize === 32) return near;
  const far = ballot(w, w.compare("uge", w.binary("xor", lane, laneId(w)), 32));
  return w.when(w.compare("ne", far, 0), near, () =>
    w.loop([near, far], (result, waiting) => {
      const reader = w.resize(w.intrinsic("cttz.i64", Type.i64, waiting, integer(i1, 0)), i32);
      const source = readLane(w, lane, reader), served = w.compare("eq", lane, source);
      const left = w.binary("and", waiting, w.binary("xor", ballot(w, served), -1));
      return [w.compare("ne", left, 0), w.select(served, readIfHere(w, value, source), result), left];
    })[0])!;
}

function synchronize(w: Writer, scope: string, intrinsic: string): void {
  w.put(`fence syncscope("${scope}") release`);
  w.intrinsic(intrinsic, Type.void);
  w.put(`fence syncscope("${scope}") acquire`);
}

/** Keeps LLVM from moving the wave's accesses past this point. It takes no instruction. */
export function waveSync(w: Writer): void {
  synchronize(w, "wavefront", "amdgcn.wave.barrier");
}

/** The printers of these ops. */
export const lanePrinters: Printers = {
  groupId: (w, { imm }) => w.once(`groupId${imm}`, () => w.intrinsic(`amdgcn.workgroup.id.${axes[imm]}`, i32)),
  groupCount: (w, { imm }) => groupCount(w, imm),
  groupSize: (w, { imm }) => groupSize(w, imm),
  threadIndex,
  threadId: (w, { imm }) => threadId(w, imm),
  threadLive,
  laneId,

  ballot: (w, { a }) => ballot(w, w.value(a)),
  any: (w, { a }) => w.compare("ne", ballot(w, w.value(a)), 0),
  first: (w, { a }) => w.intrinsic("amdgcn.readfirstlane.i32", i32, w.value(a)),
  shuffle(w, { a, b }) {
    const mask = w.kernel.waveSize - 1;
    return b.isConstant
      ? readIfHere(w, w.value(a), integer(i32, b.imm & mask))
      : shuffle(w, w.value(a), w.binary("and", w.value(b), mask));
  },

  fence: (w, { imm }) => w.put(`fence syncscope("${imm === Scope.workgroup ? "workgroup" : "agent"}") seq_cst`),
  barrier: (w) => synchronize(w, "workgroup", "amdgcn.s.barrier"),
  waveSync,
  trap: (w, { a }) => w.when(w.value(a), null, () => void w.intrinsic("trap", Type.void)),
  demote(w, { a }) {
    const gone = w.freshLabel("demoted"), after = w.freshLabel("after");
    w.put(`br ${w.value(a)}, label %${gone}, label %${after}`);
    w.begin(gone);
    w.put("ret void");
    w.begin(after);
  },
};
