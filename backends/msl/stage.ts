/** What a stage reads and writes, as the members of two structures, and its quad ops. */
import type { Fn } from "../../ir/function.ts";
import { type Location, type StageInterface, stageInterface } from "../../ir/graphics/interface.ts";
import { firstChoice, interpolationOf } from "../../ir/graphics/ports.ts";
import { type BuiltInInput, builtInInputNames, builtInOutputNames, type NumberType } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Op } from "../../ir/ops.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { type FunctionWriter, Level, type Printer, type Printers } from "./function_writer.ts";

/** By number type, MSL's name for it. */
export const numberName: Readonly<Record<NumberType, string>> = { float: "float", sint: "int", uint: "uint" };

/** The parameters that only a stage has: each one's name, type and attribute. */
export const stageParameters: readonly (readonly [name: string, type: string, attribute: string])[] = [
  ["vertex_index", "uint", "vertex_id"],
  ["instance_index", "uint", "instance_id"],
  ["first_vertex", "uint", "base_vertex"],
  ["first_instance", "uint", "base_instance"],
  ["frag_coord", "float4", "position"],
  ["point_place", "float2", "point_coord"],
  ["is_front", "bool", "front_facing"],
  ["sample_index", "uint", "sample_id"],
  ["coverage", "uint", "sample_mask"],
  ["primitive_index", "uint", "primitive_id"],
  ["layer_index", "uint", "render_target_array_index"],
  ["viewport_index", "uint", "viewport_array_index"],
  ["quad_lane", "uint", "thread_index_in_quadgroup"],
];

const named = (input: string, part = ""): Printer => (w) => w.input(input) + part;
const samplePosition = (part: string): Printer => (w) => `get_sample_position(${w.input("sample_index")}).${part}`;

const builtIns: Readonly<Record<BuiltInInput, Printer>> = {
  vertexIndex: named("vertex_index"),
  instanceIndex: named("instance_index"),
  baseVertex: named("first_vertex"),
  baseInstance: named("first_instance"),
  drawIndex: named("draw", ".x"),
  viewIndex: named("draw", ".y"),
  "fragCoord.x": named("frag_coord", ".x"),
  "fragCoord.y": named("frag_coord", ".y"),
  "fragCoord.z": named("frag_coord", ".z"),
  "fragCoord.w": named("frag_coord", ".w"),
  "pointCoord.x": named("point_place", ".x"),
  "pointCoord.y": named("point_place", ".y"),
  "samplePosition.x": samplePosition("x"),
  "samplePosition.y": samplePosition("y"),
  frontFacing: named("is_front"),
  helper: named("began_as_helper"),
  sampleIndex: named("sample_index"),
  sampleMask: named("coverage"),
  primitiveId: named("primitive_index"),
  layer: named("layer_index"),
  viewport: named("viewport_index"),
};

/** By what comes before the dot of a built-in output's name: its member's type and name, and its attributes. */
const results: Readonly<Record<string, readonly [type: string, name: string, attributes: string]>> = {
  position: ["float4", "position", "position, invariant"],
  pointSize: ["float", "point_size", "point_size"],
  clipDistance: ["float", "clip_distance", "clip_distance"],
  layer: ["uint", "layer", "render_target_array_index"],
  viewport: ["uint", "viewport", "viewport_array_index"],
  depth: ["float", "depth", "depth(any)"],
  stencil: ["uint", "stencil", "stencil"],
  sampleMask: ["uint", "sample_mask", "sample_mask"],
};

/** A mode's two words in Metal: where in the pixel, and whether it is corrected for perspective. */
function wordsOf(mode: string): [place: string, correction: string] {
  const [kind, place = "center"] = mode.split(".");
  return [place, kind === "linear" ? "no_perspective" : kind];
}

/** The two sides of one stage. */
export class StageSides {
  readonly interface: StageInterface;
  /** The locations that are read at several places, and so are declared as interpolants. */
  private readonly pulled = new Set<number>();

  constructor(fn: Fn) {
    this.interface = stageInterface(fn);
    const [byHand] = fn.find(Op.parameter, Op.barycentric);
    if (byHand !== undefined) {
      throw new Refusal({ message: "Metal cannot interpolate by hand: it gives no vertex's own value", inst: byHand });
    }
    for (const inst of fn.find(Op.input, Op.inputAt)) {
      const mode = interpolationOf(inst), { location, interpolation = mode } = this.locationOf("inputs", inst);
      if (wordsOf(mode)[1] !== wordsOf(interpolation)[1]) {
        throw new Refusal({ message: `location ${location} is also read as ${interpolation}`, inst });
      }
      if (inst.op === Op.inputAt || mode !== interpolation) this.pulled.add(location);
    }
  }

  locationOf(side: "inputs" | "outputs", inst: Inst): Location {
    return this.interface[side].find(({ location }) => location === firstChoice(inst) >> 2)!;
  }

  isPulled({ location }: Location): boolean {
    return this.pulled.has(location);
  }

  /** Whether a built-in output counts. Once the tests have been made, as in Vulkan, depth and stencil do not. */
  keeps(family: string): boolean {
    return !(this.interface.earlyTests && (family === "depth" || family === "stencil"));
  }

