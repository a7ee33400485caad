/**
 * A decoded AMD instruction, normalised so that its reader need not know the encoding or the generation. Operands are
 * the codes of `operand.ts`, and `NONE` where there is none. Fields that a format lacks keep their neutral defaults.
 *
 * | format | fields |
 * | --- | --- |
 * | sop1, sop2, sopc | `dst`, `src0`, `src1`, `literal`. SCC and EXEC are never operands. `s_fmac`, `s_fmamk` and `s_fmaak` have `src2`; `s_set_gpr_idx_on` and `s_sendmsg_rtn` have `simm16`. |
 * | sopk | `simm16`. The register is `dst` if written and `src0` if read (both for `s_addk`, `s_mulk`, `s_cmovk` and `s_subvector_loop`). `s_setreg_imm32_b32` has `src0 = LITERAL`. |
 * | sopp | `simm16`; see `branchTarget`. |
 * | smem | `dst` (loads) or `data` (stores), `base` (an address, or a V# for `s_buffer_`), `soffset` (`NULL` for none), `offset`, flags. |
 * | vop1, vop2, vopc, vop3, vop3p | `dst`, `sdst`, `src0` to `src2`, `literal`, modifiers, and the SDWA or DPP fields. |
 * | vopd | As vop2. The instruction is the first half, and has the other in `second`. Both read before either writes. |
 * | ds | `dst`, `addr`, `data`, `data1`, `offset` (16 bits), `GDS`. Two-address forms have `offset` and `offset1`, 8 bits each and not yet scaled. |
 * | flat, global, scratch | `dst`, `addr`, `data`, `base` (saddr), `offset`, flags. `addr` is two dwords for flat, and for global with no `base`; else one. |
 * | mubuf, mtbuf | `dst`, `data`, `addr` (index, then offset; or the 64 bits of `ADDR64`), `base` (the V#), `soffset`, `offset`, `bufferFormat`, flags. |
 * | mimg | `dst`, `data`, `addr` or `nsa`, `base` (the T#), `sampler`, `dmask`, `dim`, flags. |
 * | exp | `target`, `dmask` (the enables), `src0` to `src3` (the register of each enabled channel), flags. |
 * | vintrp | `dst`, `src0`, `attribute`, `channel`; `v_interp_mov_f32` has its parameter in `target`. |
 * | vinterp | `dst`, `src0` to `src2`, `neg`, `opSel`, `clamp`, `wait`. |
 * | ldsdir | `dst`, `attribute`, `channel`, `wait`. |
 *
 * In the vector ALU:
 * - `sdst` is a lane mask that is written: a carry-out or a compare's result. It is `VCC_LO` where that is implicit.
 *   `v_cmpx_` has none from gfx10 on, where it writes EXEC alone. `v_readlane` and `v_readfirstlane` have a scalar `dst`.
 * - `src2` is the mask of `v_cndmask` and the carry-in of `v_add_co_ci` (`VCC_LO` where implicit), and equals `dst`
 *   for the accumulating `v_fmac`, `v_pk_fmac` and `v_dot*c`. `v_div_fmas` reads VCC without naming it.
 * - `v_fmamk` is `src0 * LITERAL + src2`, and `v_fmaak` is `src0 * src1 + LITERAL`.
 * - The sources of `v_fma_mix*` have the type `f16`, but are f32 wherever their bit of `opSelHi` is clear.
 * - The high half of a register, as in `v1.h`, is a bit of `opSel` in every encoding.
 * - `v_swap_b32` and `v_swaprel_b32` also write `src0`.
 *
 * An atomic has a `dst` only when it returns the old value. A load to LDS has none. On gfx12, `scope` and
 * `hint` take the place of the flags `GLC`, `SLC` and `DLC`.
 */
import type { SymbolicNames } from "./encoding.ts";
import type { Generation } from "./generation.ts";
import { NONE, type OperandType } from "./operand.ts";

/** The lanes in a wave. */
export type WaveSize = 32 | 64;

/** The family that an opcode belongs to. A VOP1, VOP2 or VOPC opcode keeps its family when encoded as VOP3. */
export type Format =
  | "sop1"
  | "sop2"
  | "sopk"
  | "sopc"
  | "sopp"
  | "smem"
  | "vop1"
  | "vop2"
  | "vopc"
  | "vop3"
  | "vop3p"
  | "vopd"
  | "vintrp"
  | "vinterp"
  | "ldsdir"
  | "ds"
  | "flat"
  | "global"
  | "scratch"
  | "mubuf"
  | "mtbuf"
  | "mimg"
  | "exp"
  | "invalid";

/** How a vector ALU instruction was encoded; all others are `plain`. VOP3 and VOP3P with no DPP are `e64`. */
export type Variant = "plain" | "e32" | "e64" | "sdwa" | "dpp16" | "dpp8" | "dual";

