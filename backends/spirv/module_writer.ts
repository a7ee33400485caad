/** The parts of a SPIR-V module that its kernels share: ids, types, constants, variables and needs. */
import type { NumberType } from "../../ir/graphics/stage.ts";
import { bitWidth, isFloat, Type } from "../../ir/types.ts";
import { AddressingModel, BuiltIn, Decoration, MemoryModel, Spv, Storage } from "./enums.ts";
import { floatControls, Need } from "./needs.ts";
import { pushed, type Specialized, specialized } from "./reflection.ts";
import { concatenate, literalString, Words } from "./words.ts";

const magic = 0x07230203, version = 0x00010500, glslName = literalString("GLSL.std.450");

/**
 * Declares each thing once, when it is first asked for. An i8, i16 or f16 is held in a 32-bit integer whose other
 * bits are zero, so no device needs narrow arithmetic.
 */
export class ModuleWriter {
  /** One more than the highest id. */
  bound = 1;
  /** The id of the GLSL.std.450 instruction set. */
  readonly glsl: number = this.bound++;
  readonly needs: Set<Need> = new Set([Need.shader, Need.memoryModel]);
  /** The widths of the float types declared so far. */
  readonly floatWidths: number[] = [];
  readonly entryPoints: Words = new Words(16);
  readonly executionModes: Words = new Words(16);
  readonly annotations: Words = new Words(16);
  /** The functions, in pieces. */
  readonly code: Words[] = [];
  private readonly declarations = new Words(256);
  private readonly types: number[] = new Array(Type.f64 + 1).fill(0);
  private readonly words = new Map<number, number>();
  private readonly constants = new Map<number, Map<number, number>>();
  private readonly derivedTypes = new Map<number, number>();
  private readonly named = new Map<string, number>();
  private readonly firstSpecialized: number;
  /** Whether the host has f64. Otherwise one is only carried, as an i64. */
  readonly doubles: boolean;

  /** @param defaults The default of each specialisation constant; none if the module has only stages. */
  constructor(defaults: readonly number[], doubles: boolean) {
    this.doubles = doubles;
    const one = this.word(1), word = this.type(Type.i32);
    this.firstSpecialized = this.bound;
    if (defaults.length === 0) return;
    defaults.forEach((value, id) => this.decorate(this.define(Spv.SpecConstant, word, value), Decoration.SpecId, id));
    const size = this.define(Spv.SpecConstantComposite, this.vector(Type.i32, 3), this.firstSpecialized, one, one);
    this.decorate(size, Decoration.BuiltIn, BuiltIn.WorkgroupSize);
  }

  private declareType(opcode: number, ...operands: number[]): number {
    this.declarations.putAll(opcode, [this.bound, ...operands]);
    return this.bound++;
  }

  private define(opcode: number, type: number, ...operands: number[]): number {
    this.declarations.putAll(opcode, [type, this.bound, ...operands]);
    return this.bound++;
  }

  decorate(id: number, decoration: number, ...operands: number[]): void {
    this.annotations.putAll(Spv.Decorate, [id, decoration, ...operands]);
  }

  private once(name: string, declare: () => number): number {
    let id = this.named.get(name);
    if (id === undefined) this.named.set(name, id = declare());
    return id;
  }

  /** A type whose instruction has two operands, an id and a number below 2 ** 16, in either order. */
  private derivedType(opcode: number, a: number, b: number): number {
    const key = (opcode === Spv.TypePointer ? b * 0x10000 + a : a * 0x10000 + b) * 64 + opcode;
    let id = this.derivedTypes.get(key);
    if (id === undefined) this.derivedTypes.set(key, id = this.declareType(opcode, a, b));
    return id;
  }

  /** The type that holds values of an IR type. */
  type(type: Type): number {
    return this.types[type] || (this.types[type] = this.declareScalar(type));
  }

  private declareScalar(type: Type): number {
    if (type === Type.void) return this.declareType(Spv.TypeVoid);
    if (type === Type.i1) return this.declareType(Spv.TypeBool);
    if (bitWidth(type) < 32) return this.type(Type.i32);
    if (type === Type.f64 && !this.doubles) return this.type(Type.i64);
    if (type === Type.i64) this.needs.add(Need.int64);
    if (!isFloat(type)) return this.declareType(Spv.TypeInt, bitWidth(type), 0);
    if (type === Type.f64) this.needs.add(Need.float64);
    for (const need of floatControls(bitWidth(type))) this.needs.add(need);
    this.floatWidths.push(bitWidth(type));
    return this.declareType(Spv.TypeFloat, bitWidth(type));
  }

