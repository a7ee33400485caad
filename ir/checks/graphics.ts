/** Checks stages, resource plans, and the instructions that need one. Each check gives the first fault, or null. */
import { accessesTo } from "../accesses.ts";
import type { Fn } from "../function.ts";
import { amdFault } from "../graphics/amd/calls.ts";
import { imageFields, type ImageOperand, imageOperands, imageRoles, imageUpdateOf } from "../graphics/images.ts";
import { maxBindings, operandsNamed, takesSampler } from "../graphics/images.ts";
import { hasLevels, imageShapes, isCube, type PlannedImage, type PlanValue } from "../graphics/plan.ts";
import type { ResourcePlan } from "../graphics/plan.ts";
import { isPlanOp } from "../graphics/planner.ts";
import { firstChoice, interpolationOf } from "../graphics/ports.ts";
import { builtInInputNames, builtInInputs, builtInOutputNames, builtInOutputs } from "../graphics/stage.ts";
import { locationCount, type Stage } from "../graphics/stage.ts";
import type { Inst } from "../instruction.ts";
import type { Kernel } from "../kernel.ts";
import { Space } from "../memory.ts";
import type { OpInfo } from "../op_info.ts";
import { Op, ops } from "../ops.ts";
import { bitWidth, Type, typeNames } from "../types.ts";
import { counted } from "./signature.ts";

const { i1, i32, f32 } = Type;
const colourTargets = 8;

/** What is wrong with the record of a kernel that is a stage. */
export function stageFault({ threadsPerLane, sharedBytes, block }: Kernel, stage: Stage): string | null {
  if (threadsPerLane !== 1 || sharedBytes !== 0 || block !== null) {
    return "a stage has no workgroup, so no `threadsPerLane`, `sharedBytes` or `block`";
  }
  if (stage.types.length > locationCount) return `a stage has at most ${locationCount} locations`;
  return stage.kind === "vertex" && (stage.earlyTests || stage.dualSource)
    ? "only a fragment stage has `earlyTests` or `dualSource`"
    : null;
}

const isIndex = (index: number, length: number): boolean => Number.isInteger(index) && index >= 0 && index < length;
const operandCounts = new Map([
  ...ops.filter(isPlanOp).map(({ name, operands }) => [name, operands.length] as const),
  ...Object.entries({ constant: 0, userData: 0, bank: 1, load: 1 }),
]);

function valueFault({ op, bits, operands }: PlanValue, index: number): string | null {
  const count = operandCounts.get(op);
  if (count === undefined) return "has an op that a plan cannot evaluate";
  if (![1, 8, 16, 32, 64].includes(bits)) return `cannot have ${bits} bits`;
  if (operands.length !== count) return `takes ${counted(count, "operand")}`;
  return operands.every((operand) => isIndex(operand, index)) ? null : "has an operand that does not come before it";
}

/** The kernel records whose plans have passed. A record never changes. */
const sound = new WeakSet<Kernel>();

/** What is wrong with the resource plan of a kernel that has one. */
export function planFault(kernel: Kernel): string | null {
  const fault = sound.has(kernel) ? null : findPlanFault(kernel.resources!, kernel.argumentBytes);
  if (fault === null) sound.add(kernel);
  return fault;
}

function findPlanFault(plan: ResourcePlan, argumentBytes: number): string | null {
  const { values, images, samplers, buffers } = plan;
  for (let index = 0; index < values.length; index++) {
    const fault = valueFault(values[index], index);
    if (fault !== null) return `value ${index} of the plan ${fault}`;
  }
  if (Math.max(images.length, samplers.length) > maxBindings) {
    return `the plan has over ${maxBindings} images or samplers`;
  }
  const named = [
    ...[...images, ...samplers, ...buffers].flatMap(({ words }) => words),
    ...buffers.flatMap(({ address, bytes }) => [address ?? [], bytes ?? []].flat()),
    ...plan.assumptions.map(({ value }) => value),
  ];
  if (!named.every((value) => isIndex(value, values.length))) return "the plan names a value that it does not have";
  if (images.some((image) => image.usage === "storage" && isCube(image))) return "a cube is stored to as a 2dArray";
  if (images.some(({ usage, texel, shape }) => usage === "compared" && (texel !== "float" || shape === "3d"))) {
    return "only an image of floats that is not 3d can be compared";
  }
  for (const { offset, holds, index } of plan.fields) {
    if (!isIndex(index, (holds === "value" ? values : buffers).length)) return `the field at ${offset} holds nothing`;
    const bytes = holds === "bufferAddress" || (holds === "value" && values[index].bits === 64) ? 8 : 4;
    if (!isIndex(offset, argumentBytes - bytes + 1)) return `the field at ${offset} is outside the argument block`;
  }
  return null;
}

