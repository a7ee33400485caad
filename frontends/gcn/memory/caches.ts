/** Waits and cache operations. Every IR access is complete before the next, so only their order for others is left. */
import { Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import { CacheScope, Flag, type Instruction } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import type { Semantics } from "../machine.ts";
import { isCoherent } from "./transfer.ts";

const fence = (scope: Scope): Semantics => (m) => void m.b.nullary(Op.fence, scope);
const device = fence(Scope.device), workgroup = fence(Scope.workgroup);
const scoped: Semantics = (m, i) => (i.scope >= CacheScope.DEV || i.flags & Flag.SCC ? device : workgroup)(m, i);
const nothing: Semantics = () => {};

/** Whether an instruction synchronises a workgroup. One of a single wave needs no barrier for that. */
export function meets({ opcode: { meaning } }: Instruction): boolean {
  return meaning.startsWith("s_barrier") || meaning === "buffer_gl0_inv";
}

/** Whether an instruction is there to see what other workgroups have written. */
export function acquires(i: Instruction): boolean {
  const { format, meaning } = i.opcode;
  if (format === "mubuf" && i.base === NONE) return meaning.includes("inv") && meaning !== "buffer_gl0_inv";
  if (meaning === "global_inv") return i.scope >= CacheScope.DEV;
  return i.data === NONE && isCoherent(i);
}

/**
 * Before gfx10 one counter has loads and stores, so any wait for it to empty may be a release. In a kernel that
 * acquires nothing, nobody could tell.
 */
const waitForAll: Semantics = (m, i) => {
  const { major } = m.generation;
  if (m.acquires && major < 10 && (i.simm16 & (major === 9 ? 0xc00f : 0xf)) === 0) device(m, i);
};

/** From gfx10 on, a wait for stores comes before barriers too, and is the same for a workgroup as for the device. */
const waitForStores: Semantics = (m, i) => (m.meets && !m.acquires ? workgroup : device)(m, i);

/** The semantics, by meaning. */
export const cacheControl: Readonly<Record<string, Semantics>> = {
  // Waiting for stores to land, or writing a cache back, releases them.
  s_waitcnt: waitForAll,
  s_waitcnt_vscnt: waitForStores,
  s_wait_storecnt: waitForStores,
  s_wait_storecnt_dscnt: waitForStores,
  s_dcache_wb: device,
  s_dcache_wb_vol: device,
  buffer_wbl2: device,
  global_wb: scoped,

  // Dropping a cache acquires what others have released.
  s_dcache_inv: device,
  s_dcache_inv_vol: device,
  s_gl1_inv: device,
  buffer_wbinvl1: device,
  buffer_wbinvl1_vol: device,
  buffer_invl2: device,
  buffer_gl0_inv: workgroup,
  buffer_gl1_inv: device,
  buffer_inv: scoped,
  global_inv: scoped,
  global_wbinv: scoped,

  ...Object.fromEntries(
    [
      ...["vmcnt", "expcnt", "lgkmcnt", "depctr"].map((counter) => `s_waitcnt_${counter}`),
      ...["load", "sample", "bvh", "exp", "ds", "km", "loadcnt_ds"].map((counter) => `s_wait_${counter}cnt`),
      ...["inst", "inst_pc_rel", "data", "data_pc_rel"].map((what) => `s_prefetch_${what}`),
      "s_buffer_prefetch_data",
      "s_atc_probe",
      "s_atc_probe_buffer",
      "s_icache_inv",
      // A line that is discarded may have been written back already.
      "s_dcache_discard",
      "s_dcache_discard_x2",
    ].map((name) => [name, nothing]),
  ),
};
