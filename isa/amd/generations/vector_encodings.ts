/** Where the fields of the vector ALU's encodings lie. */
import { bits, type Encoding, type Encodings, type Family, type Fields, source, split, vgpr } from "../encoding.ts";
import type { Generation } from "../generation.ts";
import type { Format } from "../instruction.ts";
import { EXEC_LO, VGPR0 } from "../operand.ts";

function short(format: Format, family: Family, fields: Fields): Encoding {
  return { family, format, variant: "e32", dwords: 1, takesLiteral: true, fields };
}

/** `plain` with a further word that says which lane's first source to take. */
function withDpp({ major }: Generation, name: string, plain: Encoding): Encodings {
  const at = 32 * plain.dwords;
  const extended = { ...plain, dwords: plain.dwords + 1, takesLiteral: false };
  const operands = { ...plain.fields, src0: vgpr(at) };
  const rows = {
    dppControl: bits(at + 8, 9),
    ...major >= 10 && { fetchInactive: bits(at + 18) },
    boundCtrl: bits(at + 19),
    ...plain.dwords === 1 && { neg: split(52, 1, 54), abs: split(53, 1, 55) },
    bankMask: bits(at + 24, 4),
    rowMask: bits(at + 28, 4),
  };
  const eights = { dppControl: bits(at + 8, 24), fetchInactive: bits(at - 31) };
  return {
    [`${name}_dpp16`]: { ...extended, variant: "dpp16", markers: [0xfa], fields: { ...operands, ...rows } },
    ...major >= 10 && {
      [`${name}_dpp8`]: { ...extended, variant: "dpp8", markers: [0xe9, 0xea], fields: { ...operands, ...eights } },
    },
  };
}

function withSdwa({ major }: Generation, plain: Encoding): Encoding {
  const { src1 } = plain.fields;
  // From gfx9 on, a source has an upper bit that is set for a scalar.
  const sourceAt = (bit: number, scalarBit: number) =>
    major === 8 ? vgpr(bit) : split(bit, 8, scalarBit, { flip: VGPR0 });
  const result = {
    dstSel: bits(40, 3),
    dstUnused: bits(43, 2),
    clamp: bits(45),
    ...major > 8 && { omod: bits(46, 2) },
  };
  // Without the top bit of `sdst`, a compare writes VCC.
  const mask = major === 8 ? { clamp: bits(45) } : { sdst: bits(40, 8) };
  const fields = {
    ...plain.fields,
    ...plain.format === "vopc" ? mask : result,
    src0: sourceAt(32, 55),
    ...src1 && { src1: sourceAt(src1.bit, 63), src1Sel: bits(56, 3) },
    src0Sel: bits(48, 3),
    sext: split(51, 1, 59),
    neg: split(52, 1, 60),
    abs: split(53, 1, 61),
  };
  return { ...plain, variant: "sdwa", dwords: 2, takesLiteral: false, markers: [0xf9], fields };
}

function shortEncodings(generation: Generation): Encodings {
  const { major } = generation;
  const [dst, src0, src1] = [vgpr(17), source(0, 9), vgpr(9)];
  const extended = (plain: Encoding): Encodings => ({
    [plain.format]: plain,
    ...major >= 8 && major <= 10 && { [`${plain.format}_sdwa`]: withSdwa(generation, plain) },
    ...major >= 8 && withDpp(generation, plain.format, plain),
  });
  const vop2 = { prefix: "0", opcode: bits(25, 6) };
  return {
    ...extended(short("vop1", { prefix: "0111111", opcode: bits(9, 8) }, { dst, src0 })),
    ...extended(short("vop2", vop2, { dst, src0, src1 })),
    vop2_mk: short("vop2", vop2, { dst, src0, src2: src1 }),
    ...major === 7 && { vop2_lane: short("vop2", vop2, { dst, src0, src1: source(9, 8) }) },
    ...extended(short("vopc", { prefix: "0111110", opcode: bits(17, 8) }, { src0, src1 })),
  };
}

function interpolationEncodings({ major }: Generation): Encodings {
  const attribute = { attribute: bits(10, 6), channel: bits(8, 2) };
  if (major < 11) {
    const family = { prefix: major === 8 || major === 9 ? "110101" : "110010", opcode: bits(16, 2) };
    return {
      vintrp: short("vintrp", family, { dst: vgpr(18), ...attribute, src0: vgpr(0) }),
      vintrp_mov: short("vintrp", family, { dst: vgpr(18), ...attribute, target: bits(0, 8) }),
    };
  }
  const sources = { src0: source(32, 9), src1: source(41, 9), src2: source(50, 9), neg: bits(61, 3) };
  return {
    vinterp: {
      family: { prefix: "11001101", opcode: bits(16, 7) },
      format: "vinterp",
      variant: "e64",
      dwords: 2,
      takesLiteral: false,
      fields: { dst: vgpr(0), ...sources, wait: bits(8, 3), opSel: bits(11, 4), clamp: bits(15) },
    },
    ldsdir: {
      family: { prefix: "11001110", opcode: bits(20, 2) },
      format: "ldsdir",
      variant: "plain",
      dwords: 1,
      takesLiteral: false,
      fields: { dst: vgpr(0), ...attribute, wait: bits(16, 4) },
      flags: major === 12 ? { WAIT_VM_VSRC: 23 } : {},
    },
  };
}

