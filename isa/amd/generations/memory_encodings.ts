/** Where the fields of the vector memory, LDS and export encodings lie. */
import {
  bits,
  type Encoding,
  type Encodings,
  type Family,
  type Fields,
  type FlagBits,
  source,
  split,
  vgpr,
} from "../encoding.ts";
import type { Generation } from "../generation.ts";
import type { Format } from "../instruction.ts";

function memory(format: Format, family: Family, fields: Fields, flags: FlagBits, dwords = 2): Encoding {
  return { family, format, variant: "plain", dwords, takesLiteral: false, fields, flags };
}

function ldsEncodings({ major, accumulators }: Generation): Encodings {
  const gds = major === 8 || major === 9 ? 16 : 17;
  const family = { prefix: "110110", opcode: bits(gds + 1, 8) };
  const registers = { addr: vgpr(32), data: vgpr(40), dst: vgpr(56), data1: vgpr(48) };
  const flags = { GDS: gds, ...accumulators === "unified" && { ACC: 25 } };
  return {
    ds: memory("ds", family, { ...registers, offset: bits(0, 16) }, flags),
    ds_pair: memory("ds", family, { ...registers, offset: bits(0, 8), offset1: bits(8, 8) }, flags),
  };
}

/** The segment is taken as the upper bits of the opcode. */
function flatEncodings({ major, accumulators, flatScratch }: Generation): Encodings {
  const registers = { addr: vgpr(32), data: vgpr(40), dst: vgpr(56) };
  if (major < 9) {
    return {
      flat: memory("flat", { prefix: "110111", opcode: bits(18, 7) }, { ...registers, offset: bits(0, 13) }, {
        GLC: 16,
        SLC: 17,
      }),
    };
  }
  const family = { prefix: "110111", opcode: bits(18, 7, { upperBit: major < 11 ? 14 : 16, upperWidth: 2 }) };
  const offsetBits = major === 10 ? 12 : 13;
  const segment = { ...registers, base: bits(48, 7), offset: bits(0, offsetBits, { signed: true }) };
  const architected = flatScratch === "architected";
  const flags = major === 11 ? { DLC: 13, GLC: 14, SLC: 15 } : {
    GLC: 16,
    SLC: 17,
    ...!architected && { LDS: 13 },
    ...major === 10 && { DLC: 12 },
    ...accumulators === "unified" && { SCC: 25, ACC: 55 },
  };
  return {
    flat: memory("flat", family, { ...segment, offset: bits(0, offsetBits) }, flags),
    scratch: memory("scratch", family, segment, { ...flags, ...architected && { SVE: major === 11 ? 55 : 13 } }),
    global: memory("global", family, segment, flags),
  };
}

const RESOURCE: Fields = { addr: vgpr(32), data: vgpr(40), dst: vgpr(40), base: bits(48, 5, { scale: 2 }) };

function bufferEncodings({ major, accumulators }: Generation): Encodings {
  const unified = accumulators === "unified";
  const fields = { ...RESOURCE, soffset: source(56, 8), offset: bits(0, 12) };
  const flags = major === 11 ? { SLC: 12, DLC: 13, GLC: 14, TFE: 53, OFFEN: 54, IDXEN: 55 } : {
    OFFEN: 12,
    IDXEN: 13,
    GLC: 14,
    SLC: 54,
    [unified ? "ACC" : "TFE"]: 55,
    ...major === 7 && { ADDR64: 15 },
    ...major === 10 && { DLC: 15 },
  };
  const untyped = {
    ...flags,
    ...major < 11 && { LDS: 16 },
    ...(major === 8 || major === 9) && { SLC: 17 },
    ...unified && { SCC: 15 },
  };
  const typed = { ...flags, ...unified && { SCC: 53 } };
  const mubuf = { prefix: "111000", opcode: bits(18, major < 10 ? 7 : 8) };
  const mtbuf = { prefix: "111010", opcode: major === 7 ? bits(16, 3) : major === 10 ? split(16, 3, 53) : bits(15, 4) };
  // The hardware takes no literal for a buffer's offset, but LLVM's disassembler reads one.
  return {
    mubuf: { ...memory("mubuf", mubuf, fields, untyped), takesLiteral: major >= 10 },
    mtbuf: { ...memory("mtbuf", mtbuf, { ...fields, bufferFormat: bits(19, 7) }, typed), takesLiteral: major >= 10 },
  };
}

