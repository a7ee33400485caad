/** Parses the 64 bytes that tell the hardware how to start a kernel. Fields are named as in LLVM's AMDGPU guide. */

/** The bytes in a kernel descriptor. */
export const DESCRIPTOR_SIZE = 64;

/** The user SGPRs that a kernel asks for. The enabled ones are packed from s0, in this order. */
export interface UserSgprs {
  /** 4 registers. */
  readonly privateSegmentBuffer: boolean;
  /** 2 registers, as are the next four. */
  readonly dispatchPtr: boolean;
  readonly queuePtr: boolean;
  readonly kernargSegmentPtr: boolean;
  readonly dispatchId: boolean;
  readonly flatScratchInit: boolean;
  /** 1 register. */
  readonly privateSegmentSize: boolean;
}

/** The system SGPRs that a kernel asks for, one register each. They are packed from `userSgprCount`, in this order. */
export interface SystemSgprs {
  readonly workgroupIdX: boolean;
  readonly workgroupIdY: boolean;
  readonly workgroupIdZ: boolean;
  readonly workgroupInfo: boolean;
  readonly privateSegmentWaveOffset: boolean;
}

/** The float mode that a kernel starts in. */
export interface FloatModeFields {
  /** 0 to nearest even, 1 up, 2 down, 3 towards zero. */
  readonly floatRoundMode32: number;
  readonly floatRoundMode16And64: number;
  /** Bit 0 keeps denormal inputs, and bit 1 denormal results. */
  readonly floatDenormMode32: number;
  readonly floatDenormMode16And64: number;
  readonly dx10Clamp: boolean;
  readonly ieeeMode: boolean;
}

/** The fields of COMPUTE_PGM_RSRC1. */
export interface Rsrc1 extends FloatModeFields {
  readonly granulatedVgprCount: number;
  readonly granulatedSgprCount: number;
  readonly priority: number;
  readonly fp16Overflow: boolean;
  readonly workgroupProcessorMode: boolean;
  readonly memoryOrdered: boolean;
  readonly forwardProgress: boolean;
}

/** The fields of COMPUTE_PGM_RSRC2. */
export interface Rsrc2 {
  readonly userSgprCount: number;
  readonly trapHandler: boolean;
  readonly systemSgprs: SystemSgprs;
  /** How many work-item ids, 1 to 3, arrive in VGPRs. */
  readonly workitemIds: number;
  readonly granulatedLdsSize: number;
  /** Seven bits that enable the float and divide-by-zero exceptions. */
  readonly exceptions: number;
}

/** A kernel descriptor. */
export interface KernelDescriptor extends Rsrc1, Rsrc2 {
  /** The address of the kernel's first instruction. */
  readonly entry: number;
  readonly groupSegmentSize: number;
  readonly privateSegmentSize: number;
  /** 0 where the producer left it out, as older ones do. */
  readonly kernargSize: number;
  readonly rsrc1: number;
  readonly rsrc2: number;
  readonly rsrc3: number;
  /** Where registers are unified, the first that is an accumulation register. */
  readonly accumOffset: number;
  readonly userSgprs: UserSgprs;
  readonly waveSize: 32 | 64;
  readonly usesDynamicStack: boolean;
  readonly kernargPreloadDwords: number;
  readonly kernargPreloadOffset: number;
}

function bits(word: number, first: number, width: number): number {
  return word >>> first & (1 << width) - 1;
}

function bit(word: number, index: number): boolean {
  return bits(word, index, 1) === 1;
}

/** The fields of a value of COMPUTE_PGM_RSRC1. */
export function parseRsrc1(word: number): Rsrc1 {
  return {
    granulatedVgprCount: bits(word, 0, 6),
    granulatedSgprCount: bits(word, 6, 4),
    priority: bits(word, 10, 2),
    floatRoundMode32: bits(word, 12, 2),
    floatRoundMode16And64: bits(word, 14, 2),
    floatDenormMode32: bits(word, 16, 2),
    floatDenormMode16And64: bits(word, 18, 2),
    dx10Clamp: bit(word, 21),
    ieeeMode: bit(word, 23),
    fp16Overflow: bit(word, 26),
    workgroupProcessorMode: bit(word, 29),
    memoryOrdered: bit(word, 30),
    forwardProgress: bit(word, 31),
  };
}

/** The fields of a value of COMPUTE_PGM_RSRC2. */
export function parseRsrc2(word: number): Rsrc2 {
  return {
    userSgprCount: bits(word, 1, 5),
    trapHandler: bit(word, 6),
    systemSgprs: {
      workgroupIdX: bit(word, 7),
      workgroupIdY: bit(word, 8),
      workgroupIdZ: bit(word, 9),
      workgroupInfo: bit(word, 10),
      privateSegmentWaveOffset: bit(word, 0),
    },
    workitemIds: Math.min(bits(word, 11, 2) + 1, 3),
    granulatedLdsSize: bits(word, 15, 9),
    exceptions: bits(word, 24, 7),
  };
}

/** Parses the `DESCRIPTOR_SIZE` bytes that are loaded at `address`. */
export function parseKernelDescriptor(bytes: Uint8Array, address: number): KernelDescriptor {
  const view = new DataView(bytes.buffer, bytes.byteOffset, DESCRIPTOR_SIZE);
  const word = (offset: number): number => view.getUint32(offset, true);
  const properties = word(56);
  return {
    entry: address + word(16) + view.getInt32(20, true) * 2 ** 32,
    groupSegmentSize: word(0),
    privateSegmentSize: word(4),
    kernargSize: word(8),
    rsrc3: word(44),
    accumOffset: (bits(word(44), 0, 6) + 1) * 4,
    rsrc1: word(48),
    rsrc2: word(52),
    ...parseRsrc1(word(48)),
    ...parseRsrc2(word(52)),
    userSgprs: {
      privateSegmentBuffer: bit(properties, 0),
      dispatchPtr: bit(properties, 1),
      queuePtr: bit(properties, 2),
      kernargSegmentPtr: bit(properties, 3),
      dispatchId: bit(properties, 4),
      flatScratchInit: bit(properties, 5),
      privateSegmentSize: bit(properties, 6),
    },
    waveSize: bit(properties, 10) ? 32 : 64,
    usesDynamicStack: bit(properties, 11),
    kernargPreloadDwords: bits(properties, 16, 7),
    kernargPreloadOffset: bits(properties, 23, 9),
  };
}
