/**
 * Makes a kernel count its own memory traffic, on any executor. The kernel gets one more argument, a `u64[]` of 8: what
 * its lanes read and wrote in global, constant, shared and private memory.
 *
 *     crosslane run saxpy.hsaco launch.json --on vulkan --plugin count_traffic.ts --option count-traffic.unit=accesses
 */
import {
  access,
  accessBytes,
  Builder,
  definePass,
  type Inst,
  isAccess,
  noCalls,
  noGeneric,
  Op,
  option,
  scalar,
  Space,
  spaceOf,
  Type,
  Update,
} from "crosslane";

export const countTraffic = definePass({
  name: "count-traffic",
  summary: "Adds a buffer argument in which the kernel counts what it reads and writes.",
  requires: [scalar, noCalls, noGeneric],
  after: "merge-blocks",
  options: { unit: option.choice(["bytes", "accesses"], "What to count.") },
  run(fn, _context, { unit }) {
    const { kernel } = fn, accesses: Inst[] = [];
    if (kernel === null) return;
    fn.forEach((inst) => isAccess(inst) && accesses.push(inst));

    const offset = Math.ceil(kernel.argumentBytes / 8) * 8;
    const fields = [...kernel.arguments, { holds: "buffer", offset, bytes: 8 } as const];
    fn.kernel = { ...kernel, arguments: fields, argumentBytes: offset + 8 };
    const b = new Builder(fn).before(fn.entry.first!);
    const counters = b.load(Type.i64, fn.true, b.nullary(Op.arguments), offset, access(Space.constant, 8));
    // Lanes that only pad the workgroup run scalar loads too, and are no traffic of the program's.
    const live = b.nullary(Op.threadLive);

    for (const inst of accesses) {
      const guard = b.before(inst).and(inst.a, live), first = spaceOf(inst.aux) * 16;
      const amount = b.constant(Type.i64, unit === "bytes" ? accessBytes(inst) : 1);
      if (inst.op.reads) b.atomic(Update.add, Space.global, guard, counters, first, amount);
      if (inst.op.writes) b.atomic(Update.add, Space.global, guard, counters, first + 8, amount);
    }
  },
});
