/** The invariant `branches-reach`. */
import { int32Table } from "../../../ir/side_tables.ts";
import type { MachineInvariant, MachineViolation } from "../mir/stage.ts";

/** Each instruction follows the last in memory, and each branch lands on its block. */
export const branchesReach: MachineInvariant = {
  name: "branches-reach",
  summary: "The instructions have consecutive addresses, and every branch lands on the block that it names.",
  check({ blocks }) {
    const violations: MachineViolation[] = [], starts = int32Table(blocks.length);
    let address = 0;
    for (const { id, body } of blocks) {
      starts[id] = address;
      for (const inst of body) {
        if (inst.address !== address) violations.push({ message: `it is at ${address}, not at ${inst.address}`, inst });
        address += inst.size;
      }
    }
    for (const { body } of blocks) {
      const inst = body.at(-1);
      if (!inst?.destination) continue;
      const [low, high] = inst.opcode.format === "sopp"
        ? []
        : body.filter(({ fixup }) => fixup?.to === inst.destination);
      const lands = high === undefined
        ? inst.address + 4 + 4 * (inst.simm16 << 16 >> 16)
        : low.fixup!.anchor.address + 4 + (low.literal >>> 0) + high.literal * 2 ** 32;
      if (lands !== starts[inst.destination.id]) {
        violations.push({ message: `it lands at ${lands}, not at ${starts[inst.destination.id]}`, inst });
      }
    }
    return violations;
  },
};
