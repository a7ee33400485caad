/** Attributes, textures, surfaces and matrices. */
import { Kind, URZ } from "../instruction.ts";
import {
  type Choice,
  choice,
  condition,
  flag,
  immediate,
  type OperandField,
  predicate,
  register,
  type Row,
} from "../row.ts";
import { always, both, d, nak, single } from "./forms.ts";
import { eviction, ordered } from "./memory.ts";

/** The instructions that are known only by name, with their opcodes. */
const named: Readonly<Record<string, readonly number[]>> = {
  ISBERD: [0x923],
  ISBEWR: [0x927],
  OUT: [0x324, 0x924],
  HMMA: [0x236, 0x23c],
  IMMA: [0x237],
  LDSM: [0x83b],
  MOVM: [0x23a],
};

const p = predicate(81, { optional: true }), a = register(24), b = register(32), c = register(64);

function attributeRows(): Row[] {
  const attribute: OperandField = { kind: Kind.attribute, index: [24, 8], value: [40, 10] };
  const varying: OperandField = { kind: Kind.attribute, value: [-1, 2, 64, 8] };
  const size = choice("size", [74, 2], "(32) 64 96 128"),
    output = flag(79, "O"),
    ways = [flag(76, "P"), flag(77, "PHYS"), size];
  const optional = (position: number): OperandField => register(position, { optional: true });
  const interpolation = [
    choice("frequency", [78, 2], "PASS CONSTANT STATE"),
    choice("place", [76, 2], "- CENTROID OFFSET"),
  ];
  const pixel = choice("mode", [78, 3], "(MSCOUNT) COVMASK CENTROID_OFFSET MY_INDEX INNER_COVERAGE");
  return [
    single("ALD", 0x321, both, [output, ...ways], { d, a: attribute, c: optional(32) }),
    single("AST", 0x322, both, ways, { a: attribute, b, c: optional(64) }),
    single("AL2P", 0x920, both, [output, size], { d, a, b: immediate([40, 10]) }),
    single("IPA", 0x326, both, interpolation, { p, d, a: varying, c: optional(32) }),
    single("LDTRAM", 0x3ad, nak, [choice("vertices", [72, 1], "AB C")], { d, a: varying }, {
      fixed: [24, 6, URZ, 91, 1, 1],
      since: 75,
    }),
    single("PIXLD", 0x925, both, [pixel], { d, p }),
    single("KILL", 0x95b, both, [], { s: condition(87, { optional: true }) }),
  ];
}

/** The results are `d` and `c`, `u` is a bound texture's handle, and `e` the mask of components. */
function textureRows(): Row[] {
  const shape = choice("shape", [61, 3], "1D 2D 3D CUBE ARRAY_1D ARRAY_2D ? ARRAY_CUBE"), nodep = flag(90, "NODEP");
  const scalar = flag(60, "SCR"), offset = flag(76, "AOFFI"), compare = flag(78, "DC"), ndv = flag(77, "NDV");
  const u: OperandField = { kind: Kind.constant, value: [-1, 2, 40, 14], bank: [54, 5] }, e = immediate([72, 4]);
  const pair = (
    name: string,
    [bound, free]: number[],
    modifiers: Choice[],
    operands: Row["operands"] = { p, c, d, a, b },
  ): Row[] => [
    single(name, bound, both, modifiers, { ...operands, u, e }),
    single(name, free, both, [always("B"), ...modifiers], { ...operands, e }, { fixed: [59, 1, 1] }),
  ];
  const level = choice("level", [87, 3], "- LZ LB LL LC LB.LC"), whole = choice("level", [87, 3], "? LZ ? LL");
  const gathering = [choice("component", [87, 2], "R G B A"), choice("offsets", [76, 2], "- AOFFI PTP")];
  return [
    ...pair("TEX", [0xb60, 0x361], [scalar, level, offset, compare, eviction, ndv, nodep, shape]),
    ...pair("TLD", [0xb66, 0x367], [scalar, whole, offset, flag(78, "MS"), flag(77, "CL"), eviction, nodep, shape]),
    ...pair("TLD4", [0xb63, 0x364], [scalar, ...gathering, compare, eviction, nodep, shape]),
    ...pair("TXD", [0xb6c, 0x36d], [offset, eviction, nodep, shape]),
    ...pair("TMML", [0xb69, 0x36a], [always("LOD"), ndv, nodep, shape], { c, d, a, b }),
    ...pair("TXQ", [0xb6f, 0x370], [nodep, choice("query", [62, 2], "DIMENSION TEXTURE_TYPE SAMPLER_POS")], {
      c,
      d,
      a,
    }),
  ];
}

/** `c` is the surface's handle. */
function surfaceRows(): Row[] {
  const shape = choice("shape", [61, 3], "1D 1D_BUFFER 1D_ARRAY 2D 2D_ARRAY 3D"),
    at: OperandField = { ...a, kind: Kind.address, value: [] };
  const components = choice("components", [72, 4], "? R G RG B RB GB RGB A RA GA RGA BA RBA GBA (RGBA)");
  const formatted = [always("P", "view"), shape, components, eviction],
    bytes = [always("D", "view"), flag(72, "BA"), shape];
  const raw = [...bytes, choice("size", [73, 3], "U8 S8 U16 S16 (32) 64 128"), eviction];
  const type = choice("type", [73, 3], "(U32) S32 U64 F32.FTZ.RN F16x2.RN S64 F64.RN"),
    updates = "ADD MIN MAX INC DEC AND OR XOR";
  const atomic = (update: Choice): Choice[] => [...bytes, update, type, eviction];
  return [
    single("SULD", 0x998, both, formatted, { p, d, a: at, c }),
    single("SULD", 0x99a, both, raw, { p, d, a: at, c }),
    single("SUST", 0x99c, both, formatted, { a: at, b, c }),
    single("SUST", 0x99e, nak, raw, { a: at, b, c }),
    single("SUATOM", 0x394, both, atomic(choice("update", [87, 4], `${updates} EXCH`)), { p, d, a: at, b, c }),
    single("SUATOM", 0x396, both, atomic(always("CAS", "update")), { p, d, a: at, b, c }),
    // NAK puts RZ and PT in the places of the results.
    single("SURED", 0x3a0, nak, atomic(choice("update", [87, 3], updates)), { a: at, b, c }, {
      ignored: [16, 8, 81, 3],
    }),
  ].flatMap(ordered);
}

/** The rows of this family. */
export function graphicsRows(): Row[] {
  const others = Object.entries(named).flatMap(([name, opcodes]) =>
    opcodes.map((opcode) => single(name, opcode, nak, [], {}, { ignored: [16, 89] }))
  );
  return [...attributeRows(), ...textureRows(), ...surfaceRows(), ...others];
}
