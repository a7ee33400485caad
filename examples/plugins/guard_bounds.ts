/**
 * Keeps a kernel inside its memory: a load from outside gives zero, and a store or an atomic there does nothing. The IR
 * says that of shared memory already. The sizes of the buffers are compiled in.
 *
 *     crosslane run saxpy.hsaco launch.json --on vulkan --plugin guard_bounds.ts --option guard-bounds.bytes=32,32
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
  Refusal,
  scalar,
  Space,
  spaceOf,
  Type,
} from "crosslane";

/** Where some memory starts, and its size. */
type Region = readonly [start: Inst, bytes: number];

export const guardBounds = definePass({
  name: "guard-bounds",
  summary: "Guards every access, so that none leaves the kernel's buffers, data or private memory.",
  requires: [scalar, noCalls, noGeneric],
  after: "merge-blocks",
  options: { bytes: option.integers([], "The size of each buffer argument, in order.", { min: 0 }) },
  run(fn, { module }, { bytes }) {
    const { kernel } = fn, accesses: Inst[] = [];
    if (kernel === null) return;
    const fields = kernel.arguments.filter(({ holds }) => holds === "buffer");
    if (fields.length !== bytes.length) {
      const message = `the kernel has ${fields.length} buffers, and \`guard-bounds\` was given ${bytes.length} sizes`;
      throw new Refusal({ message, help: "give `--option guard-bounds.bytes=A,B,...`" });
    }
    fn.forEach((inst) => isAccess(inst) && spaceOf(inst.aux) !== Space.shared && accesses.push(inst));

    const b = new Builder(fn).before(fn.entry.first!), block = b.nullary(Op.arguments);
    const own: Region[] = [[b.i32(0), kernel.privateBytes]], global: Region[] = [[block, kernel.argumentBytes]];
    if (module.data !== null) global.push([b.nullary(Op.data), module.data.size]);
    for (const [index, { offset }] of fields.entries()) {
      global.push([b.load(Type.i64, fn.true, block, offset, access(Space.constant, 4)), bytes[index]]);
    }

    for (const inst of accesses) {
      const address = b.before(inst).add(inst.b, inst.imm);
      let inside = fn.false;
      for (const [start, size] of spaceOf(inst.aux) === Space.private ? own : global) {
        // Compilers widen a load to the word round it, which hardware allows.
        const last = (inst.op.writes ? size : Math.ceil(size / 4) * 4) - accessBytes(inst);
        if (last >= 0) inside = b.or(inside, b.binary(Op.ule, b.sub(address, start), last));
      }
      inst.setOperand(0, b.and(inst.a, inside));
    }
  },
});