  /** The type that an integer has in memory. The caller notes what that needs. */
  sizedType(type: Type): number {
    return bitWidth(type) >= 32 ? this.type(type) : this.derivedType(Spv.TypeInt, bitWidth(type), 0);
  }

  /** The type that an integer has in global memory. */
  storedType(type: Type): number {
    if (bitWidth(type) < 32) this.needs.add(type === Type.i8 ? Need.storage8 : Need.storage16);
    return this.sizedType(type);
  }

  vector(component: Type, length: number): number {
    return this.vectorOf(this.type(component), length);
  }

  /** The same, where the component's type is given by id. */
  vectorOf(component: number, length: number): number {
    return this.derivedType(Spv.TypeVector, component, length);
  }

  /** The type of a component of an attribute, a colour or a texel. Only these are ever signed. */
  numberType(type: NumberType): number {
    return type === "sint" ? this.derivedType(Spv.TypeInt, 32, 1) : this.type(type === "float" ? Type.f32 : Type.i32);
  }

  /** The type of an image, of a sampler, or of the two together. */
  opaque(opcode: number, ...operands: number[]): number {
    return this.once(`opaque ${opcode} ${operands}`, () => this.declareType(opcode, ...operands));
  }

  /** The zero of a type that is given by id. */
  zero(type: number): number {
    return this.once(`zero ${type}`, () => this.define(Spv.ConstantNull, type));
  }

  /** A signed constant, or a vector of several. */
  signedConstant(values: readonly number[]): number {
    const type = this.numberType("sint");
    return this.once(`signed ${values}`, () => {
      if (values.length === 1) return this.define(Spv.Constant, type, values[0]);
      const parts = values.map((value) => this.signedConstant([value]));
      return this.define(Spv.ConstantComposite, this.vectorOf(type, values.length), ...parts);
    });
  }

  pointer(storage: number, pointee: number): number {
    return this.derivedType(Spv.TypePointer, storage, pointee);
  }

  /** The structure of two words that an extended multiplication gives. */
  wordPair(): number {
    const word = this.type(Type.i32);
    return this.derivedType(Spv.TypeStruct, word, word);
  }

  /** The type of an entry point. */
  kernelType(): number {
    return this.once("kernel", () => this.declareType(Spv.TypeFunction, this.type(Type.void)));
  }

  /** A 32-bit integer constant. */
  word(value: number): number {
    let id = this.words.get(value | 0);
    if (id === undefined) {
      const type = this.type(Type.i32);
      this.declarations.put3(Spv.Constant, type, id = this.bound++, value);
      this.words.set(value | 0, id);
    }
    return id;
  }

  /** The constant with these bits. */
  constant(type: Type, low: number, high = 0): number {
    if (type >= Type.i8 && type <= Type.i32 || type === Type.f16) return this.word(low);
    if (type === Type.f64 && !this.doubles) type = Type.i64;
    const wide = bitWidth(type) === 64, key = wide ? (high | 0) * 16 + type : type;
    let known = this.constants.get(key);
    if (known === undefined) this.constants.set(key, known = new Map());
    let id = known.get(low | 0);
    if (id === undefined) {
      const typeId = this.type(type);
      known.set(low | 0, id = this.bound++);
      if (type === Type.i1) this.declarations.put2(low ? Spv.ConstantTrue : Spv.ConstantFalse, typeId, id);
      else this.declarations.put(Spv.Constant, wide ? 4 : 3, typeId, id, low, high, 0);
    }
    return id;
  }

  /** A specialisation constant. */
  specialized(holds: Specialized): number {
    return this.firstSpecialized + specialized.indexOf(holds);
  }

  /** A new variable of the module. */
  variable(storage: number, type: number): number {
    return this.define(Spv.Variable, this.pointer(storage, type), storage);
  }

  /** A built-in input variable. */
  builtIn(builtIn: number, type: number): number {
    return this.once(`built-in ${builtIn}`, () => {
      const id = this.variable(Storage.Input, type);
      this.decorate(id, Decoration.BuiltIn, builtIn);
      return id;
    });
  }

