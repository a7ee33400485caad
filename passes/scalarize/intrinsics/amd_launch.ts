/** AMDGPU's intrinsics on the launch, and those that order or schedule instructions. */
import { dispatchPacket, packetBytes } from "../../../ir/formulas/dispatch_packet.ts";
import type { ArgumentField } from "../../../ir/kernel.ts";
import { Aperture, Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { trap, zeros } from "./hints.ts";
import { axes, cast, exit, isInAperture, perAxis, waveNumber } from "./launch.ts";
import { type Call, effect, nothing, type Row, type Rows } from "./row.ts";

/** The implicit arguments of code objects from version 5. Remainders, offsets and the runtime's pointers are zero. */
const hsaArguments: readonly ArgumentField[] = [
  ...axes.map((axis, i): ArgumentField => ({ offset: 4 * i, bytes: 4, holds: `groupCount.${axis}` })),
  ...axes.map((axis, i): ArgumentField => ({ offset: 12 + 2 * i, bytes: 2, holds: `groupSize.${axis}` })),
  { offset: 64, bytes: 2, holds: "dimensions" },
  { offset: 120, bytes: 4, holds: "dynamicSharedBytes" },
  { offset: 192, bytes: 4, holds: "constant", value: Aperture.private },
  { offset: 196, bytes: 4, holds: "constant", value: Aperture.shared },
];

/** With no flag, the version is the default of the LLVM that wrote the data layout. LLVM 18 changed both. */
function codeObjectVersion(c: Call): number {
  const { dataLayout } = c.cx.module, old = dataLayout !== "" && !dataLayout.includes("p9:");
  return c.moduleFlag("amdhsa_code_object_version") ?? c.moduleFlag("amdgpu_code_object_version") ?? (old ? 400 : 500);
}

/** Before version 5 there are only the grid's offsets and the runtime's pointers. Mesa puts the dimensions first. */
const implicitArguments: Row = (c) => {
  const { cx } = c, { triple } = cx.module;
  if (triple.includes("-") && !triple.includes("amdhsa")) {
    return [cx.hiddenArea("implicit", 16, [{ offset: 0, bytes: 4, holds: "dimensions" }])];
  }
  return [
    codeObjectVersion(c) < 500 ? cx.hiddenArea("implicit", 56, []) : cx.hiddenArea("implicit", 256, hsaArguments),
  ];
};

/** Compilers read a queue only for the apertures. */
const queue: readonly ArgumentField[] = [
  { offset: 0x40, bytes: 4, holds: "constant", value: Aperture.shared },
  { offset: 0x44, bytes: 4, holds: "constant", value: Aperture.private },
];

/** Half of a split barrier. Doing all the waiting at the second half orders no less. */
const onWorkgroup = (row: Row): Row => (c) =>
  (c.immediate(0) & 0xffff) === 0xffff ? row(c) : c.refuse("only the workgroup's barrier, -1, is supported");

/** The rows of this family. */
export const amdLaunchRows: Rows = {
  ...perAxis("workitem.id", Op.threadId),
  ...perAxis("workgroup.id", Op.groupId),
  wavefrontsize: (c) => [c.b.i32(c.waveSize)],
  "{wave.id,s.get.waveid.in.workgroup}": waveNumber,
  groupstaticsize: ({ b, cx }) => [b.i32(cx.staticSharedBytes)],
  "implicitarg.ptr": implicitArguments,
  "kernarg.segment.ptr": ({ cx }) => [cx.base("arguments")],
  "dispatch.ptr": ({ cx }) => [cx.hiddenArea("packet", packetBytes, dispatchPacket(0, 0))],
  "queue.ptr": ({ cx }) => [cx.hiddenArea("queue", 0x50, queue)],
  // A launch is the first packet of its queue.
  "dispatch.id": zeros,
  "is.shared": isInAperture(Aperture.shared),
  "is.private": isInAperture(Aperture.private),
  "addrspacecast.nonnull": cast,

  "s.barrier": effect(Op.barrier),
  "s.barrier.signal": onWorkgroup(nothing),
  "s.barrier.wait": onWorkgroup(effect(Op.barrier)),
  "{wave.barrier,s.waitcnt,s.wait.dscnt}": effect(Op.waveSync),
  "s.wait.{loadcnt,storecnt}": effect(Op.fence, Scope.workgroup),
  "{buffer.wbinvl1{,.sc,.vol},s.dcache.{inv,wb}{,.vol}}": effect(Op.fence, Scope.device),
  "s.wait.{bvhcnt,expcnt,kmcnt,samplecnt,asynccnt}": nothing,
  "s.{nop,sleep,sleep.var,setprio,setprio.inc.wg,incperflevel,decperflevel,ttracedata,ttracedata.imm}": nothing,
  "{sched.barrier,sched.group.barrier,iglp.opt,{s,s.buffer}.prefetch.data,{flat,global}.prefetch}": nothing,
  endpgm: exit,
  unreachable: trap,
  dead: zeros,
};

/** The older names, which Mesa's OpenCL library uses on AMDGPU too. */
export const mesaRows: Rows = {
  ...perAxis("read.tidig", Op.threadId),
  ...perAxis("read.tgid", Op.groupId),
  ...perAxis("read.local.size", Op.groupSize),
  ...perAxis("read.ngroups", Op.groupCount),
  ...Object.fromEntries(axes.map((axis, i): [string, Row] => [
    `read.global.size.${axis}`,
    ({ b }) => [b.mul(b.nullary(Op.groupCount, i), b.nullary(Op.groupSize, i))],
  ])),
};
