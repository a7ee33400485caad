/** NVPTX's intrinsics on the launch, barriers and memory. */
import { Update } from "../../../ir/atomics.ts";
import { constantOf } from "../../../ir/general/references.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Aperture, Scope, Space } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { compareExchange, readModifyWrite } from "../atomics.ts";
import { load, Window } from "../memory.ts";
import { locate } from "../pointers.ts";
import { copyMemory } from "../transfers.ts";
import { zeros } from "./hints.ts";
import { cast, exit, isInAperture, launchFact, perAxis, waveNumber } from "./launch.ts";
import { type Call, effect, identity, nothing, type Row, type Rows, rowsFor, scalar } from "./row.ts";

const upToOwn = (c: Call, past: number): Inst => c.b.sub(c.b.shl(c.b.i32(1 + past), c.laneId()), 1);

const registers: Rows = {
  ...perAxis("tid", Op.threadId),
  ...perAxis("ntid", Op.groupSize),
  ...perAxis("ctaid", Op.groupId),
  ...perAxis("nctaid", Op.groupCount),
  "{tid,ntid,ctaid,nctaid}.w": zeros,
  laneid: (c) => [c.laneId()],
  warpid: waveNumber,
  warpsize: (c) => [c.b.i32(c.waveSize)],
  "lanemask.eq": (c) => [c.b.shl(c.b.i32(1), c.laneId())],
  "lanemask.lt": (c) => [upToOwn(c, 0)],
  "lanemask.le": (c) => [upToOwn(c, 1)],
  "lanemask.ge": (c) => [c.b.not(upToOwn(c, 0))],
  "lanemask.gt": (c) => [c.b.not(upToOwn(c, 1))],
  dynamic_smem_size: (c) => [launchFact(c, "dynamicSharedBytes")],
  total_smem_size: (c) => [launchFact(c, "sharedBytes")],
};

/** A barrier that names how many threads take part. Its number does not matter if they are all there are. */
const counted = (row: Row): Row => (c) => {
  const { block, maxThreads } = c.cx.kernel, threads = block === null ? 0 : block[0] * block[1] * block[2];
  const count = c.scalar(1), all = count.isConstant && count.imm >= (threads || maxThreads);
  if (all || (count.op === Op.groupSize && count.imm === 0 && block?.[0] === threads)) return row(c);
  return c.refuse("a barrier for part of a workgroup is not supported; `reqntid` can show that it is for all of it");
};

/** Counts the threads whose last argument is true, or for `and` those in which it is false. */
const reducing: Row = (c) => {
  const { b, cx } = c, vote = c.scalar(c.count - 1), holds = vote.type === Type.i1 ? vote : b.ne(vote, 0);
  const address = b.i32(cx.globals.counter), counter = new Window(cx, { space: Space.shared, address }, 4);
  // The first barrier lets every thread finish reading the count before this one.
  b.nullary(Op.barrier);
  counter.write(b.i32(0), 0);
  b.nullary(Op.barrier);
  b.atomic(Update.add, Space.shared, c.has("and") ? b.not(holds) : holds, address, 0, b.i32(1));
  b.nullary(Op.barrier);
  const count = counter.read(Type.i32, 0);
  return [c.has("popc") ? count : b.resize(b.binary(c.has("and") ? Op.eq : Op.ne, count, 0), c.element)];
};

const atomic = (operation: string): Row => (c) => readModifyWrite(c.cx, operation, c.value(0), c.value(1));

/** An asynchronous copy is done at once. With a third argument it reads only that many bytes, and zeros follow. */
const copyAsync = (bytes: number): Row => (c) => {
  const { b, cx } = c, [to, from] = [0, 1].map((index) => ({ ...locate(cx, c.value(index)), align: bytes }));
  for (let at = 0; c.count > 2 && at < bytes; at += 4) new Window(cx, to, bytes).write(b.i32(0), at);
  copyMemory(cx, to, from, c.count > 2 ? c.scalar(2) : b.i32(bytes));
  return [];
};