/** The values of `OperandFile`. */
export const OPERAND_FILES = [
  "vector",
  "scalar",
  "register",
  "any",
  "accumulator",
  "addend",
  "dst",
  "literal",
] as const;

/**
 * What an operand may be: `vector` a VGPR, `scalar` anything else, `register` a scalar that is no constant, or `any`.
 * A vector register is an AGPR in an `accumulator`. An `addend`, of a matrix product, is a vector register or a
 * constant. `dst` is always the same as the destination, and `literal` always the literal.
 */
export type OperandFile = typeof OPERAND_FILES[number];

/** An operand of an opcode. One that the opcode lacks has the type `none` and no dwords. */
export interface OperandInfo {
  readonly file: OperandFile;
  readonly type: OperandType;
  /** Its width in wave 32. */
  readonly dwords: number;
  /** Its width in wave 64, which differs for lane masks and matrices. */
  readonly dwords64: number;
  /** Whether a vector register here is one half, as in `v1.l`: the short encodings then reach only v0 to v127. */
  readonly half: boolean;
}

/** One operation of one generation, whatever its encoding. */
export interface Opcode {
  /** Its index in the table's `opcodes`. */
  readonly id: number;
  /** LLVM's mnemonic, with no `_e32`, `_e64`, `_sdwa` or `_dpp`. */
  readonly name: string;
  /**
   * What it does, in the same words for every generation: the mnemonic that gfx1030 has for the operation, or else
   * one of its own. The `v_add_u32` of gfx8 means `v_add_co_u32`, and that of gfx9 `v_add_nc_u32`.
   */
  readonly meaning: string;
  readonly generation: Generation;
  readonly format: Format;
  /** Whether a 16-bit result leaves the other half of its register as it was. Otherwise that becomes zero. */
  readonly keepsHighHalf: boolean;
  /** For an atomic, what it returns when asked to. */
  readonly dst: OperandInfo;
  readonly sdst: OperandInfo;
  readonly src0: OperandInfo;
  readonly src1: OperandInfo;
  readonly src2: OperandInfo;
  /** What a store or an atomic sends to memory. A compare-and-swap outside LDS holds both values here. */
  readonly data: OperandInfo;
  /** The second data operand of an LDS instruction. */
  readonly data1: OperandInfo;
  /** Its width varies with the instruction; see `Instruction.addrDwords`. */
  readonly addr: OperandInfo;
  readonly base: OperandInfo;
  /** The encodings that it has. */
  readonly variants: readonly Variant[];
  /** Its generation's names for the numbers in immediates. */
  readonly names: SymbolicNames;
}

/** The bits of `Instruction.flags`. */
export const Flag = {
  GLC: 1 << 0,
  SLC: 1 << 1,
  DLC: 1 << 2,
  OFFEN: 1 << 3,
  IDXEN: 1 << 4,
  LDS: 1 << 5,
  TFE: 1 << 6,
  GDS: 1 << 7,
  UNORM: 1 << 8,
  R128: 1 << 9,
  LWE: 1 << 10,
  A16: 1 << 11,
  D16: 1 << 12,
  DONE: 1 << 13,
  COMPR: 1 << 14,
  VM: 1 << 15,
  HIGH: 1 << 16,
  ADDR64: 1 << 17,
  DA: 1 << 18,
  /** Coherent with the whole system, on gfx90a. gfx942 calls it `sc1`, `GLC` `sc0`, and `SLC` `nt`. */
  SCC: 1 << 19,
  ROW_EN: 1 << 20,
  WAIT_VM_VSRC: 1 << 21,
  // These say how operands were encoded; the operands already show their effect.
  IMM: 1 << 22,
  SOE: 1 << 23,
  SVE: 1 << 24,
  ACC: 1 << 25,
  ACC0: 1 << 26,
  ACC1: 1 << 27,
} as const;

/** The values of `Instruction.scope`: who must see an access. */
export const CacheScope = { CU: 0, SE: 1, DEV: 2, SYS: 3 } as const;

/** The part of a register that SDWA reads or writes. */
export const Select = { BYTE_0: 0, BYTE_1: 1, BYTE_2: 2, BYTE_3: 3, WORD_0: 4, WORD_1: 5, DWORD: 6 } as const;

/** What SDWA does with the rest of the destination. */
export const Unused = { PAD: 0, SEXT: 1, PRESERVE: 2 } as const;

