/** What a stage is given and what it gives: attributes, varyings, pixels and colours. */
import { Flush } from "../../../ir/evaluate/float.ts";
import { field } from "../../../ir/formulas/fields.ts";
import { barycentric, builtIn, derivative, input, inputAt, output } from "../../../ir/graphics/ports.ts";
import { parameter, setBuiltIn } from "../../../ir/graphics/ports.ts";
import { type BuiltInInput, type BuiltInOutput, locationCount } from "../../../ir/graphics/stage.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { Type } from "../../../ir/types.ts";
import { type Instruction, RZ } from "../../../isa/sass/instruction.ts";
import { hex } from "../../../isa/sass/printer.ts";
import type { Semantics } from "../dialect.ts";
import type { Machine } from "../machine.ts";
import { saturated } from "../shared/float.ts";
import { Attribute } from "./header.ts";

const { i32, f32 } = Type;
const axes = ["x", "y", "z", "w"] as const, colourTargets = 8;
const everyAddress = Array.from({ length: Attribute.end / 4 }, (_, n) => 4 * n);

/** OpenGL's fixed varyings take the last locations: their first address, their end, and the first location. */
const fixedVaryings = [
  [Attribute.textureCoordinates, Attribute.viewportMask, 17],
  [Attribute.colours, Attribute.distances, 27],
  [Attribute.fog, Attribute.fog + 4, 31],
] as const;

const vertexOutputs: Readonly<Record<number, BuiltInOutput | undefined>> = {
  [Attribute.layer]: "layer",
  [Attribute.viewport]: "viewport",
  [Attribute.pointSize]: "pointSize",
  ...Object.fromEntries(axes.map((axis, n) => [Attribute.position + 4 * n, `position.${axis}`])),
};

const fragmentInputs: Readonly<Record<number, BuiltInInput | undefined>> = {
  [Attribute.primitiveId]: "primitiveId",
  [Attribute.layer]: "layer",
  [Attribute.viewport]: "viewport",
  ...Object.fromEntries(axes.map((axis, n) => [Attribute.position + 4 * n, `fragCoord.${axis}`])),
  [Attribute.pointCoord]: "pointCoord.x",
  [Attribute.pointCoord + 4]: "pointCoord.y",
};

function unknown(m: Machine, address: number, verb: string): never {
  return m.refuse(`a ${m.environment.stage} shader cannot ${verb} a[${hex(address)}]`);
}

/** The IR's slot for a varying; -1 if the address is not that of one. */
function slotOf(m: Machine, address: number): number {
  const generic = (address - Attribute.generic) / 4;
  if (generic >= 0 && generic < 4 * locationCount) return generic;
  const fixed = fixedVaryings.find(([start, end]) => address >= start && address < end);
  if (fixed === undefined) return -1;
  const slot = 4 * fixed[2] + (address - fixed[0]) / 4, twin = Attribute.generic + 4 * slot;
  if (m.environment.stage === "vertex" ? m.header?.maps(twin, true) : m.header!.modeOf(twin)) {
    m.refuse(`a[${hex(address)}] would take location ${slot >> 2}, which the shader has as well`);
  }
  return slot;
}

/** The addresses that a word may be at, each with whether it is there. A computed one is any varying that is `mapped`. */
function placesOf(m: Machine, address: Inst, mapped: (address: number) => boolean): [number, Inst][] {
  const { b } = m;
  if (address.isConstant) {
    if (address.imm % 4 !== 0) m.refuse("an attribute's address must be a multiple of 4");
    return [[address.imm, b.fn.true]];
  }
  if (m.header === null) m.refuse("an attribute's address is computed, so the environment needs a `header`");
  return everyAddress.filter(mapped).map((known) => [known, b.eq(address, known)]);
}

function chosen({ b }: Machine, places: readonly [number, Inst][], read: (address: number) => Inst): Inst {
  if (places[0]?.[1].isAllOnes) return read(places[0][0]);
  return places.reduce((rest, [address, isHere]) => b.select(isHere, b.bitcast(read(address), i32), rest), b.i32(0));
}

function vertexInput(m: Machine, address: number): Inst {
  const { b } = m;
  if (address === Attribute.vertexId) return m.builtIn("vertexIndex");
  if (address === Attribute.instanceId) return b.sub(m.builtIn("instanceIndex"), m.builtIn("baseInstance"));
  const isGeneric = address >= Attribute.generic && address < Attribute.colours;
  return isGeneric ? input(b, slotOf(m, address)) : unknown(m, address, "read");
}

