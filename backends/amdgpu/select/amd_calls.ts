/** The rules for AMD's own instructions: interpolation, exports, cubes and packing, and those of `amd_memory.ts`. */
import { AmdFlag } from "../../../ir/graphics/amd/calls.ts";
import { ExportTarget } from "../../../ir/graphics/amd/exports.ts";
import { isSecondStep } from "../../../ir/graphics/amd/quad_steps.ts";
import { Flag } from "../../../isa/amd/instruction.ts";
import { NONE } from "../../../isa/amd/operand.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { File } from "../mir/operand.ts";
import { selectBuffer, selectImage, Selection, selectScalarBuffer } from "./amd_memory.ts";
import { activeLanes } from "./booleans.ts";
import { ONES } from "./builder.ts";
import type { Rule, Rules } from "./selector.ts";

const { position, parameter, primitive, dualSource } = ExportTarget;
/** The bits of `op_sel` for the first and the third source. */
const firstHigh = 1, thirdHigh = 4;

function interpolate(c: Selection): void {
  const { s, call } = c,
    { name, field, flags, detail, address } = call,
    made = c.make(name),
    second = isSecondStep(call);
  const [x, y, z] = c.words(call.data).map((word) => s.toVector(word)), isHigh = (flags & AmdFlag.high) !== 0;
  if (name.includes("inreg")) {
    Object.assign(made, { src0: x, src1: y, src2: z, opSel: !isHigh ? 0 : second ? firstHigh : firstHigh | thirdHigh });
    return c.finish(made, File.vector, 1);
  }
  Object.assign(made, { attribute: field >> 2, channel: field & 3, target: detail, flags: isHigh ? Flag.HIGH : 0 });
  made.src0 = (second ? y : x) ?? NONE;
  if (second) made[name.endsWith("f16") ? "src1" : "tied"] = x;
  made.src3 = s.inM0(s.low(address[0]));
  c.finish(made, File.vector, 1);
}

function hasTarget(major: number, target: number): boolean {
  if (target >= parameter) return major < 11;
  if (target === dualSource || target === dualSource + 1) return major >= 11;
  return target <= ExportTarget.null || target >= position && target < position + (major < 10 ? 4 : 5) ||
    target === primitive && major >= 10;
}

/** From gfx11 there is no null target and no flag for the valid mask, and halves are sent as plain words. */
function exportValues(c: Selection): void {
  const { s, call: { field, flags, data } } = c, made = c.make("exp"), isOld = s.major < 11;
  if (!hasTarget(s.major, field)) {
    c.refuse(
      field >= parameter ? "export of parameters: its vertex shaders store them in memory" : `export target ${field}`,
    );
  }
  let { dmask } = c.call, values = data;
  if (flags & AmdFlag.compressed) {
    const low = +((dmask & 3) !== 0), high = +(dmask > 3);
    dmask = isOld ? 3 * low | 12 * high : low | high << 1;
    values = isOld ? [data[0], data[0], data[2], data[2]] : [data[0], data[2]];
  }
  if (field === ExportTarget.null && !isOld) dmask = 0;
  const [src0, src1, src2, src3] = [0, 1, 2, 3].map((k) => dmask >> k & 1 ? s.toVector(s.low(values[k])) : NONE);
  Object.assign(made, { src0, src1, src2, src3, dmask, target: field === ExportTarget.null && !isOld ? 0 : field });
  made.flags = (flags & AmdFlag.done ? Flag.DONE : 0) | (isOld && flags & AmdFlag.validMask ? Flag.VM : 0) |
    (isOld && flags & AmdFlag.compressed ? Flag.COMPR : 0);
  s.list.push(made);
}

const select: Rule = (s, inst) => {
  const c = new Selection(s, inst), { name, data, address } = c.call;
  if (name.startsWith("v_")) s.mode.restore();
  if (name.startsWith("image_")) selectImage(c);
  else if (name === "s_buffer_load") selectScalarBuffer(c);
  else if (name.includes("buffer_")) selectBuffer(c);
  else if (/^(v_interp|lds_param)/.test(name)) interpolate(c);
  else if (name === "exp") exportValues(c);
  else if (name === "exact") s.entry.finalLanes = activeLanes(s, address[0]);
  else if (name.startsWith("v_")) {
    const [x, y, z] = c.words(data), word = s.vector(name, x, y, z);
    for (const result of c.results) s.define(result, word);
  } else {throw new Refusal({
      inst,
      message: `this \`${name}\` has not been lowered`,
      help: "run `lower-helpers` first",
    });}
};

/** The rules for the ops that give words. An instruction defines its own results. */
export const amdRules: Rules = {
  amdCompute: select,
  amdRead: select,
  amdQuad: select,
  amdWrite: select,
  amdResult() {},
};

/** After `lower-helpers`, only `prepare` asks for the lanes that are `live`, and it means any that are here. */
export const amdMaskRules: Rules = {
  amdLanes: (s, inst) => s.defineMask(inst, inst.imm === 0 ? s.entry.launchedLanes : ONES, false, false),
};