/** An operand's type, how many values it has, and whether it may be left out. */
type Rule = readonly [type: Type, count: number, optional?: boolean];

function operandRules(inst: Inst, image: PlannedImage): { [Key in ImageOperand]?: Rule } {
  const { op } = inst, { axes, layers, samples } = imageShapes[image.shape];
  const level: Rule = [i32, +hasLevels(image)], texel = image.texel === "float" ? f32 : i32;
  if (op === Op.imageSize) return { level };
  if (op === Op.imageLevel) return { at: [f32, axes] };
  if (!takesSampler(op)) {
    const place = { at: [i32, axes], layer: [i32, +layers], sample: [i32, +samples] } as const;
    if (op !== Op.imageAtomic) return op === Op.fetch ? { ...place, level } : { ...place, texel: [texel, 4] };
    return { ...place, texel: [i32, 1], expected: [i32, +(imageUpdateOf(inst).op === Op.atomic2)] };
  }
  const sampled = {
    at: [f32, axes],
    layer: [f32, +layers],
    compare: [f32, +(image.usage === "compared")],
    offset: [i32, isCube(image) ? 0 : axes, true],
  } as const;
  if (op === Op.gather) return sampled;
  if (op === Op.sample) return { ...sampled, bias: [f32, 1, true], minLevel: [f32, 1, true] };
  if (operandsNamed(inst.aux, "level") > 0) return { ...sampled, level: [f32, 1] };
  return { ...sampled, dx: [f32, axes], dy: [f32, axes], minLevel: [f32, 1, true] };
}

function suits(op: OpInfo, image: PlannedImage): boolean {
  if (op === Op.imageAtomic) return image.usage === "storage" && image.texel !== "float";
  if (op === Op.imageStore) return image.usage === "storage";
  if (op === Op.gather && !isCube(image) && imageShapes[image.shape].axes !== 2) return false;
  return op === Op.fetch ? !isCube(image) : op === Op.imageSize || hasLevels(image);
}

/** What an instruction's attributes call for: its operands' types and names, and its result's type and components. */
interface Form {
  readonly operands: readonly (readonly [type: Type, name: string])[];
  readonly type: Type;
  readonly components: number;
}

function formOf(inst: Inst, image: PlannedImage): Form | string {
  const { op, aux } = inst, operands: [Type, string][] = op.guarded ? [[i1, "if"]] : [];
  if (!suits(op, image)) return `${op.name} does not work on a ${image.usage} ${image.shape} image of ${image.texel}`;
  const rules = operandRules(inst, image);
  for (const key of imageOperands) {
    const bits = operandsNamed(aux, key), count = 32 - Math.clz32(bits);
    const [type, wanted, optional] = rules[key] ?? [Type.void, 0];
    if (bits & bits + 1) return "its operands skip an axis or a component";
    if (count !== wanted && !(optional && count === 0)) {
      return `${op.name} of this ${image.shape} image takes ${counted(wanted, "value")} for \`${key}\`, not ${count}`;
    }
    for (let i = 0; i < count; i++) operands.push([type, key]);
  }
  const isOne = op.writes || (operandsNamed(aux, "compare") > 0 && op !== Op.gather);
  const type = typeof op.result === "number"
    ? op.result
    : op.T.length === 1
    ? op.T[0]
    : image.texel === "float"
    ? f32
    : i32;
  return { operands, type, components: op === Op.imageLevel ? 2 : isOne ? 1 : 4 };
}

