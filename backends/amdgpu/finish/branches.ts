/**
 * Gives every instruction its address, and every branch its distance. A branch reaches 32767 dwords forwards and 32768
 * back from the instruction after it. One that must go further jumps through the spare registers:
 *
 *     s_cbranch_scc1 ^9     =>     s_cbranch_scc0 ^next
 *                                  s_getpc_b64 s[8:9]; s_add_u32 s8, ...; s_addc_u32 s9, ...; s_setpc_b64 s[8:9]
 */
import { int32Table } from "../../../ir/side_tables.ts";
import { encoderFor } from "../../../isa/amd/encoder.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { MachineBlock, type MachineInst } from "../mir/instruction.ts";
import type { Program } from "../mir/program.ts";
import { addressOf, invert, link } from "./layout.ts";
import { Dependency, dependencyWait } from "./scalar_hazards.ts";

/** Gives the address of each block, and last that of the end. */
function place({ blocks, target }: Program): Int32Array {
  const encoder = encoderFor(target.table), starts = int32Table(blocks.length + 1);
  let address = 0;
  for (const { id, body } of blocks) {
    for (const inst of body) {
      inst.address = address;
      address += inst.size = encoder.sizeOf(inst);
    }
    starts[id + 1] = address;
  }
  return starts;
}

/** Nothing looks for hazards after this, so on gfx12 each step waits for the one before it. */
function longJump(program: Program, { destination, origin }: MachineInst): MachineInst[] {
  const { spare } = program.allocation!, jump = program.real("s_setpc_b64", origin, NONE, spare);
  const steps = addressOf(program, spare, destination!, origin), waits = program.target.major >= 12;
  jump.destination = destination;
  return [
    ...steps.flatMap((step) => waits ? [step, dependencyWait(program, Dependency.scalarResults, origin)] : [step]),
    jump,
  ];
}

/** The bytes of a program whose branches have been placed. */
export function codeBytes({ blocks }: Program): number {
  const last = blocks.findLast(({ body }) => body.length > 0)?.body.at(-1);
  return last === undefined ? 0 : last.address + last.size;
}

/** Sets `address`, `size`, the `simm16` of branches and the literals of long ones. It says whether any is long. */
export function placeBranches(program: Program): boolean {
  const { length } = program.blocks;
  for (let settled = false; !settled;) {
    const starts = place(program), { blocks } = program, laid: MachineBlock[] = [];
    settled = true;
    for (const block of blocks) {
      const branch = block.body.at(-1);
      laid.push(block);
      if (!branch?.destination) continue;
      const goal = starts[branch.destination.id];
      if (branch.opcode.meaning === "s_setpc_b64") {
        for (const inst of block.body) {
          if (inst.fixup?.to === branch.destination) {
            inst.literal = goal - inst.fixup.anchor.address - 4 >> (inst.fixup.high ? 31 : 0);
          }
        }
        continue;
      }
      const dwords = goal - branch.address - 4 >> 2;
      branch.simm16 = dwords << 16 >> 16;
      if (branch.simm16 === dwords) continue;
      const far = new MachineBlock(0);
      far.body = longJump(program, branch);
      if (branch.opcode.meaning === "s_branch") block.body.pop();
      else invert(program, branch, blocks[block.id + 1]);
      laid.push(far);
      settled = false;
    }
    if (!settled) link(program, laid);
  }
  return program.blocks.length > length;
}
