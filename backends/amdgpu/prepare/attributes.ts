/**
 * Gives interpolation the form that the target has. Before gfx11 each step reads the attribute. From then on a load spreads
 * its parameters over the quad, and the steps read those from the other lanes. Lanes that have branched away keep nothing in
 * their registers, so that is done only where the whole wave is, or else at the start.
 */
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import type { Builder } from "../../../ir/builder.ts";
import type { FloatMode } from "../../../ir/formulas/float_mode.ts";
import {
  type AmdCall,
  amdCallOf,
  amdCallsIn,
  callAmd,
  producerOf,
  replaceCall,
} from "../../../ir/graphics/amd/calls.ts";
import { amdNames } from "../../../ir/graphics/amd/ops.ts";
import { isSecondStep, stepInQuad } from "../../../ir/graphics/amd/quad_steps.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { Refusal } from "../../../pipeline/refusal.ts";

/** By an instruction from before gfx11, the one that takes its place. */
const inRegisters: Readonly<Record<string, string | undefined>> = {
  v_interp_p1_f32: "v_interp_inreg_p10_f32",
  v_interp_p2_f32: "v_interp_inreg_p2_f32",
  v_interp_p1ll_f16: "v_interp_inreg_p10_f16_f32",
  v_interp_p2_f16: "v_interp_inreg_p2_f16_f32",
};
/** By the number that `v_interp_mov_f32` has for a parameter, its lane. */
const laneOfParameter = [1, 2, 0];

class Attributes implements FloatMode {
  /** By block, slot and M0, what has been loaded. */
  private readonly loads = new Map<string, Inst>();

  constructor(readonly b: Builder) {}

  flush(type: Type): number {
    const { flush32, flush64 } = this.b.fn.kernel!.registers!;
    return type === Type.f32 ? flush32 : flush64;
  }

  rounding(type: Type): number {
    return this.flush(type);
  }

  private one(call: Partial<AmdCall> & Pick<AmdCall, "name">): Inst {
    return callAmd(this.b, { ...call, results: 1 })[0];
  }

  private fromLane(word: Inst, lane: number): Inst {
    const { b } = this;
    return b.binary(Op.shuffle, word, b.or(b.and(b.nullary(Op.laneId), -4), lane));
  }

  private isAtStart(values: readonly Inst[]): boolean {
    return values.every(({ block }) => block === null || block === this.b.fn.entry);
  }

  /** Builds at the end of the entry block, unless the whole wave is at `inst`. */
  private inWholeWave(inst: Inst, isWhole: boolean, build: () => Inst): Inst {
    const { b } = this;
    if (!isWhole) b.atEnd(b.fn.entry);
    const value = build();
    b.before(inst);
    return value;
  }

  private load(inst: Inst, isWhole: boolean, { field, address }: AmdCall): Inst {
    if (!isWhole && !this.isAtStart(address)) {
      throw new Refusal({ inst, message: "where lanes have branched apart, an attribute's M0 must be an argument" });
    }
    const key = `${isWhole ? inst.block!.id : 0} ${field} ${address[0].id}`;
    if (!this.loads.has(key)) {
      this.loads.set(key, this.inWholeWave(inst, isWhole, () => this.one({ name: "lds_param_load", field, address })));
    }
    return this.loads.get(key)!;
  }

  /** For gfx11 and later. */
  spread(inst: Inst, isWhole: boolean): Inst {
    let call = amdCallOf(inst);
    const { name, flags, data } = call;
    if (!name.includes("inreg")) {
      const loaded = this.load(inst, isWhole, call);
      if (name === "lds_param_load") return loaded;
      if (name === "v_interp_mov_f32") {
        return this.inWholeWave(inst, isWhole, () => this.fromLane(loaded, laneOfParameter[call.detail]));
      }
      const operands = isSecondStep(call) ? [loaded, data[1], data[0]] : [loaded, data[0], loaded];
      call = { ...call, name: inRegisters[name]!, flags, field: 0, address: [], data: operands };
    }
    if (isWhole || this.isAtStart(call.data)) return this.inWholeWave(inst, isWhole, () => this.one(call));
    return stepInQuad(
      this,
      call,
      (word, lane) => this.inWholeWave(inst, !this.isAtStart([word]), () => this.fromLane(word, lane)),
    );
  }

  /** For the generations before it. */
  direct(inst: Inst): Inst {
    const { b } = this, call = amdCallOf(inst), { name, data } = call;
    if (name === "lds_param_load") {
      const lane = b.and(b.nullary(Op.laneId), 3);
      const [p10, p20, p0] = [0, 1, 2].map((detail) => this.one({ ...call, name: "v_interp_mov_f32", detail }));
      return b.select(b.eq(lane, 0), p0, b.select(b.eq(lane, 1), p10, p20));
    }
    const read = producerOf(data[0]), second = isSecondStep(call);
    const older = Object.keys(inRegisters).find((key) => inRegisters[key] === name);
    if (older === undefined || read?.name !== "lds_param_load" || !second && data[2] !== data[0]) {
      return stepInQuad(this, call, (word, lane) => this.fromLane(word, lane));
    }
    return this.one({ ...read, name: older, flags: call.flags, data: second ? [data[2], data[1]] : [data[1]] });
  }
}

/** Rewrites a function's interpolation for a generation. */
export function placeAttributes(b: Builder, major: number): void {
  if (amdCallsIn(b.fn).length === 0) return;
  const { fn } = b,
    attributes = new Attributes(b),
    named = (pattern: RegExp): Inst[] => amdCallsIn(fn).filter(({ imm }) => pattern.test(amdNames[imm]));
  if (major < 11) {
    for (const inst of [...named(/inreg/), ...named(/^lds_param/)]) {
      b.before(inst);
      replaceCall(fn, inst, [attributes.direct(inst)]);
    }
    return;
  }
  const found = named(/^(v_interp|lds_param)/),
    isWhole = found.map(({ block }) => block === fn.entry || uniformity(fn).wholeWave(block!));
  found.forEach((inst, k) => {
    b.before(inst);
    replaceCall(fn, inst, [attributes.spread(inst, isWhole[k])]);
  });
}
