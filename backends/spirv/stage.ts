/** What a stage reads and writes, and its quad ops. */
import { stageInterface } from "../../ir/graphics/interface.ts";
import type { Location, StageInterface } from "../../ir/graphics/interface.ts";
import { firstChoice, interpolationOf, secondChoice } from "../../ir/graphics/ports.ts";
import { type BuiltInInput, builtInInputNames, type BuiltInOutput } from "../../ir/graphics/stage.ts";
import { builtInOutputNames, builtInOutputs, type Interpolation } from "../../ir/graphics/stage.ts";
import type { Inst } from "../../ir/instruction.ts";
import { Type } from "../../ir/types.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import { BuiltIn, Decoration, ExecutionMode, Glsl, Spv, SpvScope, Storage } from "./enums.ts";
import type { FunctionWriter, Printers } from "./function_writer.ts";
import { Need } from "./needs.ts";

const { i1, i32, f32 } = Type;

/** What comes before the dot in a name. */
type Family<Name> = Name extends `${infer Head}.${string}` ? Head : Name;

/** A built-in variable: its number, its components (none for a scalar, -1 for an array), and what it needs. */
type Row = readonly [builtIn: number, length: number, need?: Need];

const inputRows: Record<Family<BuiltInInput> | "lane" | "perspective" | "linear", Row> = {
  vertexIndex: [BuiltIn.VertexIndex, 0],
  instanceIndex: [BuiltIn.InstanceIndex, 0],
  baseVertex: [BuiltIn.BaseVertex, 0, Need.drawParameters],
  baseInstance: [BuiltIn.BaseInstance, 0, Need.drawParameters],
  drawIndex: [BuiltIn.DrawIndex, 0, Need.drawParameters],
  viewIndex: [BuiltIn.ViewIndex, 0, Need.multiview],
  fragCoord: [BuiltIn.FragCoord, 4],
  pointCoord: [BuiltIn.PointCoord, 2],
  samplePosition: [BuiltIn.SamplePosition, 2, Need.sampleRate],
  frontFacing: [BuiltIn.FrontFacing, 0],
  helper: [BuiltIn.HelperInvocation, 0],
  sampleIndex: [BuiltIn.SampleId, 0, Need.sampleRate],
  sampleMask: [BuiltIn.SampleMask, -1],
  primitiveId: [BuiltIn.PrimitiveId, 0, Need.primitiveId],
  layer: [BuiltIn.Layer, 0, Need.layer],
  viewport: [BuiltIn.ViewportIndex, 0, Need.viewport],
  lane: [BuiltIn.SubgroupLocalInvocationId, 0, Need.subgroups],
  perspective: [BuiltIn.BaryCoordKHR, 3, Need.barycentrics],
  linear: [BuiltIn.BaryCoordNoPerspKHR, 3, Need.barycentrics],
};

const outputRows: Record<Family<BuiltInOutput>, Row> = {
  position: [BuiltIn.Position, 4],
  pointSize: [BuiltIn.PointSize, 0],
  clipDistance: [BuiltIn.ClipDistance, -1, Need.clipDistance],
  cullDistance: [BuiltIn.CullDistance, -1, Need.cullDistance],
  layer: [BuiltIn.Layer, 0, Need.layer],
  viewport: [BuiltIn.ViewportIndex, 0, Need.viewport],
  depth: [BuiltIn.FragDepth, 0],
  stencil: [BuiltIn.FragStencilRefEXT, 0, Need.stencilExport],
  sampleMask: [BuiltIn.SampleMask, -1],
};

/** A built-in's family, and which component or element of it the name is. */
function parted<Name extends string>(name: Name): [Family<Name>, number] {
  const [family, part = "0"] = name.split(".");
  return [family as Family<Name>, /\d/.test(part) ? Number(part) : "xyzw".indexOf(part)];
}

/** The variables of one stage. Each is declared when it is first used. */
export class StageVariables {
  readonly interface: StageInterface;
  private readonly declared = new Map<string, number>();

  constructor(private readonly w: FunctionWriter) {
    this.interface = stageInterface(w.fn);
  }

  /** Declares a variable once. An output starts as zero. */
  private variable(name: string, storage: number, type: number, decorations: () => number[][]): number {
    const { w } = this, { module } = w;
    let id = this.declared.get(name);
    if (id !== undefined) return id;
    this.declared.set(name, id = module.variable(storage, type));
    for (const [decoration, ...operands] of decorations()) module.decorate(id, decoration, ...operands);
    if (storage === Storage.Output) w.prologue.put2(Spv.Store, id, module.zero(type));
    w.variables.add(id);
    return id;
  }

  /** A pointer to a variable, or to a part of it. */
  private pointer(storage: number, variable: number, type: number, ...indices: number[]): number {
    const { w } = this, pointer = w.module.pointer(storage, type);
    return indices.length === 0
      ? variable
      : w.typedAll(Spv.AccessChain, pointer, [variable, ...indices.map((i) => w.word(i))]);
  }