  /** The variable of the push constants, which start at this offset. */
  pushConstants(start: number): number {
    return this.once(`push constants ${start}`, () => {
      const block = this.declareType(Spv.TypeStruct, ...pushed.map(() => this.type(Type.i64)));
      this.decorate(block, Decoration.Block);
      pushed.forEach((_, index) =>
        this.annotations.put4(Spv.MemberDecorate, block, index, Decoration.Offset, start + index * 8)
      );
      return this.variable(Storage.PushConstant, block);
    });
  }

  private fold(type: Type, ...operation: number[]): number {
    return this.define(Spv.SpecConstantOp, this.type(type), ...operation);
  }

  /** How many integers of a type a launch's shared memory has, once it is rounded up to 8 bytes. */
  sharedWords(word: Type): number {
    return this.once(`shared words ${word}`, () => {
      if (word !== Type.i64) {
        return this.fold(Type.i32, Spv.IMul, this.sharedWords(Type.i64), this.word(64 / bitWidth(word)));
      }
      const rounded = this.fold(Type.i32, Spv.IAdd, this.specialized("sharedBytes"), this.word(7));
      return this.fold(Type.i32, Spv.UDiv, rounded, this.word(8));
    });
  }

  /** Whether it is one or more whole vectors of this many i32, a power of two. */
  sharedIsVectorsOf(length: number): number {
    return this.once(`shared is vectors of ${length}`, () => {
      const words = this.sharedWords(Type.i32),
        rest = this.fold(Type.i32, Spv.BitwiseAnd, words, this.word(length - 1));
      const some = this.fold(Type.i1, Spv.INotEqual, words, this.word(0));
      return this.fold(Type.i1, Spv.LogicalAnd, some, this.fold(Type.i1, Spv.IEqual, rest, this.word(0)));
    });
  }

  /** The type of shared memory as such words. It has one even if the launch has none: SPIR-V has no empty array. */
  private sharedArray(word: Type): number {
    const words = this.sharedWords(word), empty = this.fold(Type.i1, Spv.IEqual, words, this.word(0));
    return this.declareType(
      Spv.TypeArray,
      this.sizedType(word),
      this.fold(Type.i32, Spv.Select, empty, this.word(1), words),
    );
  }

  /** Shared memory as one array. */
  sharedMemory(word: Type): number {
    return this.once(`shared ${word}`, () => this.variable(Storage.Workgroup, this.sharedArray(word)));
  }

  /** Shared memory as a block with one array in it. The blocks of all widths overlap. */
  sharedView(word: Type): number {
    return this.once(`shared view ${word}`, () => {
      this.needs.add(Need.sharedViews);
      if (bitWidth(word) < 32) this.needs.add(word === Type.i8 ? Need.shared8 : Need.shared16);
      const array = this.sharedArray(word), block = this.declareType(Spv.TypeStruct, array);
      const variable = this.variable(Storage.Workgroup, block);
      this.decorate(array, Decoration.ArrayStride, bitWidth(word) >> 3);
      this.decorate(block, Decoration.Block);
      this.annotations.put4(Spv.MemberDecorate, block, 0, Decoration.Offset, 0);
      this.decorate(variable, Decoration.Aliased);
      return variable;
    });
  }

  /** A word of shared memory beside the kernel's own. */
  sharedCounter(): number {
    return this.once("shared counter", () => this.variable(Storage.Workgroup, this.type(Type.i32)));
  }

  /** The type of an array, whose elements' type is given by id. */
  array(element: number, length: number): number {
    return this.once(`array ${element} ${length}`, () => this.declareType(Spv.TypeArray, element, this.word(length)));
  }

  /** The binary module. */
  finish(): Uint8Array {
    const head = new Words(64), needs = [...this.needs];
    for (const capability of new Set(needs.map((need) => need.capability))) head.put1(Spv.Capability, capability);
    for (const { definedBy } of needs) {
      if (definedBy !== undefined) head.putAll(Spv.Extension, literalString(definedBy));
    }
    head.putAll(Spv.ExtInstImport, [this.glsl, ...glslName]);
    const addressing = this.needs.has(Need.addresses)
      ? AddressingModel.PhysicalStorageBuffer64
      : AddressingModel.Logical;
    head.put2(Spv.MemoryModel, addressing, MemoryModel.Vulkan);
    const sections = [head, this.entryPoints, this.executionModes, this.annotations, this.declarations, ...this.code];
    return concatenate([magic, version, 0, this.bound, 0], sections);
  }
}
