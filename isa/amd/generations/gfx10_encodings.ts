/** Where the fields of every gfx10 encoding lie. */
import { bits, type Encoding, type Family, source, split, vgpr } from "../encoding.ts";
import type { Format } from "../instruction.ts";
import { EXEC_LO, VGPR0 } from "../operand.ts";

type Fields = Encoding["fields"];

function scalar(format: Format, family: Family, fields: Fields): Encoding {
  return { family, format, variant: "plain", dwords: 1, takesLiteral: true, fields };
}

function memory(format: Format, family: Family, fields: Fields, flags: Encoding["flags"]): Encoding {
  return { family, format, variant: "plain", dwords: 2, takesLiteral: false, fields, flags };
}

function scalarEncodings(): Record<string, Encoding> {
  const dst = bits(16, 7);
  const src0 = source(0, 8);
  const src1 = source(8, 8);
  const simm16 = bits(0, 16, { signed: true });
  const smem = { prefix: "111101", opcode: bits(18, 8) };
  const address = { base: bits(0, 6, { scale: 1 }), offset: bits(32, 21, { signed: true }), soffset: bits(57, 7) };
  return {
    sop1: scalar("sop1", { prefix: "101111101", opcode: bits(8, 8) }, { dst, src0 }),
    sop2: scalar("sop2", { prefix: "10", opcode: bits(23, 7) }, { dst, src0, src1 }),
    sopk: scalar("sopk", { prefix: "1011", opcode: bits(23, 5) }, { dst, src0: dst, simm16 }),
    sopc: scalar("sopc", { prefix: "101111110", opcode: bits(16, 7) }, { src0, src1 }),
    sopp: scalar("sopp", { prefix: "101111111", opcode: bits(16, 7) }, { simm16 }),
    smem: memory("smem", smem, { dst: bits(6, 7), data: bits(6, 7), ...address }, { DLC: 14, GLC: 16 }),
    smem_probe: memory("smem", smem, { simm16: bits(6, 7), ...address }, {}),
  };
}

/** A 32-bit vector encoding, and the three that extend it with a second word. */
function shortVector(format: Format, family: Family, operands: Fields, sdwaResult: Fields): Record<string, Encoding> {
  const extended = { family, format, dwords: 2, takesLiteral: false } as const;
  const { src1 } = operands;
  return {
    [format]: { ...scalar(format, family, { ...operands, src0: source(0, 9) }), variant: "e32" },
    [`${format}_sdwa`]: {
      ...extended,
      variant: "sdwa",
      markers: [0xf9],
      fields: {
        ...operands,
        ...sdwaResult,
        // The upper bit of a source is set for a scalar.
        src0: split(32, 8, 55, { flip: VGPR0 }),
        ...src1 && { src1: split(src1.bit, 8, 63, { flip: VGPR0 }), src1Sel: bits(56, 3) },
        src0Sel: bits(48, 3),
        sext: split(51, 1, 59),
        neg: split(52, 1, 60),
        abs: split(53, 1, 61),
      },
    },
    [`${format}_dpp16`]: {
      ...extended,
      variant: "dpp16",
      markers: [0xfa],
      fields: {
        ...operands,
        src0: vgpr(32),
        dppControl: bits(40, 9),
        fetchInactive: bits(50),
        boundCtrl: bits(51),
        neg: split(52, 1, 54),
        abs: split(53, 1, 55),
        bankMask: bits(56, 4),
        rowMask: bits(60, 4),
      },
    },
    [`${format}_dpp8`]: {
      ...extended,
      variant: "dpp8",
      markers: [0xe9, 0xea],
      fields: { ...operands, src0: vgpr(32), dppControl: bits(40, 24), fetchInactive: bits(1) },
    },
  };
}

function shortVectorEncodings(): Record<string, Encoding> {
  const dst = vgpr(17);
  const src1 = vgpr(9);
  const result = { dstSel: bits(40, 3), dstUnused: bits(43, 2), clamp: bits(45), omod: bits(46, 2) };
  const vop2 = shortVector("vop2", { prefix: "0", opcode: bits(25, 6) }, { dst, src1 }, result);
  const vintrp = { prefix: "110010", opcode: bits(16, 2) };
  const attribute = { dst: vgpr(18), attribute: bits(10, 6), channel: bits(8, 2) };
  return {
    ...shortVector("vop1", { prefix: "0111111", opcode: bits(9, 8) }, { dst }, result),
    ...vop2,
    vop2_mk: { ...vop2.vop2, fields: { dst, src0: source(0, 9), src2: src1 } },
    // Without the top bit of `sdst`, an SDWA compare writes VCC.
    ...shortVector("vopc", { prefix: "0111110", opcode: bits(17, 8) }, { src1 }, { sdst: bits(40, 8) }),
    vintrp: { ...scalar("vintrp", vintrp, { ...attribute, src0: vgpr(0) }), variant: "e32" },
    vintrp_mov: { ...scalar("vintrp", vintrp, { ...attribute, target: bits(0, 8) }), variant: "e32" },
  };
}