/** How libdevice asks about the target. A question that LLVM does not know has the answer 0. */
export const reflect: Row = (c) => {
  let constant = c.count > 0 ? constantOf(c.inst.operand(1)) : null;
  while (constant?.kind === "expression") constant = constant.operands[0];
  const name = constant?.kind === "global" ? constant.name : null,
    text = name === null ? null : c.cx.globals.initializer(name);
  const question = text?.kind === "bytes"
    ? new TextDecoder().decode(text.bytes)
    : c.refuse("it takes a constant string");
  if (question === "__CUDA_ARCH\0") return [c.b.i32(10 * Number(/\d+/.exec(c.processor) ?? 0))];
  if (question === "__CUDA_PREC_SQRT\0") return [c.b.i32(c.moduleFlag("nvvm-reflect-prec-sqrt") ?? 0)];
  return [c.b.i32(question === "__CUDA_FTZ\0" ? c.moduleFlag("nvvm-reflect-ftz") ?? 0 : 0)];
};

const scoped: Rows = {
  ...rowsFor({ add: 0, and: 0, or: 0, xor: 0, min: 0, max: 0 }, (name) => ({ [`${name}.gen.i`]: atomic(name) })),
  "add.gen.f": atomic("fadd"),
  "exch.gen.i": atomic("xchg"),
  "inc.gen.i": atomic("uinc_wrap"),
  "dec.gen.i": atomic("udec_wrap"),
  "cas.gen.i": (c) => compareExchange(c.cx, c.value(0), c.value(1), c.value(2)).slice(0, -1),
};

/** The rows of this family. */
export const nvvmLaunchRows: Rows = {
  ...rowsFor(registers, (name, row) => ({ [`read.ptx.sreg.${name}`]: row })),
  reflect,
  exit,

  "{barrier0,barrier.n,bar.sync,barrier.sync,barrier.cta.sync{,.aligned}.all}": effect(Op.barrier),
  "{barrier,barrier.sync.cnt,barrier.cta.sync{,.aligned}{,.count}}": counted(effect(Op.barrier)),
  "{barrier0.{and,or,popc},barrier.cta.red.{and,or,popc}{,.aligned}.all}": reducing,
  "barrier.cta.red.{and,or,popc}{,.aligned}.count": counted(reducing),
  "bar.warp.sync": effect(Op.waveSync),
  "membar.cta": effect(Op.fence, Scope.workgroup),
  "{membar.{gl,sys},fence.sc.cluster}": effect(Op.fence, Scope.device),

  "isspacep.shared{,.cluster}": isInAperture(Aperture.shared),
  "isspacep.local": isInAperture(Aperture.private),
  "isspacep.global": scalar(({ b }, address) =>
    b.and(b.ne(b.high(address), Aperture.shared), b.ne(b.high(address), Aperture.private))
  ),
  "ptr.{gen.to.{global,shared,constant,local,param},{global,shared,constant,local,param}.to.gen}": cast,
  "{ldg,ldu}.global.{i,f,p}": (c) => load(c.cx, c.inst.type, c.value(0), { align: c.immediate(1) }),
  "move.{i16,i32,i64,float,double,ptr}": identity,
  ...rowsFor(scoped, (name, row) => ({ [`atomic.${name}.{cta,sys}`]: row })),
  "atomic.load.add": atomic("fadd"),
  "atomic.load.inc.32": atomic("uinc_wrap"),
  "atomic.load.dec.32": atomic("udec_wrap"),
  "cp.async.ca.shared.global.4{,.s}": copyAsync(4),
  "cp.async.ca.shared.global.8{,.s}": copyAsync(8),
  "cp.async.{ca,cg}.shared.global.16{,.s}": copyAsync(16),
  "cp.async.{commit.group,wait.group,wait.all}": nothing,

  "{prefetch{,.global,.local}.{L1,L2},prefetchu.L1,prefetch.global.L2.evict.{last,normal}}": nothing,
  "{applypriority{,.global}.L2.evict.normal,discard{,.global}.L2}": nothing,
  "{nanosleep,pm.event.mask,setmaxnreg.{inc,dec}.sync.aligned.u32,griddepcontrol.{wait,launch.dependents}}": nothing,
};