  /** The members of the structure that it is given. */
  get inputMembers(): string[] {
    return this.interface.inputs.map((input) => {
      const { location, type, interpolation } = input, name = `location${location}`;
      if (interpolation === undefined) return `${numberName[type]}4 ${name} [[attribute(${location})]]`;
      const [place, correction] = wordsOf(interpolation);
      if (this.isPulled(input)) return `interpolant<float4, interpolation::${correction}> ${name} [[user(${name})]]`;
      return `float4 ${name} [[user(${name}), ${correction === "flat" ? "flat" : `${place}_${correction}`}]]`;
    });
  }

  /** The members of the structure that it returns. A vertex always has a position. */
  get outputMembers(): string[] {
    const { kind, outputs, builtInOutputs, dualSource } = this.interface, lengths = new Map<string, number>();
    if (kind === "vertex") lengths.set("position", 0);
    for (const [family, part] of builtInOutputs.map((name) => name.split("."))) {
      if (this.keeps(family)) lengths.set(family, family === "clipDistance" ? Number(part) + 1 : 0);
    }
    return [
      ...Array.from(lengths, ([family, length]) => {
        const [type, name, attributes] = results[family];
        return `${type} ${name} [[${attributes}]]${length === 0 ? "" : ` [${length}]`}`;
      }),
      ...outputs.map(({ location, type }) => {
        const name = `location${location}`;
        const target = dualSource && location < 2 ? `color(0), index(${location})` : `color(${location})`;
        return `${numberName[type]}4 ${name} [[${kind === "vertex" ? `user(${name})` : target}]]`;
      }),
    ];
  }
}

const componentOf = (inst: Inst): string => "xyzw"[firstChoice(inst) & 3];

function refuseCulling(fn: Fn): void {
  const inst = fn.find(Op.setBuiltIn).find(({ imm }) => builtInOutputNames[imm].startsWith("cullDistance"));
  if (inst !== undefined) throw new Refusal({ message: "Metal has no cull distances", inst });
}

/** Readies a writer for a stage, before its body is printed. */
export function beginStage(w: FunctionWriter): StageSides {
  refuseCulling(w.fn);
  return w.stage = new StageSides(w.fn);
}

/** The printers of the ops that only a stage has. */
export const stagePrinters: Printers = {
  input(w, inst) {
    const input = w.stage!.locationOf("inputs", inst), member = `in.location${input.location}`;
    if (w.stage!.isPulled(input)) {
      const [place] = wordsOf(interpolationOf(inst));
      return `${member}.interpolate_at_${place}(${place === "sample" ? w.input("sample_index") : ""}).${
        componentOf(inst)
      }`;
    }
    return input.type === "float" ? `${member}.${componentOf(inst)}` : `as_type<float>(${member}.${componentOf(inst)})`;
  },
  inputAt(w, inst) {
    // Metal's offsets count from the pixel's corner.
    const offset = [inst.a, inst.b].map((value) => `${w.value(value, Level.product)} + 0.5f`).join(", ");
    return `in.location${firstChoice(inst) >> 2}.interpolate_at_offset(float2(${offset})).${componentOf(inst)}`;
  },
  builtIn: (w, inst) => builtIns[builtInInputNames[inst.imm]](w, inst),
  output(w, inst) {
    const { location, type } = w.stage!.locationOf("outputs", inst), value = w.value(inst.b);
    const typed = type === "float" ? value : `as_type<${numberName[type]}>(${value})`;
    return `out.location${location}.${componentOf(inst)} = ${typed}`;
  },
  setBuiltIn(w, { imm, b }) {
    const [family, part] = builtInOutputNames[imm].split(".");
    const place = part === undefined ? "" : family === "position" ? `.${part}` : `[${part}]`;
    return w.stage!.keeps(family) ? `out.${results[family][1]}${place} = ${w.value(b)}` : "";
  },
  discard(w) {
    // Some of Apple's GPUs do not count a discarded thread as a helper when they are asked.
    if (w.fn.find(Op.isHelper).length > 0) w.line(`${w.input("is_helper")} = true;`);
    return "discard_fragment()";
  },
  demote(w, inst) {
    if (w.stage?.interface.kind !== "fragment") throw new Refusal({ message: "a Metal kernel has no `demote`", inst });
    w.line("discard_fragment();");
    return w.stage.outputMembers.length > 0 ? "return out" : "return";
  },
  isHelper: named("is_helper"),
  quadLane: named("quad_lane"),
  quadBallot: (w, { a }) => w.at(Level.bits, `uint(static_cast<quad_vote::vote_t>(quad_ballot(${w.value(a)}))) & 15u`),
  quadSwap: (w, { a, imm }) => `quad_shuffle_xor(${w.value(a)}, ushort(${imm + 1}))`,
  quadBroadcast: (w, { a, imm }) => `quad_broadcast(${w.value(a)}, ushort(${imm}))`,
  derivative(w, { a, imm }) {
    const fine = `dfd${"xy"[imm & 1]}(${w.value(a)})`;
    return imm < 2 ? fine : `quad_broadcast(${fine}, ushort(0))`;
  },
};