function imageEncoding({ major, accumulators }: Generation): Encoding {
  const family = { prefix: "111100", opcode: major === 11 ? bits(18, 8) : split(18, 7, 0) };
  const fields = { ...RESOURCE, sampler: bits(major === 11 ? 58 : 53, 5, { scale: 2 }), dmask: bits(8, 4) };
  if (major === 11) {
    const flags = { UNORM: 7, SLC: 12, DLC: 13, GLC: 14, R128: 15, A16: 16, D16: 17, TFE: 53, LWE: 54 };
    return memory("mimg", family, { ...fields, nsa: bits(0), dim: bits(2, 3) }, flags);
  }
  const flags = { UNORM: 12, GLC: 13, LWE: 17, SLC: 25, ...major > 7 && { D16: 63 } };
  if (major === 10) {
    const more = { DLC: 7, R128: 15, TFE: 16, A16: 62 };
    return memory("mimg", family, { ...fields, nsa: bits(1, 2), dim: bits(3, 3) }, { ...flags, ...more });
  }
  const more = accumulators === "unified" ? { SCC: 7, ACC: 16 } : { TFE: 16 };
  return memory("mimg", family, fields, { ...flags, DA: 14, [major === 9 ? "A16" : "R128"]: 15, ...more });
}

function exportEncoding({ major }: Generation): Encoding {
  const family = { prefix: major === 8 || major === 9 ? "110001" : "111110", opcode: bits(0, 0) };
  const fields = {
    dmask: bits(0, 4),
    target: bits(4, 6),
    src0: vgpr(32),
    src1: vgpr(40),
    src2: vgpr(48),
    src3: vgpr(56),
  };
  return memory("exp", family, fields, major < 11 ? { COMPR: 10, DONE: 11, VM: 12 } : { DONE: 11, ROW_EN: 13 });
}

/** VFLAT, VSCRATCH, VGLOBAL, VBUFFER, VIMAGE and VSAMPLE, of three words each. */
function gfx12Encodings(): Encodings {
  const opcode = bits(14, 8);
  const common = { dst: vgpr(32), addr: vgpr(64), scope: bits(50, 2), hint: bits(52, 3) };
  const offset = bits(72, 24, { signed: true });
  const flat = { prefix: "111011", opcode: bits(14, 8, { upperBit: 24, upperWidth: 2 }) };
  const segment = { ...common, data: vgpr(55), base: bits(0, 7), offset };
  const resource = { ...common, data: vgpr(32), base: bits(41, 7) };
  const vbuffer = { prefix: "110001", opcode };
  const buffer = { ...resource, soffset: bits(0, 7), offset, bufferFormat: bits(55, 7, { filler: 1 }) };
  const bufferFlags = { TFE: 22, OFFEN: 62, IDXEN: 63 };
  const image = { ...resource, dim: bits(0, 3), dmask: bits(22, 4) };
  const imageFlags = { R128: 4, D16: 5, A16: 6 };
  const unsampled = { ...image, addresses: bits(72, 24, { upperBit: 56, upperWidth: 8 }) };
  const sampled = { ...image, addresses: bits(72, 24), sampler: bits(55, 7) };
  return {
    flat: memory("flat", flat, segment, {}, 3),
    scratch: memory("scratch", flat, segment, { SVE: 49 }, 3),
    global: memory("global", flat, segment, {}, 3),
    mubuf: memory("mubuf", vbuffer, buffer, bufferFlags, 3),
    mtbuf: memory("mtbuf", vbuffer, buffer, bufferFlags, 3),
    mimg: memory("mimg", { prefix: "110100", opcode }, unsampled, { ...imageFlags, TFE: 55 }, 3),
    vsample: memory("mimg", { prefix: "111001", opcode }, sampled, { ...imageFlags, TFE: 3, UNORM: 13, LWE: 40 }, 3),
  };
}

/** The LDS, flat, buffer, image and export encodings. */
export function memoryEncodings(generation: Generation): Encodings {
  const vectorMemory = generation.major === 12
    ? gfx12Encodings()
    : { ...flatEncodings(generation), ...bufferEncodings(generation), mimg: imageEncoding(generation) };
  return { ...ldsEncodings(generation), ...vectorMemory, exp: exportEncoding(generation) };
}