function vertexOutput(m: Machine, guard: Inst, address: number, value: Inst): void {
  const { b } = m, slot = slotOf(m, address), distance = (address - Attribute.distances) / 4;
  const { clipDistances = 8 } = m.environment;
  if (slot >= 0) output(b, guard, slot, value);
  else if (distance >= 0 && distance < 8) {
    const name = distance < clipDistances ? `clipDistance.${distance}` : `cullDistance.${distance - clipDistances}`;
    setBuiltIn(b, guard, name as BuiltInOutput, value);
  } else setBuiltIn(b, guard, vertexOutputs[address] ?? unknown(m, address, "write"), value);
}

/** For each word that `ALD` or `AST` moves, where it may be. */
function transferred(m: Machine, i: Instruction, isOutput: boolean): [number, Inst][][] {
  m.requireStage("vertex", i);
  if (i.has("P")) m.refuse("only a tessellation shader has a patch");
  const { b } = m, start = b.add(m.register(i.a.index), i.a.value), end = isOutput ? Attribute.end : Attribute.colours;
  const mapped = (address: number): boolean =>
    address >= (isOutput ? Attribute.layer : Attribute.generic) && address < end && m.header!.maps(address, isOutput);
  return Array.from({ length: Number(i.get("size")) / 32 }, (_, n) => placesOf(m, b.add(start, 4 * n), mapped));
}

/** Whether the fragment shader runs once for each sample, where the hardware's centroid is that sample. */
function isPerSample(m: Machine): boolean {
  return m.environment.sampleShading ?? m.survey.readsSampleIndex;
}

/** The two halves of an offset are signed, in 4096ths of a pixel. */
function offsetIn({ b }: Machine, word: Inst): Inst[] {
  return [0, 16].map((at) =>
    b.binary(Op.fmul, b.emit(Op.stof, f32, field(b, word, at, 16, true)), 1 / 4096, Flush.both)
  );
}

/** What is linear on the screen, moved by an offset. */
function moved({ b }: Machine, value: Inst, offset: readonly Inst[] | null): Inst {
  const along = (rest: Inst, step: Inst, axis: number): Inst =>
    b.emit(Op.fma, f32, derivative(b, value, axis, false), step, rest, Flush.both);
  return offset?.reduce(along, value) ?? value;
}

/** Where in the pixel `IPA` interpolates. */
interface Place {
  readonly suffix: "" | ".centroid" | ".sample";
  readonly offset: readonly Inst[] | null;
}

/**
 * The hardware interpolates on the screen, so it gives a perspective varying over w, and the code multiplies by w. Here
 * both take the w of `fragCoord`, wherever the place is, so that they cancel.
 */
function overW(m: Machine, value: Inst): Inst {
  return m.b.binary(Op.fmul, value, m.builtIn("fragCoord.w"), Flush.both);
}

function systemValue(m: Machine, address: number, { suffix, offset }: Place): Inst {
  const { b } = m, name = fragmentInputs[address], weight = (address - Attribute.linearWeights) / 4;
  if (address === Attribute.frontFacing) return b.select(m.builtIn("frontFacing"), -1, 0);
  if (name !== undefined) {
    const value = m.builtIn(name);
    return value.type === f32 && name !== "fragCoord.w" ? moved(m, value, offset) : value;
  }
  if (weight < 0 || weight >= 6) unknown(m, address, "read");
  const [i, j] = [0, 1].map((which) => barycentric(b, which, `${weight < 3 ? "linear" : "perspective"}${suffix}`));
  const rest = b.binary(Op.fsub, b.binary(Op.fsub, b.constant(f32, 1), i, Flush.both), j, Flush.both);
  const value = [rest, i, j][weight % 3];
  return weight < 3 ? moved(m, value, offset) : overW(m, moved(m, value, offset));
}

function interpolate(m: Machine, i: Instruction, address: number, place: Place): Inst {
  const { b } = m, slot = slotOf(m, address), { suffix, offset } = place;
  if (slot < 0) return systemValue(m, address, place);
  const mode = i.has("CONSTANT") ? "flat" : m.header!.modeOf(address) ?? (i.has("SC") ? "perspective" : undefined);
  if (mode === undefined) m.refuse(`the header does not say how a[${hex(address)}] is interpolated`);
  if (mode === "flat") return input(b, slot);
  const value = offset === null ? input(b, slot, `${mode}${suffix}`) : inputAt(b, slot, mode, offset[0], offset[1]);
  return mode === "perspective" && !i.has("SC") ? overW(m, value) : value;
}