function longEncodings(generation: Generation): Encodings {
  const { major, accumulators } = generation;
  const opcode = major === 7 ? bits(17, 9) : bits(16, 10);
  const family = { prefix: major < 10 ? "110100" : "110101", opcode, markerWord: 1 } as const;
  const vop3 = { family, format: "vop3", variant: "e64", dwords: 2, takesLiteral: major >= 10 } as const;
  const extended = (name: string, plain: Encoding): Encodings => ({
    [name]: plain,
    ...major >= 11 && withDpp(generation, name, plain),
  });
  const [dst, omod, clamp] = [vgpr(0), bits(59, 2), bits(major === 7 ? 11 : 15)];
  const operands = { src0: source(32, 9), src1: source(41, 9), src2: source(50, 9) };
  const sources = { ...operands, neg: bits(61, 3) };
  const modifiers = { abs: bits(8, 3), ...major >= 9 && { opSel: bits(11, 4) }, omod, clamp };
  const encodings = {
    ...extended("vop3", { ...vop3, fields: { dst, ...sources, ...modifiers } }),
    ...extended("vop3_carry", {
      ...vop3,
      fields: { dst, sdst: bits(8, 7), ...sources, omod, ...major > 7 && { clamp } },
    }),
    ...extended("vop3_compare", {
      ...vop3,
      fields: { sdst: bits(0, 8, { filler: EXEC_LO }), ...sources, ...modifiers },
    }),
  };
  if (major >= 8 && major <= 10) {
    const attribute = { dst, attribute: bits(32, 6), channel: bits(38, 2), clamp, omod };
    // The attribute takes the place of the first source, so that the modifiers of src0 are in the second place.
    const interpolated = { src0: source(41, 9), src1: source(50, 9), abs: bits(9, 2), neg: bits(62, 2) };
    const vintrp = { ...vop3, format: "vintrp" } as const;
    const halves = major > 8 && { opSel: bits(11, 4) };
    encodings.vop3_interp = { ...vintrp, fields: { ...attribute, ...interpolated, ...halves }, flags: { HIGH: 40 } };
    encodings.vop3_interp_mov = { ...vintrp, fields: { ...attribute, target: bits(41, 9) } };
  }
  if (major < 9) return encodings;
  const packedFamily = { ...family, prefix: major === 9 ? "110100111" : "11001100", opcode: bits(16, 7) };
  const packed = { ...vop3, format: "vop3p", family: packedFamily } as const;
  const halves = { dst, ...sources, clamp, opSel: bits(11, 3), opSelHi: split(59, 2, 14, { filler: 7 }) };
  const matrix = { dst, ...operands, broadcast: bits(8, 7, { upperBit: 61, upperWidth: 3 }) };
  return {
    ...encodings,
    ...extended("vop3p", { ...packed, fields: { ...halves, negHi: bits(8, 3) } }),
    ...extended("vop3p_mix", { ...packed, fields: { ...halves, abs: bits(8, 3) } }),
    ...accumulators !== "none" &&
      { vop3p_matrix: { ...packed, fields: matrix, flags: { ACC: 15, ACC0: 59, ACC1: 60 } } },
  };
}

/** Each half of a dual instruction is an encoding of its own. The second's `dst` lacks its lowest bit. */
function dualEncodings(): Encodings {
  const dual = { format: "vopd", variant: "dual", dwords: 2, takesLiteral: true } as const;
  const half = (name: string, family: Family, dst: Fields["dst"], at: number): Encodings => ({
    [name]: { ...dual, family, fields: { dst, src0: source(at, 9), src1: vgpr(at + 9) } },
    [`${name}_mk`]: { ...dual, family, fields: { dst, src0: source(at, 9), src2: vgpr(at + 9) } },
  });
  return {
    ...half("vopd_x", { prefix: "110010", opcode: bits(22, 4) }, vgpr(56), 0),
    ...half(
      "vopd_y",
      { prefix: "110010", opcode: bits(17, 5), second: true },
      bits(49, 7, { scale: 1, flip: VGPR0 }),
      32,
    ),
  };
}

/** The vector ALU and interpolation encodings, the shorter ones of an opcode first. */
export function vectorEncodings(generation: Generation): Encodings {
  return {
    ...shortEncodings(generation),
    ...interpolationEncodings(generation),
    ...longEncodings(generation),
    ...generation.major >= 11 && dualEncodings(),
  };
}