function longVectorEncodings(): Record<string, Encoding> {
  const family = { prefix: "110101", opcode: bits(16, 10) };
  const vop3 = { family, format: "vop3", variant: "e64", dwords: 2, takesLiteral: true } as const;
  const dst = vgpr(0);
  const sources = { src0: source(32, 9), src1: source(41, 9), src2: source(50, 9), neg: bits(61, 3), clamp: bits(15) };
  const omod = bits(59, 2);
  const modifiers = { abs: bits(8, 3), opSel: bits(11, 4), omod };
  const packed = { ...vop3, format: "vop3p", family: { prefix: "11001100", opcode: bits(16, 7) } } as const;
  const halves = { dst, ...sources, opSel: bits(11, 3), opSelHi: split(59, 2, 14, { filler: 7 }) };
  const attribute = { dst, attribute: bits(32, 6), channel: bits(38, 2), clamp: bits(15), omod };
  // The attribute takes the place of the first source, so that the modifiers of src0 are in the second place.
  const interpolated = { src0: source(41, 9), src1: source(50, 9), abs: bits(9, 2), neg: bits(62, 2) };
  return {
    vop3: { ...vop3, fields: { dst, ...sources, ...modifiers } },
    vop3_carry: { ...vop3, fields: { dst, sdst: bits(8, 7), ...sources, omod } },
    vop3_compare: { ...vop3, fields: { sdst: bits(0, 8, { filler: EXEC_LO }), ...sources, ...modifiers } },
    vop3_interp: { ...vop3, format: "vintrp", fields: { ...attribute, ...interpolated }, flags: { HIGH: 40 } },
    vop3_interp_mov: { ...vop3, format: "vintrp", fields: { ...attribute, target: bits(41, 9) } },
    vop3p: { ...packed, fields: { ...halves, negHi: bits(8, 3) } },
    vop3p_mix: { ...packed, fields: { ...halves, abs: bits(8, 3) } },
  };
}

function memoryEncodings(): Record<string, Encoding> {
  const ds = { prefix: "110110", opcode: bits(18, 8) };
  const registers = { addr: vgpr(32), data: vgpr(40), dst: vgpr(56) };
  const dsRegisters = { ...registers, data1: vgpr(48) };
  // The segment is taken as the upper bits of the opcode.
  const flat = { prefix: "110111", opcode: bits(18, 7, { upperBit: 14, upperWidth: 2 }) };
  const segment = { ...registers, base: bits(48, 7), offset: bits(0, 12, { signed: true }) };
  const flatFlags = { DLC: 12, LDS: 13, GLC: 16, SLC: 17 };
  const resource = { addr: vgpr(32), data: vgpr(40), dst: vgpr(40), base: bits(48, 5, { scale: 2 }) };
  const buffer = { ...resource, soffset: source(56, 8), offset: bits(0, 12) };
  const bufferFlags = { OFFEN: 12, IDXEN: 13, GLC: 14, DLC: 15, SLC: 54, TFE: 55 };
  const mubuf = { prefix: "111000", opcode: bits(18, 8) };
  const mtbuf = { prefix: "111010", opcode: split(16, 3, 53) };
  const mimg = { prefix: "111100", opcode: split(18, 7, 0) };
  const image = {
    ...resource,
    sampler: bits(53, 5, { scale: 2 }),
    nsa: bits(1, 2),
    dim: bits(3, 3),
    dmask: bits(8, 4),
  };
  const imageFlags = { DLC: 7, UNORM: 12, GLC: 13, R128: 15, TFE: 16, LWE: 17, SLC: 25, A16: 62, D16: 63 };
  const exports = {
    dmask: bits(0, 4),
    target: bits(4, 6),
    src0: vgpr(32),
    src1: vgpr(40),
    src2: vgpr(48),
    src3: vgpr(56),
  };
  return {
    ds: memory("ds", ds, { ...dsRegisters, offset: bits(0, 16) }, { GDS: 17 }),
    ds_pair: memory("ds", ds, { ...dsRegisters, offset: bits(0, 8), offset1: bits(8, 8) }, { GDS: 17 }),
    flat: memory("flat", flat, { ...segment, offset: bits(0, 12) }, flatFlags),
    scratch: memory("scratch", flat, segment, flatFlags),
    global: memory("global", flat, segment, flatFlags),
    // The hardware takes no literal for a buffer's offset, but LLVM's disassembler reads one.
    mubuf: { ...memory("mubuf", mubuf, buffer, { ...bufferFlags, LDS: 16 }), takesLiteral: true },
    mtbuf: { ...memory("mtbuf", mtbuf, { ...buffer, bufferFormat: bits(19, 7) }, bufferFlags), takesLiteral: true },
    mimg: memory("mimg", mimg, image, imageFlags),
    exp: memory("exp", { prefix: "111110", opcode: bits(0, 0) }, exports, { COMPR: 10, DONE: 11, VM: 12 }),
  };
}

/** The encodings by name, the shorter ones of an opcode first. */
export function gfx10Encodings(): Record<string, Encoding> {
  return { ...scalarEncodings(), ...shortVectorEncodings(), ...longVectorEncodings(), ...memoryEncodings() };
}
