/** Fills the registers that the hardware sets before a vertex or fragment stage's first instruction. */
import { fragmentInputs, vertexInputs } from "../../../ir/graphics/amd/stage_inputs.ts";
import type { StageSetup } from "../../../ir/graphics/amd/stage_setup.ts";
import { builtIn } from "../../../ir/graphics/ports.ts";
import type { BuiltInInput } from "../../../ir/graphics/stage.ts";
import { Op } from "../../../ir/ops.ts";
import { EXEC_HI, EXEC_LO, VGPR0 } from "../../../isa/amd/operand.ts";
import type { EntryPoint } from "../entry_point.ts";
import type { Machine } from "../machine.ts";
import { FragmentState } from "./fragment_state.ts";

/** The most vector registers that a stage starts with. */
export const stageInputs = 24;

/** Sets all that follows the user data. */
export function startStage(m: Machine, entry: EntryPoint, setup: StageSetup): void {
  const { b } = m, isVertex = setup.kind === "vertex";
  let next = entry.userSgprCount;
  // The mask of the wave's primitives goes to M0, for the hardware's own use.
  if (!isVertex) m.setScalar(next++, b.i32(0));
  if (entry.systemSgprs.privateSegmentWaveOffset && m.generation.flatScratch !== "architected") {
    m.setScalar(next, b.i32(0));
  }
  const isGiven = (name: BuiltInInput): boolean =>
    entry.userData.some((data) => data.holds === "builtIn" && data.name === name);
  const inputs = isVertex ? vertexInputs(m, setup, isGiven) : fragmentInputs(m, setup);
  inputs.forEach((value, k) => value && m.setVector(VGPR0 + k, value, b.fn.true));
  m.setScalar(EXEC_HI, b.i32(0));
  if (!isVertex) m.fragment = new FragmentState(m, b.not(builtIn(b, "helper")));
  m.setMask(EXEC_LO, m.fragment?.startingLanes ?? b.nullary(Op.threadLive));
}
