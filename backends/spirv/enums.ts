/** The numbers of the SPIR-V 1.5 specification that this back end uses, under the specification's names. */

/** Opcodes. */
export const Spv = {
  Extension: 10,
  ExtInstImport: 11,
  ExtInst: 12,
  MemoryModel: 14,
  EntryPoint: 15,
  ExecutionMode: 16,
  Capability: 17,
  TypeVoid: 19,
  TypeBool: 20,
  TypeInt: 21,
  TypeFloat: 22,
  TypeVector: 23,
  TypeArray: 28,
  TypeStruct: 30,
  TypePointer: 32,
  TypeFunction: 33,
  ConstantTrue: 41,
  ConstantFalse: 42,
  Constant: 43,
  SpecConstant: 50,
  SpecConstantComposite: 51,
  SpecConstantOp: 52,
  Function: 54,
  FunctionEnd: 56,
  Variable: 59,
  Load: 61,
  Store: 62,
  AccessChain: 65,
  Decorate: 71,
  MemberDecorate: 72,
  CompositeConstruct: 80,
  CompositeExtract: 81,
  CopyObject: 83,
  ConvertFToU: 109,
  ConvertFToS: 110,
  ConvertSToF: 111,
  ConvertUToF: 112,
  UConvert: 113,
  SConvert: 114,
  FConvert: 115,
  ConvertUToPtr: 120,
  Bitcast: 124,
  IAdd: 128,
  FAdd: 129,
  ISub: 130,
  FSub: 131,
  IMul: 132,
  FMul: 133,
  UDiv: 134,
  SDiv: 135,
  FDiv: 136,
  UMod: 137,
  UMulExtended: 151,
  SMulExtended: 152,
  IsNan: 156,
  LogicalNotEqual: 165,
  LogicalOr: 166,
  LogicalAnd: 167,
  LogicalNot: 168,
  Select: 169,
  IEqual: 170,
  INotEqual: 171,
  ULessThan: 176,
  SLessThan: 177,
  ULessThanEqual: 178,
  SLessThanEqual: 179,
  FOrdEqual: 180,
  FOrdNotEqual: 182,
  FOrdLessThan: 184,
  FOrdLessThanEqual: 188,
  ShiftRightLogical: 194,
  ShiftRightArithmetic: 195,
  ShiftLeftLogical: 196,
  BitwiseOr: 197,
  BitwiseXor: 198,
  BitwiseAnd: 199,
  Not: 200,
  BitReverse: 204,
  BitCount: 205,
  ControlBarrier: 224,
  MemoryBarrier: 225,
  AtomicLoad: 227,
  AtomicStore: 228,
  AtomicExchange: 229,
  AtomicCompareExchange: 230,
  AtomicIAdd: 234,
  AtomicISub: 235,
  AtomicSMin: 236,
  AtomicUMin: 237,
  AtomicSMax: 238,
  AtomicUMax: 239,
  AtomicAnd: 240,
  AtomicOr: 241,
  AtomicXor: 242,
  Phi: 245,
  LoopMerge: 246,
  SelectionMerge: 247,
  Label: 248,
  Branch: 249,
  BranchConditional: 250,
  Return: 253,
  GroupNonUniformAny: 335,
  GroupNonUniformBroadcastFirst: 338,
  GroupNonUniformBallot: 339,
  GroupNonUniformBallotBitExtract: 341,
  GroupNonUniformShuffle: 345,
  AtomicFAddEXT: 6035,
} as const;

/** Instructions of the GLSL.std.450 set. */
export const Glsl = {
  RoundEven: 2,
  Trunc: 3,
  FAbs: 4,
  Floor: 8,
  Ceil: 9,
  Sin: 13,
  Exp2: 29,
  Log2: 30,
  Sqrt: 31,
  InverseSqrt: 32,
  UMin: 38,
  SMin: 39,
  UMax: 41,
  SMax: 42,
  Fma: 50,
  FindILsb: 73,
  FindUMsb: 75,
  NMin: 79,
  NMax: 80,
} as const;

/** Capabilities. */
export const Capability = {
  Shader: 1,
  Float64: 10,
  Int64: 11,
  Int64Atomics: 12,
  GroupNonUniform: 61,
  GroupNonUniformVote: 62,
  GroupNonUniformBallot: 64,
  GroupNonUniformShuffle: 65,
  StorageBuffer16BitAccess: 4433,
  SignedZeroInfNanPreserve: 4466,
  RoundingModeRTE: 4467,
  StorageBuffer8BitAccess: 4448,
  VulkanMemoryModel: 5345,
  PhysicalStorageBufferAddresses: 5347,
  AtomicFloat32AddEXT: 6033,
} as const;

/** Storage classes. */
export const Storage = { Input: 1, Workgroup: 4, Function: 7, PushConstant: 9, PhysicalStorageBuffer: 5349 } as const;

/** Decorations. */
export const Decoration = { SpecId: 1, Block: 2, BuiltIn: 11, Offset: 35, NoContraction: 42 } as const;

/** Built-in variables. */
export const BuiltIn = {
  NumWorkgroups: 24,
  WorkgroupSize: 25,
  WorkgroupId: 26,
  LocalInvocationIndex: 29,
  SubgroupId: 40,
  SubgroupLocalInvocationId: 41,
} as const;

/** Execution models. */
export const ExecutionModel = { GLCompute: 5 } as const;

/** Execution modes. */
export const ExecutionMode = { LocalSize: 17, SignedZeroInfNanPreserve: 4461, RoundingModeRTE: 4462 } as const;

/** Addressing models. */
export const AddressingModel = { Logical: 0, PhysicalStorageBuffer64: 5348 } as const;

/** Memory models. */
export const MemoryModel = { Vulkan: 3 } as const;

/** Scopes. `QueueFamily` spans every workgroup of a dispatch, and unlike `Device` it needs no feature of its own. */
export const SpvScope = { Workgroup: 2, Subgroup: 3, QueueFamily: 5 } as const;

/** The bits of memory semantics. */
export const Semantics = {
  Relaxed: 0,
  AcquireRelease: 0x8,
  UniformMemory: 0x40,
  WorkgroupMemory: 0x100,
  MakeAvailable: 0x2000,
  MakeVisible: 0x4000,
} as const;

/** The bits of a load's or a store's memory operands. */
export const MemoryOperand = {
  Volatile: 0x1,
  Aligned: 0x2,
  MakePointerAvailable: 0x8,
  MakePointerVisible: 0x10,
  NonPrivatePointer: 0x20,
} as const;
