/** Reads what a SPIR-V module from another compiler declares: its stage, its locations and its descriptors. */
import type { Location } from "../../ir/graphics/interface.ts";
import type { ImageShape } from "../../ir/graphics/plan.ts";
import { locationCount, type NumberType } from "../../ir/graphics/stage.ts";
import { LaunchError, padded } from "../launch.ts";
import type { Outline, Shader, Wanted } from "./shader.ts";

const Opcode = {
  entryPoint: 15,
  executionMode: 16,
  int: 21,
  float: 22,
  vector: 23,
  matrix: 24,
  image: 25,
  sampler: 26,
  sampledImage: 27,
  array: 28,
  struct: 30,
  pointer: 32,
  constant: 43,
  specConstant: 50,
  function: 54,
  variable: 59,
  decorate: 71,
  memberDecorate: 72,
};
const Decoration = { bufferBlock: 3, builtIn: 11, location: 30, component: 31, binding: 33, set: 34, offset: 35 };
const Storage = { input: 1, output: 3, pushConstant: 9, storageBuffer: 12 };
const kinds: Record<number, Outline["kind"] | undefined> = { 0: "vertex", 4: "fragment", 5: "compute" };
const magic = 0x07230203, headerWords = 5, localSize = 17, position = 0, deepestType = 16;

/** A module's declarations. */
export interface Declarations extends Outline {
  readonly descriptors: readonly Wanted[];
  /** The offset of the last of its push constants; null if it has none. */
  readonly lastConstant: number | null;
}

/** Whether bytes start as SPIR-V does. */
export function isSpirv(bytes: Uint8Array): boolean {
  return bytes.length >= 4 && new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true) === magic;
}

/** The instructions before a module's first function. */
class Preamble {
  /** Each one's opcode, and then its operands. */
  private readonly instructions: Uint32Array[] = [];
  /** Types and constants by id: the opcode, and the operands after the id. */
  private readonly defined = new Map<number, readonly number[]>();
  private readonly decorations = new Map<string, number>();

  constructor(private readonly shader: Shader) {
    if (!isSpirv(shader.code) || shader.code.length % 4 !== 0) this.refuse("is not valid SPIR-V");
    const words = new Uint32Array(new Uint8Array(shader.code).buffer);
    for (let at = headerWords, length = 0; (words[at] & 0xffff) !== Opcode.function; at += length) {
      length = words[at] >>> 16;
      if (length === 0 || at + length >= words.length) this.refuse(`is not valid SPIR-V: it breaks off at word ${at}`);
      const opcode = words[at] &= 0xffff, instruction = words.subarray(at, at + length), [, a, b, c, d] = instruction;
      this.instructions.push(instruction);
      if (opcode >= Opcode.int && opcode <= Opcode.pointer) this.defined.set(a, [opcode, ...instruction.subarray(2)]);
      else if (opcode === Opcode.constant || opcode === Opcode.specConstant) this.defined.set(b, [opcode, c]);
      else if (opcode === Opcode.decorate) this.decorations.set(`${a} ${b}`, c ?? 0);
      else if (opcode === Opcode.memberDecorate) this.decorations.set(`${a}.${b} ${c}`, d ?? 0);
    }
  }

  refuse(reason: string): never {
    throw new LaunchError("shaders", `${this.shader.name} ${reason}`);
  }

  all(opcode: number): Uint32Array[] {
    return this.instructions.filter((each) => each[0] === opcode).map((each) => each.subarray(1));
  }

  definition(id: number): readonly number[] {
    return this.defined.get(id) ??
      this.refuse(`is not valid SPIR-V: %${id} is not the type or constant that it should be`);
  }

  /** A decoration of an id, or of a member such as `12.0`. */
  decoration(of: number | string, name: keyof typeof Decoration): number | undefined {
    return this.decorations.get(`${of} ${Decoration[name]}`);
  }

  /** The decoration of each member of a type. */
  ofMembers(type: number, name: keyof typeof Decoration): (number | undefined)[] {
    return this.definition(type).slice(1).map((_, member) => this.decoration(`${type}.${member}`, name));
  }

  numberType(scalar: number): NumberType {
    const [opcode, , signed] = this.definition(scalar);
    return opcode === Opcode.float ? "float" : signed ? "sint" : "uint";
  }
}

