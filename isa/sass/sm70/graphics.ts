/** Attributes, textures, surfaces and matrices. */
import { Kind } from "../instruction.ts";
import { choice, condition, flag, immediate, type OperandField, predicate, register, type Row } from "../row.ts";
import { both, d, nak, single } from "./forms.ts";

/** The instructions that are known only by name, with their opcodes. */
const named: Readonly<Record<string, readonly number[]>> = {
  AL2P: [0x920],
  ISBERD: [0x923],
  ISBEWR: [0x927],
  LDTRAM: [0x3ad],
  OUT: [0x324, 0x924],
  PIXLD: [0x925],
  TLD: [0xb66, 0x367],
  TLD4: [0xb63, 0x364],
  TMML: [0xb69, 0x36a],
  TXD: [0xb6c, 0x36d],
  TXQ: [0xb6f, 0x370],
  SULD: [0x998, 0x99a],
  SUST: [0x99c, 0x99e],
  SUATOM: [0x394, 0x396],
  SURED: [0x3a0],
  HMMA: [0x236, 0x23c],
  IMMA: [0x237],
  LDSM: [0x83b],
  MOVM: [0x23a],
};

/** The rows of this family. */
export function graphicsRows(): Row[] {
  const attribute: OperandField = { kind: Kind.attribute, index: [24, 8], value: [40, 10] };
  const size = choice("size", [74, 2], "(32) 64 96 128"), patch = flag(76, "P"), physical = flag(77, "PHYS");
  const vertex = (position: number): OperandField => register(position, { optional: true }),
    result = predicate(81, { optional: true });
  const interpolation = [
    choice("frequency", [78, 2], "PASS CONSTANT STATE"),
    choice("place", [76, 2], "- CENTROID OFFSET"),
  ];
  const sampling = [
    choice("level", [87, 3], "- LZ LB LL LC LB.LC"),
    flag(76, "AOFFI"),
    flag(78, "DC"),
    choice("eviction", [84, 3], "EF - EL LU EU NA"),
    flag(77, "NDV"),
    flag(90, "NODEP"),
    choice("shape", [61, 3], "1D 2D 3D CUBE ARRAY_1D ARRAY_2D ? ARRAY_CUBE"),
  ];
  const texels = { p: result, c: register(64), d, a: register(24), b: register(32) }, channels = immediate([72, 4]);
  const handle: OperandField = { kind: Kind.constant, value: [-1, 2, 40, 14], bank: [54, 5] };
  return [
    single("ALD", 0x321, both, [flag(79, "O"), patch, physical, size], { d, a: attribute, c: vertex(32) }),
    single("AST", 0x322, both, [patch, physical, size], { a: attribute, b: register(32), c: vertex(64) }),
    single("IPA", 0x326, both, interpolation, {
      p: result,
      d,
      a: { kind: Kind.attribute, value: [-1, 2, 64, 8] },
      b: vertex(32),
    }),
    single("KILL", 0x95b, both, [], { s: condition(87, { optional: true }) }),
    single("TEX", 0xb60, both, [flag(60, "SCR"), ...sampling], { ...texels, u: handle, e: channels }),
    single("TEX", 0x361, both, [flag(60, "SCR"), flag(59, "B"), ...sampling], { ...texels, e: channels }),
    ...Object.entries(named).flatMap(([name, opcodes]) =>
      opcodes.map((opcode) => single(name, opcode, nak, [], {}, { ignored: [16, 89] }))
    ),
  ];
}