/** The values of `Instruction.dppControl`. A name that takes an amount is the value for an amount of 0. */
export const Dpp = {
  /** 0x00 to 0xff: two bits for each lane of a quad. */
  QUAD_PERM: 0x000,
  ROW_SHL: 0x100,
  ROW_SHR: 0x110,
  ROW_ROR: 0x120,
  /** gfx8 and gfx9 move a whole wave by one lane. */
  WAVE_SHL: 0x130,
  WAVE_ROL: 0x134,
  WAVE_SHR: 0x138,
  WAVE_ROR: 0x13c,
  ROW_MIRROR: 0x140,
  ROW_HALF_MIRROR: 0x141,
  /** Only gfx8 and gfx9 have these. */
  ROW_BCAST15: 0x142,
  ROW_BCAST31: 0x143,
  /** gfx90a calls it `row_newbcast`. */
  ROW_SHARE: 0x150,
  ROW_XMASK: 0x160,
} as const;

/** One instruction. The decoder fills it in, and nothing changes it afterwards. */
export class Instruction {
  address: number;
  /** In bytes, with the literal. */
  size = 4;
  /** Of the format `invalid` for words that are no instruction at all; `literal` is then the first of them. */
  opcode: Opcode;
  variant: Variant = "plain";
  /** Whether it is encoded as VOP3 or VOP3P, with or without DPP. */
  long = false;
  /** The other half of a dual instruction. Its faults are also those of the first. */
  second: Instruction | undefined = undefined;
  /** Why this must not be executed (an unknown opcode, a bit that means nothing here), or "" if it is sound. */
  invalid = "";
  /** Whether it is so far from valid that a disassembler shows its first word as data. */
  malformed = false;

  /** The registers written by name are `dstDwords` from `dst` and `sdstDwords` from `sdst`; 0 for `NONE`. */
  dst = NONE;
  dstDwords = 0;
  sdst = NONE;
  sdstDwords = 0;
  src0 = NONE;
  src1 = NONE;
  src2 = NONE;
  src3 = NONE;
  /** The 32 bits of every `LITERAL` operand, as a signed int; `constantLow` and `constantHigh` widen it. */
  literal = 0;
  /** Sign-extended. The unsigned compares and bit fields take `simm16 & 0xffff`. */
  simm16 = 0;

  /** Bit n is for source n. In VOP3P `neg` is neg_lo; `v_fma_mix*` has `abs` and `neg`, and no `negHi`. */
  abs = 0;
  neg = 0;
  negHi = 0;
  /** Bit n picks the high half of source n, and bit 3 that of `dst`. For `v_permlane*`, bit 0 is FI and 1 BOUND_CTRL. */
  opSel = 0;
  /** VOP3P: bit n picks the half of source n for the high result. It is 7 where a packed opcode has no such field. */
  opSelHi = 0;
  clamp = false;
  /** 0 none, 1 times 2, 2 times 4, 3 halved. */
  omod = 0;

  /** SDWA: values of `Select` and `Unused`. Bit n of `sext` sign-extends the selected part of source n. */
  dstSel: number = Select.DWORD;
  dstUnused: number = Unused.PAD;
  src0Sel: number = Select.DWORD;
  src1Sel: number = Select.DWORD;
  sext = 0;

  /** For `dpp16`, see `Dpp`. For `dpp8`, eight selects of three bits, lane 0 lowest. */
  dppControl = 0;
  rowMask = 0xf;
  bankMask = 0xf;
  /** The encoded bit: when set, a lane whose source is out of range or inactive reads 0 instead of being skipped. */
  boundCtrl = false;
  /** FI: inactive lanes can be read. */
  fetchInactive = false;

  /** The first VGPR of the address, and how many it has. */
  addr = NONE;
  addrDwords = 0;
  data = NONE;
  data1 = NONE;
  /** The first scalar register of the base address or resource descriptor. */
  base = NONE;
  /** A scalar operand added to the address; `NULL` adds nothing. */
  soffset = NONE;
  /** In bytes, except in two-address LDS forms; sign-extended where the field is signed. */
  offset = 0;
  offset1 = 0;
  /** Bits of `Flag`. */
  flags = 0;
  /** gfx12: a value of `CacheScope`, and the temporal hint. */
  scope = 0;
  hint = 0;

  bufferFormat = 0;
  sampler = NONE;
  dmask = 0;
  dim = 0;
  /** The address VGPRs of an image instruction that lists them one by one, `addr` first. */
  nsa: readonly number[] | undefined = undefined;
  target = 0;
  attribute = 0;
  channel = 0;
  /** The count of `wait_exp` or `wait_vdst`. */
  wait = 0;
  /** MFMA: three bits of `cbsz`, the lowest, then four of `abid` and three of `blgp`. */
  broadcast = 0;

  constructor(opcode: Opcode, address: number) {
    this.address = address;
    this.opcode = opcode;
  }

  /** Where a relative branch or `s_call_b64` goes: `simm16` counts dwords from the next instruction. */
  get branchTarget(): number {
    return this.address + 4 + this.simm16 * 4;
  }
}