/** Adds the locations that a variable takes to `found`. */
function addLocations(module: Preamble, variable: number, pointee: number, found: Location[]): void {
  let location = module.decoration(variable, "location") ?? 0, steps = 0;
  const first = module.decoration(variable, "component") ?? 0;
  function visit(type: number, depth: number): void {
    const [opcode, ...operands] = module.definition(type), [element, count] = operands;
    if (location >= locationCount || depth > deepestType || ++steps > locationCount * deepestType) {
      module.refuse(`goes past the last location, ${locationCount - 1}`);
    }
    if (opcode === Opcode.struct) {
      module.ofMembers(type, "location").forEach((given, member) => {
        location = given ?? location;
        visit(operands[member], depth + 1);
      });
    } else if (opcode === Opcode.array || opcode === Opcode.matrix) {
      for (let n = opcode === Opcode.array ? module.definition(count)[1] : count; n > 0; n--) visit(element, depth + 1);
    } else {
      const [scalar, width] = opcode === Opcode.vector ? [element, count] : [type, 1];
      if (module.definition(scalar)[1] === 64) module.refuse(`has 64-bit numbers at location ${location}`);
      const components = (found[location]?.components ?? 0) | (1 << width) - 1 << first;
      found[location] = { location, components, type: module.numberType(scalar) };
      location++;
    }
  }
  visit(pointee, 0);
}

function wantedOf(module: Preamble, variable: number, pointee: number, storage: number): Wanted {
  const slot = { set: module.decoration(variable, "set") ?? 0, binding: module.decoration(variable, "binding")! };
  const [opcode, inner] = module.definition(pointee), combined = opcode === Opcode.sampledImage;
  if (opcode === Opcode.sampler) return { ...slot, type: "SAMPLER" };
  if (opcode === Opcode.struct) {
    const stores = storage === Storage.storageBuffer || module.decoration(pointee, "bufferBlock") !== undefined;
    return { ...slot, type: stores ? "STORAGE_BUFFER" : "UNIFORM_BUFFER" };
  }
  const [kind, scalar, dimension, depth, arrayed, multisampled, sampled] = module.definition(
    combined ? inner : pointee,
  );
  const base = ["1d", "2d", "3d", "cube", undefined, "buffer"][dimension], stores = sampled === 2;
  if (kind !== Opcode.image || base === undefined) {
    module.refuse(
      `has at slot [${slot.set}, ${slot.binding}] an array or another kind of descriptor that no scene gives`,
    );
  }
  const shape = `${base}${multisampled ? "Multisample" : ""}${arrayed ? "Array" : ""}` as ImageShape;
  const image = { shape, texel: module.numberType(scalar) };
  if (base === "buffer") return { ...slot, image, type: stores ? "STORAGE_TEXEL_BUFFER" : "UNIFORM_TEXEL_BUFFER" };
  if (combined) return { ...slot, image, type: "COMBINED_IMAGE_SAMPLER", compares: depth === 1 || undefined };
  return { ...slot, image, type: stores ? "STORAGE_IMAGE" : "SAMPLED_IMAGE" };
}

/** The declarations of a module that has one entry point. Throws a `LaunchError`. */
export function declarationsOf(shader: Shader): Declarations {
  const module: Preamble = new Preamble(shader),
    [entry, another] = module.all(Opcode.entryPoint),
    kind = kinds[entry?.[0]];
  if (kind === undefined || another) module.refuse("must have one entry point: a vertex, fragment or compute shader");
  const [entryPoint] = new TextDecoder().decode(entry.subarray(2)).split("\0");
  const inputs: Location[] = [], outputs: Location[] = [], descriptors: Wanted[] = [];
  let writesPosition = false, lastConstant: number | null = null;
  for (const [pointer, variable, storage] of module.all(Opcode.variable)) {
    const pointee = module.definition(pointer)[2];
    if (storage === Storage.input || storage === Storage.output) {
      const builtIn = module.decoration(variable, "builtIn");
      const builtIns = builtIn === undefined ? module.ofMembers(pointee, "builtIn") : [builtIn];
      if (builtIns[0] !== undefined) writesPosition ||= builtIns.includes(position);
      else addLocations(module, variable, pointee, storage === Storage.input ? inputs : outputs);
    } else if (storage === Storage.pushConstant) {
      lastConstant = module.ofMembers(pointee, "offset").reduce(
        (last: number, offset = 0) => Math.max(last, offset),
        0,
      );
    } else if (module.decoration(variable, "binding") !== undefined) {
      descriptors.push(wantedOf(module, variable, pointee, storage));
    }
  }
  const size = module.all(Opcode.executionMode).find(([, mode]) => mode === localSize);
  return {
    name: shader.name,
    code: shader.code,
    entryPoint,
    kind,
    inputs: inputs.filter(Boolean),
    outputs: outputs.filter(Boolean),
    writesPosition,
    block: size ? padded([...size.subarray(2)]) : null,
    descriptors,
    lastConstant,
  };
}