/** Gives a fragment's results, from the registers: four for each target that it writes, the sample mask, the depth. */
export function writeFragment(m: Machine): void {
  const { b, header } = m, { types = [] } = m.environment;
  let next = 0;
  for (let target = 0; target < colourTargets; target++) {
    const components = header!.componentsOf(target);
    if (components === 0) continue;
    const end = target > 0 || header!.hasSeveralColours ? target + 1 : Math.max(types.length, 1);
    for (let slot = 4 * target; slot < 4 * end; slot++) {
      if (components >> (slot & 3) & 1) output(b, b.fn.true, slot, m.register(next + (slot & 3), 0, false, f32));
    }
    next += 4;
  }
  if (header!.writesSampleMask) setBuiltIn(b, b.fn.true, "sampleMask", m.register(next));
  if (header!.writesDepth) setBuiltIn(b, b.fn.true, "depth", m.register(next + 1, 0, false, f32));
}

/** How many registers `writeFragment` may read. */
export const fragmentRegisters = 4 * colourTargets + 2;

/** The meanings of this family. */
export const attributeMeanings = {
  /** With `O` it reads back an output. A vertex stage has one vertex, whichever `c` names. */
  ALD(m, i) {
    const read = (address: number): Inst => i.has("O") ? m.get(m.outputCell(address), i32) : vertexInput(m, address);
    transferred(m, i, i.has("O")).map((places) => chosen(m, places, read)).forEach((word, n) => m.write(i.d, word, n));
  },
  AST(m, i) {
    const { b } = m;
    transferred(m, i, true).forEach((places, n) => {
      const value = m.word(i.b, n, f32);
      for (const [address, isHere] of places) {
        vertexOutput(m, b.and(m.guard, isHere), address, value);
        if (!m.survey.readsOutputs) continue;
        m.set(m.outputCell(address), b.select(isHere, value, m.get(m.outputCell(address), f32)));
      }
    });
  },
  /** Only `ALD` and `AST` can use the physical address that this gives, so the logical one serves. */
  AL2P(m, i) {
    m.requireStage("vertex", i);
    if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
    m.write(i.d, m.b.add(m.word(i.a), i.b.value));
  },
  /** `b` is the multiplier and `c` the offset. `SC` leaves the mode to the header, and gives the varying itself. */
  IPA(m, i) {
    m.requireStage("fragment", i);
    if (m.isKept(i.p) || !i.s.isTrue) m.refuse("what its predicate does is not known");
    if (i.has("STATE")) m.refuse("what `STATE` gives is not known");
    const { b } = m, address = b.add(m.register(i.has("IDX") ? i.a.index : RZ), i.a.value);
    const place: Place = {
      suffix: !i.has("CENTROID") ? "" : isPerSample(m) ? ".sample" : ".centroid",
      offset: i.has("OFFSET") ? offsetIn(m, m.word(i.c)) : null,
    };
    const places = placesOf(m, address, (known) => known !== Attribute.fog && m.header!.modeOf(known) !== undefined);
    let value = chosen(m, places, (known) => interpolate(m, i, known, place));
    if (i.has("MULTIPLY")) value = b.binary(Op.fmul, b.bitcast(value, f32), m.float(i.b), Flush.both);
    m.write(i.d, i.has("SAT") ? saturated(b, i, b.bitcast(value, f32), Flush.both) : value);
  },
  /** A varying at the first two vertices, or at the third. */
  LDTRAM(m, i) {
    m.requireStage("fragment", i);
    const { b } = m, slot = slotOf(m, i.a.value);
    if (slot < 0) unknown(m, i.a.value, "read");
    const first = parameter(b, slot, "p0"),
      other = b.binary(Op.fadd, first, parameter(b, slot, i.has("C") ? "p20" : "p10"));
    (i.has("C") ? [other, b.fn.undef(f32)] : [first, other]).forEach((value, n) => m.write(i.d, value, n));
  },
  PIXLD(m, i) {
    m.requireStage("fragment", i);
    const { b } = m, mode = i.get("mode"), { samples } = m.environment;
    if (m.isKept(i.p)) m.refuse("what it writes to a predicate is not known");
    if (mode === "MY_INDEX" || mode === "COVMASK") {
      return m.write(i.d, builtIn(b, mode === "COVMASK" ? "sampleMask" : "sampleIndex"));
    }
    if (mode !== "MSCOUNT") m.refuse(`what \`${mode}\` gives is not known`);
    m.write(i.d, b.i32(samples ?? m.refuse("the environment does not say how many `samples` a pixel has")));
  },
} satisfies Record<string, Semantics>;