  private builtInPointer(
    storage: number,
    [builtIn, length, need]: Row,
    type: Type,
    part: number,
    elements = 1,
  ): number {
    const { module } = this.w, scalar = module.type(type);
    const whole = length === 0 ? scalar : length > 0 ? module.vector(type, length) : module.array(scalar, elements);
    const isFlat = storage === Storage.Input && type === i32 && this.interface.kind === "fragment";
    if (need !== undefined) module.needs.add(need);
    const variable = this.variable(`${storage} built-in ${builtIn}`, storage, whole, () => [
      [Decoration.BuiltIn, builtIn],
      ...isFlat ? [[Decoration.Flat]] : builtIn === BuiltIn.Position ? [[Decoration.Invariant]] : [],
    ]);
    return this.pointer(storage, variable, scalar, ...length === 0 ? [] : [part]);
  }

  /** A built-in input. It is read in the prologue, which for `helper` is before any discard. */
  builtIn(family: keyof typeof inputRows, type: Type, part = 0): number {
    const row = inputRows[family];
    return this.w.hoist(row[0] * 4 + part + 0x10000, (w) => {
      return w.op1(Spv.Load, type, this.builtInPointer(Storage.Input, row, type, part));
    });
  }

  setBuiltIn(name: BuiltInOutput, value: number): void {
    const [family, part] = parted(name),
      last = this.interface.builtInOutputs.findLast((each) => each.startsWith(family))!;
    const pointer = this.builtInPointer(
      Storage.Output,
      outputRows[family],
      builtInOutputs[name][0],
      part,
      parted(last)[1] + 1,
    );
    this.w.out.put2(Spv.Store, pointer, value);
  }

  private locationOf(side: readonly Location[], slot: number): Location {
    return side.find(({ location }) => location === slot >> 2)!;
  }

  private inputPointer(slot: number, ...vertex: number[]): number {
    const { module } = this.w, { location, type, interpolation } = this.locationOf(this.interface.inputs, slot);
    const scalar = module.numberType(type), vector = module.vectorOf(scalar, 4);
    const whole = interpolation === "perVertex" ? module.array(vector, 3) : vector;
    const variable = this.variable(`input ${location}`, Storage.Input, whole, () => {
      const words = interpolation?.split(".") ?? [];
      if (words.includes("sample")) module.needs.add(Need.sampleRate);
      if (words.includes("perVertex")) module.needs.add(Need.barycentrics);
      return [
        [Decoration.Location, location],
        ...words.flatMap((word) => word in qualifiers ? [[qualifiers[word]]] : []),
      ];
    });
    return this.pointer(Storage.Input, variable, scalar, ...vertex, slot & 3);
  }

  /** Reads a float input at the place that a mode gives, where it was declared at another. */
  private interpolate(pointer: number, mode: Interpolation): number {
    const { w } = this;
    w.module.needs.add(Need.interpolation);
    if (mode.endsWith("centroid")) return w.glsl(Glsl.InterpolateAtCentroid, f32, pointer);
    return w.glsl(Glsl.InterpolateAtSample, f32, pointer, this.builtIn("sampleIndex", i32));
  }

  input(inst: Inst): number {
    const { w } = this, slot = firstChoice(inst), mode = interpolationOf(inst), pointer = this.inputPointer(slot);
    const { type, interpolation = mode } = this.locationOf(this.interface.inputs, slot);
    if (interpolation === mode) {
      const value = w.typed1(Spv.Load, w.module.numberType(type), pointer);
      return type === "float" ? value : w.op1(Spv.Bitcast, f32, value);
    }
    this.expectMode(inst, interpolation);
    return this.interpolate(pointer, mode);
  }

  inputAt(inst: Inst): number {
    const { w } = this, slot = firstChoice(inst);
    this.expectMode(inst, this.locationOf(this.interface.inputs, slot).interpolation!);
    w.module.needs.add(Need.interpolation);
    const offset = w.typed2(Spv.CompositeConstruct, w.module.vector(f32, 2), w.value(inst.a), w.value(inst.b));
    return w.glsl(Glsl.InterpolateAtOffset, f32, this.inputPointer(slot), offset);
  }

  private expectMode(inst: Inst, declared: string): void {
    if (declared.split(".")[0] === interpolationOf(inst).split(".")[0]) return;
    const message = `location ${firstChoice(inst) >> 2} is also read as ${declared}`;
    throw new Refusal({ message, inst, help: "`resolve-inputs` interpolates such a location by hand" });
  }

  barycentric(inst: Inst): number {
    const mode = interpolationOf(inst),
      [family] = parted(mode as Exclude<Interpolation, "flat">),
      part = firstChoice(inst) + 1;
    if (mode === family) return this.builtIn(family, f32, part);
    return this.interpolate(this.builtInPointer(Storage.Input, inputRows[family], f32, part), mode);
  }

  parameter(inst: Inst): number {
    const { w } = this, vertex = secondChoice(inst);
    if (vertex > 2) throw new Refusal({ message: "a host has no such parameter", inst, help: "run `resolve-inputs`" });
    const at = (index: number): number => w.op1(Spv.Load, f32, this.inputPointer(firstChoice(inst), index));
    return vertex === 0 ? at(0) : w.op2(Spv.FSub, f32, at(vertex), at(0));
  }