/** By image, and then by op, update and `aux`. A shader uses each image in few ways, and is checked after every pass. */
const forms = new WeakMap<PlannedImage, Map<number, Form>>();

function imageFault(inst: Inst, plan: ResourcePlan): string | null {
  const { op, aux } = inst, fields = imageFields(inst.imm), image = plan.images[fields.image];
  if (image === undefined) return `the plan has no image ${fields.image}`;
  if (takesSampler(op) && fields.sampler >= plan.samplers.length) return `the plan has no sampler ${fields.sampler}`;
  if (imageUpdateOf(inst) === undefined) return `${op.name} names no atomic update`;
  if (aux >>> imageRoles.length !== 0) return `the attributes of ${op.name} are out of range: aux is ${aux}`;
  let known = forms.get(image);
  if (known === undefined) forms.set(image, known = new Map());
  const key = (aux * 256 + op.id) * 32 + fields.update, form = known.get(key) ?? formOf(inst, image);
  if (typeof form === "string") return form;
  known.set(key, form);
  const { operands, type, components } = form, count = inst.operandCount;
  if (count !== operands.length) return `its aux calls for ${counted(operands.length, "operand")}, not ${count}`;
  for (let i = 0; i < count; i++) {
    if (inst.operand(i).type !== operands[i][0]) {
      return `\`${operands[i][1]}\` of ${op.name} must be ${typeNames[operands[i][0]]}`;
    }
  }
  if (fields.component >= components) return `it has no component ${fields.component}`;
  return inst.type === type ? null : `the result of this ${op.name} must be ${typeNames[type]}`;
}

function resourceFault({ op, imm, type }: Inst, { values, buffers }: ResourcePlan): string | null {
  if (op !== Op.planned) return imm < buffers.length ? null : `the plan has no buffer ${imm}`;
  return values[imm]?.bits === bitWidth(type) ? null : `the plan has no value ${imm} of ${bitWidth(type)} bits`;
}

function portFault(inst: Inst, { kind }: Stage): string | null {
  const { op, imm } = inst;
  if (op === Op.builtIn || op === Op.setBuiltIn) {
    const [type, owner] = op === Op.builtIn
      ? builtInInputs[builtInInputNames[imm]]
      : builtInOutputs[builtInOutputNames[imm]];
    if (owner !== "both" && owner !== kind) return `only a ${owner} stage has ${op.choices[0][imm]}`;
    return (op === Op.builtIn ? inst : inst.b).type === type ? null : `${op.choices[0][imm]} is ${typeNames[type]}`;
  }
  if (op === Op.output && kind === "fragment" && firstChoice(inst) >> 2 >= colourTargets) {
    return `a fragment stage has ${colourTargets} targets`;
  }
  if (op !== Op.input && op !== Op.inputAt && op !== Op.barycentric) return null;
  const mode = interpolationOf(inst);
  const allowed = op === Op.input ? kind === "fragment" || mode === "flat" : mode !== "flat";
  return allowed && !(op === Op.inputAt && mode.includes(".")) ? null : `this ${op.name} cannot be ${mode}`;
}

/** Checks an instruction whose op `needs` something of its kernel, once its signature has passed. */
export function graphicsFault(inst: Inst, kernel: Kernel | null): string | null {
  const { op } = inst, stage = kernel?.stage, plan = kernel?.resources;
  if (op.needs === "amd") return amdFault(inst);
  if (op.needs === "fragment" && stage?.kind !== "fragment") return `only a fragment stage has ${op.name}`;
  if (op.attribute !== "image" && op.attribute !== "index") {
    return stage === undefined ? `only a vertex or fragment stage has ${op.name}` : portFault(inst, stage);
  }
  if (plan === undefined) return `${op.name} needs a kernel with a resource plan`;
  return op.attribute === "image" ? imageFault(inst, plan) : resourceFault(inst, plan);
}

/** The instructions that a stage may not have, as it has no workgroup. */
export function workgroupUses(fn: Fn): Inst[] {
  const places = fn.find(Op.groupId, Op.groupCount, Op.groupSize, Op.threadIndex, Op.threadId);
  return [...places, ...fn.find(Op.barrier), ...accessesTo(fn, Space.shared)];
}
