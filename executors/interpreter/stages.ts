/**
 * The part of a stage that a launch can run. Its threads are vertices in order, or the quads of a strip that is two
 * pixels high and wholly covered. A launch has no attributes, targets, images or descriptors.
 */
import { type BuiltInInput, builtInInputNames } from "../../ir/graphics/stage.ts";
import { byOp } from "../../ir/ops.ts";
import { Fault } from "./errors.ts";
import type { Frame } from "./frame.ts";
import type { Operation } from "./operations.ts";
import type { Step } from "./routine.ts";

const words = new Int32Array(128), floats = new Float32Array(words.buffer);
const scratch = new Float32Array(1), scratchBits = new Int32Array(scratch.buffer);

function bitsOf(value: number): number {
  scratch[0] = value;
  return scratchBits[0];
}

/** Stops at an op that needs more than a launch has. */
export function unbound({ inst: { op } }: Step, frame: Frame): never {
  const lacking = op.needs === "resources" ? "images or descriptors" : "attributes, varyings or targets";
  throw new Fault(`the interpreter cannot run this \`${op.name}\`: a launch has no ${lacking}`, frame.lanes[0]);
}

/** An op on `words`, which holds its operand in each lane that is here and zero in the rest. */
function acrossQuad(result: (lane: number, imm: number) => number): Operation {
  return (step, { registers, lanes, count }) => {
    words.fill(0);
    for (let i = 0; i < count; i++) words[lanes[i]] = registers[step.aLow + lanes[i]];
    for (let i = 0; i < count; i++) registers[step.low + lanes[i]] = result(lanes[i], step.inst.imm);
  };
}

const builtIns: { readonly [Name in BuiltInInput]?: (thread: number) => number } = {
  vertexIndex: (thread) => thread,
  "fragCoord.x": (thread) => bitsOf(2 * (thread >> 2) + (thread & 1) + 0.5),
  "fragCoord.y": (thread) => bitsOf((thread >> 1 & 1) + 0.5),
  helper: () => 0,
};

/** By op id, the meaning of those that have one here. */
export const stageOperations: readonly (Operation | undefined)[] = byOp<Operation>({
  builtIn(step, frame, { firstThread }) {
    const value = builtIns[builtInInputNames[step.inst.imm]] ?? unbound(step, frame);
    for (let i = 0; i < frame.count; i++) {
      frame.registers[step.low + frame.lanes[i]] = value(firstThread + frame.lanes[i]);
    }
  },
  isHelper: acrossQuad(() => 0),
  quadLane: acrossQuad((lane) => lane & 3),
  quadBallot: acrossQuad((lane) => [0, 1, 2, 3].reduce((bits, place) => bits | words[lane & ~3 | place] << place, 0)),
  quadSwap: acrossQuad((lane, imm) => words[lane ^ imm + 1]),
  quadBroadcast: acrossQuad((lane, imm) => words[lane & ~3 | imm]),
  derivative: acrossQuad((lane, imm) => {
    const step = imm & 1 ? 2 : 1, from = lane & ~(imm & 2 ? 3 : step);
    return bitsOf(floats[from + step] - floats[from]);
  }),
});