  output(slot: number, value: number): void {
    const { w } = this,
      { location, type } = this.locationOf(this.interface.outputs, slot),
      scalar = w.module.numberType(type);
    const variable = this.variable(`output ${location}`, Storage.Output, w.module.vectorOf(scalar, 4), () => {
      if (!this.interface.dualSource || location !== 1) return [[Decoration.Location, location]];
      w.module.needs.add(Need.dualSource);
      return [[Decoration.Location, 0], [Decoration.Index, 1]];
    });
    const typed = type === "float" ? value : w.typed1(Spv.Bitcast, scalar, value);
    w.out.put2(Spv.Store, this.pointer(Storage.Output, variable, scalar, slot & 3), typed);
  }

  /** The execution modes of the entry point. */
  get modes(): number[] {
    const { kind, earlyTests, builtInOutputs } = this.interface;
    return kind === "vertex" ? [] : [
      ExecutionMode.OriginUpperLeft,
      ...earlyTests ? [ExecutionMode.EarlyFragmentTests] : [],
      ...builtInOutputs.includes("depth") ? [ExecutionMode.DepthReplacing] : [],
      ...builtInOutputs.includes("stencil") ? [ExecutionMode.StencilRefReplacingEXT] : [],
    ];
  }

  /** A word that differs from lane to lane, as far as a driver can tell. */
  varyingWord(): number {
    if (this.interface.kind === "vertex") return this.builtIn("vertexIndex", i32);
    return this.w.op1(Spv.Bitcast, i32, this.builtIn("fragCoord", f32));
  }
}

const qualifiers: Readonly<Record<string, number>> = {
  flat: Decoration.Flat,
  linear: Decoration.NoPerspective,
  centroid: Decoration.Centroid,
  sample: Decoration.Sample,
  perVertex: Decoration.PerVertexKHR,
};

/** Notes a need of subgroups that holds at any size, and gives that scope. */
function subgroup(w: FunctionWriter, need: Need): number {
  w.module.needs.add(Need.subgroups).add(need);
  return w.word(SpvScope.Subgroup);
}

const derivatives = [Spv.DPdxFine, Spv.DPdyFine, Spv.DPdxCoarse, Spv.DPdyCoarse];

/** The printers of the ops that only a stage has. */
export const stagePrinters: Printers = {
  input: (w, inst) => w.stage!.input(inst),
  inputAt: (w, inst) => w.stage!.inputAt(inst),
  barycentric: (w, inst) => w.stage!.barycentric(inst),
  parameter: (w, inst) => w.stage!.parameter(inst),
  builtIn(w, { imm, type }) {
    const [family, part] = parted(builtInInputNames[imm]);
    return w.stage!.builtIn(family, type, part);
  },
  output: (w, { imm, b }) => w.stage!.output(imm, w.value(b)),
  setBuiltIn: (w, { imm, b }) => w.stage!.setBuiltIn(builtInOutputNames[imm], w.value(b)),
  discard(w) {
    w.module.needs.add(Need.demote);
    w.out.begin(Spv.DemoteToHelperInvocation, 0);
  },
  demote(w, inst) {
    if (w.kernel.stage?.kind !== "fragment") throw new Refusal({ message: "a Vulkan kernel has no `demote`", inst });
    const gone = w.id(), merge = w.id();
    w.openSelection(w.value(inst.a), gone, merge, merge);
    w.begin(gone);
    w.out.begin(Spv.Kill, 0);
    w.begin(merge);
    w.selectionDepth--;
  },
  isHelper(w) {
    if (!w.stage!.interface.discards) return w.stage!.builtIn("helper", i1);
    w.module.needs.add(Need.demote);
    return w.typedAll(Spv.IsHelperInvocationEXT, w.module.type(i1), []);
  },
  quadLane: (w) => w.op2(Spv.BitwiseAnd, i32, w.stage!.builtIn("lane", i32), w.word(3)),
  quadBallot(w, { a }) {
    const all = w.typed2(Spv.GroupNonUniformBallot, w.module.vector(i32, 4), subgroup(w, Need.ballot), w.value(a));
    const lane = w.stage!.builtIn("lane", i32), start = w.op2(Spv.BitwiseAnd, i32, lane, w.word(28));
    const word = w.op2(Spv.VectorExtractDynamic, i32, all, w.op2(Spv.ShiftRightLogical, i32, lane, w.word(5)));
    return w.op2(Spv.BitwiseAnd, i32, w.op2(Spv.ShiftRightLogical, i32, word, start), w.word(15));
  },
  quadSwap: (w, { a, imm }) =>
    w.op3(Spv.GroupNonUniformQuadSwap, i32, subgroup(w, Need.quads), w.value(a), w.word(imm)),
  quadBroadcast(w, { a, imm }) {
    return w.op3(Spv.GroupNonUniformQuadBroadcast, i32, subgroup(w, Need.quads), w.value(a), w.word(imm));
  },
  derivative(w, { a, imm }) {
    w.module.needs.add(Need.derivativeControl);
    return w.op1(derivatives[imm], f32, w.value(a));
  },
};
