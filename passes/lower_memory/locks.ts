/**
 * 64-bit atomics on a host that has no 64-bit compare-exchange to build them from. Each takes a lock, chosen by its
 * address from a table in the module's data.
 *
 * ```
 * do {
 *   owns = waiting && compareExchange(lock, 0 → 1)
 *   if (owns) { old = *p; *p = update(old); *lock = 0; waiting = false }
 * } while (any(waiting))
 * ```
 *
 * Lanes of one wave run in step, so one that waited outside the loop would hold its lock for ever. The vote keeps a
 * compiler from moving the update there.
 */
import { accessBytes } from "../../ir/accesses.ts";
import { LiveValues } from "../../ir/analyses/live_values.ts";
import { Update, updateOf } from "../../ir/atomics.ts";
import type { Builder } from "../../ir/builder.ts";
import { softAlgebra } from "../../ir/formulas/soft_doubles.ts";
import type { Inst } from "../../ir/instruction.ts";
import { access, Scope, Space, spaceNames, spaceOf } from "../../ir/memory.ts";
import type { Module } from "../../ir/module.ts";
import { Op } from "../../ir/ops.ts";
import { Type } from "../../ir/types.ts";
import { lacksDoublesFor } from "../../pipeline/invariants/host_floats.ts";
import { isBareExtreme } from "../../pipeline/invariants/plain_memory.ts";
import type { ModuleContext } from "../../pipeline/plugin.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { buildLoop } from "../../ir/control.ts";

const lockCount = 1024;

/** Refuses or rewrites the 64-bit atomics that the host lacks. Gives whether any are left, for the host to do. */
export function lockWideAtomics(b: Builder, context: ModuleContext): boolean {
  const { fn } = b;
  const wide = fn.find(Op.atomic, Op.atomic2)
    .filter((inst) => accessBytes(inst) === 8 && spaceOf(inst.aux) !== Space.private && !inst.a.isZero);
  if (wide.length === 0) return false;
  LiveValues.sweep(fn);
  const lacking = wide.filter((inst) => !isBareExtreme(inst));
  if (lacking.length === 0) return true;
  if (!context.slowAtomics) {
    throw new Refusal(lacking.map((inst) => ({
      message: `the host has no 64-bit atomic \`${updateOf(inst.aux).name}\` on ${spaceNames[spaceOf(inst.aux)]} ` +
        "memory: only an unsigned minimum or maximum on global memory, with no result",
      inst,
      help: "`--slow-atomics` emulates it with a lock and two device fences",
    })));
  }
  // Those that the host has take the lock too, as they may be to the same address.
  const table = addLockTable(context.module);
  for (const inst of wide) lock(b.before(inst), inst, table, context);
  return false;
}

/** Gives the table's offset in the module's data. */
function addLockTable(module: Module): number {
  const { size = 0, segments = [], relocations = [] } = module.data ?? {};
  const table = { offset: Math.ceil(size / 16) * 16, size: 4 * lockCount, bytes: new Uint8Array(), writable: true };
  module.data = { size: table.offset + table.size, segments: [...segments, table], relocations };
  return table.offset;
}

function lock(b: Builder, atomic: Inst, table: number, { host }: ModuleContext): void {
  const { fn } = b, { type, a: guard, b: address, imm: offset, c } = atomic, space = spaceOf(atomic.aux);
  const d = atomic.op === Op.atomic2 ? atomic.d : c, cell = access(space, 8, true);
  const algebra = lacksDoublesFor(atomic, host) ? softAlgebra(b) : b;
  const place = b.lshr(b.add(b.resize(address, Type.i32), offset), 3);
  // Every workgroup uses the same shared addresses.
  const key = space === Space.shared ? b.add(place, b.mul(b.nullary(Op.groupId), 37)) : place;
  const slot = b.add(b.nullary(Op.data), b.resize(b.shl(b.and(key, lockCount - 1), 2), Type.i64));
  let result = fn.constant(type, 0);
  buildLoop(b, (header) => {
    const waiting = b.phi(header, Type.i1, [guard]), earlier = b.phi(header, type, [result]);
    const seen = b.atomic(Update.compareExchange, Space.global, waiting, slot, table, b.i32(1), b.i32(0));
    const owns = b.and(waiting, b.eq(seen, 0));
    b.nullary(Op.fence, Scope.device);
    const old = b.load(type, owns, address, offset, cell);
    b.store(owns, address, offset, updateOf(atomic.aux).apply<Inst>(algebra, old, c, d), cell);
    b.nullary(Op.fence, Scope.device);
    b.atomic(Update.exchange, Space.global, owns, slot, table, b.i32(0));
    earlier.setOperand(1, result = b.select(owns, old, earlier));
    waiting.setOperand(1, b.and(waiting, b.not(owns)));
    return b.unary(Op.any, waiting.operand(1));
  });
  fn.replace(atomic, result);
}
