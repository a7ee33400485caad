/** Atomics, fences and barriers, by the memory model in LLVM's AMDGPU user guide. */
import { Update, updateOf } from "../../../ir/atomics.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Scope, Space, spaceOf } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { bitWidth } from "../../../ir/types.ts";
import { CacheScope, Flag } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { Drain, Kind, type MachineInst } from "../mir/instruction.ts";
import { File } from "../mir/operand.ts";
import { globalUpdates, sharedUpdates } from "../prepare/atomics.ts";
import { fitsShared, setGlobalAddress, setSharedAddress } from "./addresses.ts";
import { ONES } from "./builder.ts";
import type { Rule, Rules, Selector } from "./selector.ts";

/** The temporal hint by which a gfx12 atomic returns the old value. */
const returnsOld = 1;

/** Waits for these kinds of access. With none, it only keeps the scheduler from moving accesses past it. */
export function drain(s: Selector, kinds: number): void {
  const inst = s.program.pseudo(Kind.drain, NONE, null, s.origin);
  inst.flags = kinds;
  s.list.push(inst);
}

function sharedAtomic(s: Selector, inst: Inst, returns: boolean): MachineInst {
  const { c, type, aux } = inst, update = updateOf(aux), [name, kind] = sharedUpdates.get(update)!;
  const exchanges = update === Update.compareExchange, comparesFirst = exchanges && s.major < 11;
  const made = s.make(`ds_${comparesFirst ? "cmpst" : name}${returns ? "_rtn" : ""}_${kind}${bitWidth(type)}`);
  made.offset = setSharedAddress(s, made, inst.b, inst.imm, fitsShared);
  made.data = s.inRegisters(comparesFirst ? inst.d : c);
  if (inst.op === Op.atomic2) made.data1 = s.inRegisters(comparesFirst ? c : inst.d);
  if (update.float) s.mode.keepDenormals(type);
  return made;
}

function globalAtomic(s: Selector, inst: Inst, returns: boolean): MachineInst {
  const isWide = bitWidth(inst.type) === 64, name = globalUpdates.get(updateOf(inst.aux))!;
  const made = s.make(`${s.usesFlat ? "flat" : "global"}_atomic_${name}${isWide ? "_x2" : ""}`);
  setGlobalAddress(s, made, inst.b, inst.imm);
  const values = inst.op === Op.atomic2 ? [inst.c, inst.d] : [inst.c];
  made.data = s.vectorTuple(values.flatMap((value) => isWide ? [s.low(value), s.high(value)] : [s.low(value)]));
  if (s.major >= 12) Object.assign(made, { scope: CacheScope.DEV, hint: returns ? returnsOld : 0 });
  else if (returns) made.flags |= Flag.GLC;
  return made;
}

const atomic: Rule = (s, inst) => {
  const isShared = spaceOf(inst.aux) === Space.shared;
  const returns = s.useCount(inst) > 0 || (isShared && updateOf(inst.aux) === Update.exchange);
  const made = (isShared ? sharedAtomic : globalAtomic)(s, inst, returns);
  s.list.push(made);
  if (returns) s.defineIn(inst, s.defineResult(made, File.vector, bitWidth(inst.type) >> 5));
};

/** Before gfx10 a workgroup has one vector cache, which serves it in order. Later it may be spread over two. */
function release(s: Selector, scope: Scope): void {
  const { writes, publishes } = s.interference, isDevice = scope === Scope.device;
  const loads = isDevice || (s.major >= 10 && writes), stores = isDevice || (s.major >= 10 && publishes);
  drain(s, Drain.shared | (loads ? Drain.loads : 0) | (stores ? Drain.stores : 0));
}

function acquire(s: Selector, scope: Scope): void {
  const isDevice = scope === Scope.device;
  if (!isDevice && (s.major < 10 || !s.interference.publishes)) return;
  if (s.major >= 12) s.append("global_inv").scope = isDevice ? CacheScope.DEV : CacheScope.SE;
  else if (s.major < 10) s.append("buffer_wbinvl1_vol");
  else {
    if (isDevice) s.append("buffer_gl1_inv");
    s.append("buffer_gl0_inv");
  }
}

/** Whether another instruction, next to a fence, does all that it would. */
function covers(other: Inst | null, fence: Inst, isBefore: boolean): boolean {
  if (other?.op === Op.barrier) return fence.imm === Scope.workgroup;
  return other?.op === Op.fence && (other.imm > fence.imm || (other.imm === fence.imm && isBefore));
}

/** The rules for these ops. */
export const orderingRules: Rules = {
  atomic,
  atomic2: atomic,
  fence(s, inst) {
    if (covers(inst.previous, inst, true) || covers(inst.next, inst, false)) return;
    release(s, inst.imm as Scope);
    acquire(s, inst.imm as Scope);
  },
  barrier(s) {
    release(s, Scope.workgroup);
    if (s.major < 12) s.append("s_barrier");
    else {
      s.append("s_barrier_signal").src0 = ONES;
      s.append("s_barrier_wait").simm16 = -1;
    }
    acquire(s, Scope.workgroup);
  },
  waveSync: (s) => drain(s, 0),
};
