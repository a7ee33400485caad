/** Where the fields of the scalar encodings lie. */
import { bits, type Encoding, type Encodings, type Family, type Fields, source } from "../encoding.ts";
import type { Generation } from "../generation.ts";
import type { Format } from "../instruction.ts";

function scalar(format: Format, family: Family, fields: Fields): Encoding {
  return { family, format, variant: "plain", dwords: 1, takesLiteral: true, fields };
}

function scalarMemory({ major }: Generation): Encodings {
  if (major === 7) {
    const fields = { dst: bits(15, 7), base: bits(9, 6, { scale: 1 }), offset: bits(0, 8) };
    return { smem: { ...scalar("smem", { prefix: "11000", opcode: bits(22, 5) }, fields), flags: { IMM: 8 } } };
  }
  const family = { prefix: major < 10 ? "110000" : "111101", opcode: major < 12 ? bits(18, 8) : bits(13, 6) };
  const smem = { family, format: "smem", variant: "plain", dwords: 2, takesLiteral: false } as const;
  const address = {
    base: bits(0, 6, { scale: 1 }),
    offset: major === 8 ? bits(32, 20) : bits(32, major < 12 ? 21 : 24, { signed: true }),
    ...major > 8 && { soffset: bits(57, 7) },
    ...major === 12 && { scope: bits(21, 2), hint: bits(23, 2) },
  };
  const flags = {
    8: { GLC: 16, IMM: 17 },
    9: { SOE: 14, GLC: 16, IMM: 17 },
    10: { DLC: 14, GLC: 16 },
    11: { DLC: 13, GLC: 14 },
    12: {},
  }[major];
  return {
    smem: { ...smem, fields: { dst: bits(6, 7), data: bits(6, 7), ...address }, flags },
    smem_probe: { ...smem, fields: { simm16: bits(6, 7), ...address }, flags },
  };
}

/** The scalar ALU, control and scalar memory encodings. */
export function scalarEncodings(generation: Generation): Encodings {
  const dst = bits(16, 7);
  const src0 = source(0, 8);
  const src1 = source(8, 8);
  const simm16 = bits(0, 16, { signed: true });
  const sop1 = { prefix: "101111101", opcode: bits(8, 8) };
  const sop2 = { prefix: "10", opcode: bits(23, 7) };
  const sopc = { prefix: "101111110", opcode: bits(16, 7) };
  return {
    sop1: scalar("sop1", sop1, { dst, src0 }),
    sop1_message: scalar("sop1", sop1, { dst, simm16: bits(0, 8) }),
    sop2: scalar("sop2", sop2, { dst, src0, src1 }),
    sop2_mk: scalar("sop2", sop2, { dst, src0, src2: src1 }),
    sopk: scalar("sopk", { prefix: "1011", opcode: bits(23, 5) }, { dst, src0: dst, simm16 }),
    sopc: scalar("sopc", sopc, { src0, src1 }),
    sopc_index: scalar("sopc", sopc, { src0, simm16: bits(8, 8) }),
    sopp: scalar("sopp", { prefix: "101111111", opcode: bits(16, 7) }, { simm16 }),
    ...scalarMemory(generation),
  };
}
