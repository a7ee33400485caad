/** Works out from a stage's own code the registers that a driver would have set for it. The environment overrides each. */
import { type AmdCall, amdCallOf, AmdFlag, producerOf } from "../../ir/graphics/amd/calls.ts";
import { ExportTarget, Out } from "../../ir/graphics/amd/exports.ts";
import { amdNames } from "../../ir/graphics/amd/ops.ts";
import type { ShownSetup } from "../../ir/graphics/amd/source.ts";
import { frontFaceAllBits } from "../../ir/graphics/amd/stage_inputs.ts";
import { ExportFormat, InputControl, type StageSetup } from "../../ir/graphics/amd/stage_setup.ts";
import { locationCount, type NumberType } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import type { RegisterInterface } from "../../ir/kernel.ts";
import { Op } from "../../ir/ops.ts";
import type { Binder } from "./binder.ts";

/** The bits of SPI_PS_INPUT_ADDR for the weights at a sample. */
const sampleWeights = 0x11;
/** Where the high halves of attributes go, so many locations are taken to be there. */
const usualLocations = 16;

const isSent = ({ dmask, data }: AmdCall, channel: number): boolean =>
  (dmask >> channel & 1) === 1 && data[channel].op !== Op.undef;

/** The further positions are a point's size, layer and viewport, and then clip distances. The first has no y. */
function vertexOutputs(m: Binder, exports: readonly Inst[]): ShownSetup {
  let vsOutCntl = 0, vector = 0;
  for (const index of [1, 2, 3]) {
    const inst = exports.find((each) => amdCallOf(each).field === ExportTarget.position + index);
    if (inst === undefined || m.source.gives("vsOutCntl")) break;
    const call = amdCallOf(inst), sent = [0, 1, 2, 3].filter((channel) => isSent(call, channel));
    if (index === 1 && call.dmask & 2) vector++;
    const bits = vector > 0
      ? sent.map((channel) => 1 << 4 * (vector - 1) + channel)
      : sent.map((channel) => [Out.pointSize, 0, Out.layer, Out.viewport][channel]);
    const what = vector > 0 ? "clip distances" : "the point's size, the layer and the viewport";
    m.at(inst).warn(`position ${index} is taken to hold ${what}, as the environment has no \`vsOutCntl\``);
    if (vector < 3) vsOutCntl = bits.reduce((all, bit) => all | bit, vsOutCntl | 1 << Out.vectors + vector++);
  }
  return { vsOutCntl };
}

function colours(exports: readonly AmdCall[]): ShownSetup {
  let colFormat = 0;
  const targets: NumberType[] = new Array(ExportTarget.depth).fill("float");
  for (const { field, flags, detail, dmask } of exports) {
    const target = field >= ExportTarget.dualSource ? 0 : field;
    if (target >= ExportTarget.depth || dmask === 0) continue;
    const format = detail || (flags & AmdFlag.compressed ? ExportFormat.float16 : ExportFormat.abgr32);
    colFormat = colFormat & ~(15 << 4 * target) | format << 4 * target;
    if (flags & AmdFlag.integers && format === ExportFormat.abgr32) targets[target] = "uint";
  }
  return { colFormat: colFormat >>> 0, targets: targets.slice(0, targets.lastIndexOf("uint") + 1) };
}

/** An attribute whose halves are interpolated needs its vertex stage to send them apart. */
function halves(m: Binder, calls: readonly Inst[]): ShownSetup {
  const psInputCntl: number[] = [];
  let hasHalves = false;
  for (const inst of m.source.gives("psInputCntl") ? [] : calls) {
    const call = amdCallOf(inst), read = call.name.includes("inreg") ? producerOf(call.data[0]) : call;
    if (read === undefined || !/^(v_interp_(?!inreg)|lds_param)/.test(read.name)) continue;
    const attribute = read.field >> 2;
    psInputCntl[attribute] ??= attribute;
    if (!call.name.includes("_f16")) continue;
    psInputCntl[attribute] |= InputControl.halves | (call.flags & AmdFlag.high ? InputControl.hasHigh : 0);
    hasHalves = true;
    m.at(inst).warn(
      "halves are read as floats, the high ones from unused locations: give both stages `psInputCntl` and `locations`",
    );
  }
  if (!hasHalves) return {};
  const controls = Array.from(psInputCntl, (control) => control ?? InputControl.useDefault);
  return { psInputCntl: controls, locations: controls.length < usualLocations / 2 ? usualLocations : locationCount };
}

/** The set-up of a vertex or a pixel shader that has these instructions. */
export function setupOf(
  m: Binder,
  { stage, pixelInputs = 0, facesByBit }: RegisterInterface,
  calls: readonly Inst[],
): StageSetup {
  const exports = calls.filter(({ imm }) => amdNames[imm] === "exp");
  if (stage === "vertex") return m.source.setupOf(stage, vertexOutputs(m, exports));
  const setup = m.source.setupOf("fragment", {
    ...colours(exports.map(amdCallOf)),
    ...halves(m, calls),
    barycCntl: facesByBit ? frontFaceAllBits : 0,
    perSample: (pixelInputs & sampleWeights) !== 0,
  });
  const dualSource = setup.dualSource || exports.some((inst) => amdCallOf(inst).field === ExportTarget.dualSource);
  return { ...setup, dualSource, psInputAddr: pixelInputs, psInputEna: pixelInputs };
}
