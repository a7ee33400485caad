/** Traps where a NaN is born, so that the interpreter names the guest instruction. */
import { Builder, definePass, isFloat, Op, option, scalar, Type } from "crosslane";

export const flagNans = definePass({
  name: "flag-nans",
  summary: "Traps at each float op that makes a NaN out of numbers.",
  requires: [scalar],
  after: "merge-blocks",
  options: { inherited: option.boolean(false, "Also traps where an operand was a NaN already.") },
  run(fn, _context, { inherited }) {
    fn.forEach((inst) => {
      if (inst.op.attribute !== "flush" || !isFloat(inst.type)) return;
      const b = new Builder(fn).before(inst.next!);
      b.origin = inst.origin;
      let born = b.binary(Op.unordered, inst, inst);
      for (let i = 0; i < inst.operandCount && !inherited; i++) {
        const x = inst.operand(i);
        if (isFloat(x.type)) born = b.and(born, b.not(b.binary(Op.unordered, x, x)));
      }
      b.create(Op.trap, Type.void, born);
    });
  },
});
