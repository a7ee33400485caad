/** The encodings of the instructions for attributes, pixels, textures and surfaces. */
import { Kind } from "../instruction.ts";
import {
  type Bits,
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
import { a, always, b, By, c, d, forms, type Operands, part, row, word } from "./forms.ts";
import { address, updates } from "./memory.ts";

const attribute = (value: Bits): OperandField => ({ ...address(value), kind: Kind.attribute });

function attributeRows(): Row[] {
  const size = choice("size", [47, 2], "(32) 64 96 128"), output = flag(32, "O"), patch = flag(31, "P");
  const vertex = c({ optional: true });
  return [
    row("ALD", 0xefd8, By.all, [output, patch, size], { d, a: attribute([20, 11]), c: vertex }),
    row("AST", 0xeff0, By.all, [patch, size], { a: attribute([20, 11]), b: register(0), c: vertex }, {
      ignored: [32, 1],
    }),
    row("AL2P", 0xefa0, By.all, [output, size], {
      p: predicate(44, { optional: true }),
      d,
      a: a(),
      b: immediate([20, 11], { signed: true }),
    }),
    row("IPA", 0xe000, By.all, [
      flag(38, "IDX"),
      choice("mode", [54, 2], "PASS (MULTIPLY) CONSTANT SC"),
      choice("location", [52, 2], "- CENTROID OFFSET"),
      flag(51, "SAT"),
    ], { d, a: { ...attribute([28, 10]), signed: false }, b: b(), c: vertex, s: condition(47, { optional: true }) }),
    row("ISBERD", 0xefd0, By.all, [
      output,
      choice("base", [33, 2], "- PATCH PRIM ATTR"),
      flag(31, "SKEW"),
      choice("size", [47, 2], "(U8) U16 32"),
    ], { d, a: address([]) }),
    forms("OUT", { reg: 0xfbe0, bank: 0xebe0, int: 0xf6e0 }, By.all, [
      choice("mode", [39, 2], "? EMIT CUT EMIT_THEN_CUT"),
    ], { d, a: a(), b: b() }),
    row("PIXLD", 0xefe8, By.nakEden, [
      choice("mode", [31, 3], "(MSCOUNT) COVMASK COVERED OFFSET CENTROID_OFFSET MY_INDEX"),
    ], { d, p: predicate(45, { optional: true }), a: address([20, 8]) }),
    row("VOTE", 0x50e0, By.ryujinx, [always("VTG"), choice("mode", [48, 2], "R A RA")], { e: immediate([20, 28]) }, {
      meaning: "VOTE.VTG",
    }),
  ].flat();
}

/** `c` is a bound texture's number, `e` the mask of components, and `t` the shape. */
function textureRows(): Row[] {
  const handle = immediate([36, 13]), e = immediate([31, 4]), bindless = always("B"), nodep = flag(49, "NODEP");
  const t = word(part(28, 3, "1D ARRAY_1D 2D ARRAY_2D 3D ? CUBE ARRAY_CUBE")), ndv = flag(35, "NDV");
  const level = (position: number) => choice("level", [position, 3], "- LZ LB LL ? ? LBA LLA");
  const component = (position: number) => choice("component", [position, 2], "R G B A");
  const offsets = (position: number) => choice("offsets", [position, 2], "- AOFFI PTP");
  const sampling = [flag(50, "DC"), ndv, nodep], registers = { d, a: a(), b: b() };
  const sparse = { p: predicate(51, { optional: true }), ...registers };
  const pair = (name: string, tops: number[], operands: Operands, bound: Choice[], free = bound): Row[] => [
    row(name, tops[0], By.all, bound, { ...operands, c: handle, t, e }),
    row(name, tops[1], By.all, [bindless, ...free], { ...operands, t, e }),
  ];
  const query = word(part(22, 6, "? DIMENSION TEXTURE_TYPE ? ? SAMPLER_POS"));
  // The scalar forms have two results. `t` is a shape with its modes, and `u` numbers a choice of components.
  const scalar = { e: register(28), ...registers, c: handle };
  const packed = (targets: string): Operands => ({ ...scalar, t: word(part(53, 4, targets)), u: immediate([50, 3]) });
  const sampled =
    "1D.LZ 2D 2D.LZ 2D.LL 2D.DC 2D.LL.DC 2D.LZ.DC ARRAY_2D ARRAY_2D.LZ ARRAY_2D.LZ.DC 3D 3D.LZ CUBE CUBE.LL";
  const loaded = "1D.LZ 1D.LL 2D.LZ ? 2D.LZ.AOFFI 2D.LL 2D.LZ.MS 3D.LZ ARRAY_2D.LZ ? ? ? 2D.LL.AOFFI";
  const full = choice("type", [59, 1], "F16 (F32)");
  return [
    pair("TEX", [0xc000, 0xde80], sparse, [level(55), flag(54, "AOFFI"), ...sampling], [
      level(37),
      flag(36, "AOFFI"),
      ...sampling,
    ]),
    pair("TLD", [0xdc00, 0xdd00], sparse, [
      choice("level", [55, 1], "LZ LL"),
      flag(35, "AOFFI"),
      flag(50, "MS"),
      flag(54, "CL"),
      nodep,
    ]),
    pair("TLD4", [0xc800, 0xdec0], sparse, [component(56), offsets(54), ...sampling], [
      component(38),
      offsets(36),
      ...sampling,
    ]),
    pair("TXD", [0xde00, 0xde40], sparse, [flag(35, "AOFFI"), nodep]),
    pair("TMML", [0xdf58, 0xdf60], registers, [always("LOD"), ndv, nodep]),
    row("TXQ", 0xdf48, By.all, [nodep], { d, a: a(), t: query, c: handle, e }),
    row("TXQ", 0xdf50, By.all, [bindless, nodep], { d, a: a(), t: query, e }),
    row("TXA", 0xdf40, By.ryujinx, [ndv, nodep], { d, a: a(), c: handle, e }),
    row("TEXS", 0xd000, By.emulators, [full, nodep], packed(sampled)),
    row("TLDS", 0xd200, By.emulators, [full, nodep], packed(loaded)),
    row(
      "TLD4S",
      0xdf00,
      By.emulators,
      [flag(55, "F16"), component(52), flag(51, "AOFFI"), flag(50, "DC"), nodep],
      scalar,
    ),
  ].flat();
}

/** `c` is the surface's handle or its number. */
function surfaceRows(): Row[] {
  const shape = choice("shape", [33, 3], "1D 1D_BUFFER 1D_ARRAY 2D 2D_ARRAY 3D"), handle = immediate([36, 13]);
  const clamp = choice("clamp", [49, 2], "IGN (NEAR) TRAP"), view = choice("view", [52, 1], "P D");
  const type = (position: number) =>
    choice("type", [position, 3], "(U32) S32 U64 F32.FTZ.RN F16x2.FTZ.RN S64 SD32 SD64");
  const formatted = [
    always("P", "view"),
    shape,
    choice("components", [20, 4], "? R G RG B RB GB RGB A RA GA RGA BA RBA GBA (RGBA)"),
  ];
  const raw = [always("D", "view"), flag(23, "BA"), shape, choice("size", [20, 3], "U8 S8 U16 S16 (32) 64 128")];
  const handles = (name: string, top: number, modifiers: Choice[], operands: Operands, fixed: number[] = []): Row[] =>
    [c(), handle].map((c, n) => row(name, top | n << 3, By.all, [...modifiers, clamp], { ...operands, c }, { fixed }));
  const transfer = (name: string, top: number, caches: string, operands: Operands): Row[] =>
    [formatted, raw].flatMap((modifiers, n) =>
      handles(name, top, [...modifiers, choice("cache", [24, 2], caches)], operands, [52, 1, n])
    );
  const atomic = (free: number, bound: number, update: Choice): Row[] => [
    row("SUATOM", free, By.all, [view, flag(28, "BA"), shape, update, type(36), clamp], {
      d,
      a: address([]),
      b: b(),
      c: c(),
    }),
    row("SUATOM", bound, By.emulators, [always("D", "view"), flag(28, "BA"), shape, update, type(51), clamp], {
      d,
      a: address([]),
      b: b(),
      c: handle,
    }),
  ];
  const stored = { a: address([]), b: register(0) };
  return [
    transfer("SULD", 0xeb00, "- CG CI CV", { d, a: address([]) }),
    transfer("SUST", 0xeb20, "- CG CS WT", stored),
    handles("SURED", 0xeb40, [view, flag(23, "BA"), shape, choice("update", [24, 3], updates), type(20)], stored),
    atomic(0xea60, 0xea00, choice("update", [29, 4], updates)),
    atomic(0xeac0, 0xea80, always("CAS", "update")),
  ].flat();
}

/** Their rows. */
export function graphicsRows(): Row[] {
  return [...attributeRows(), ...textureRows(), ...surfaceRows()];
}
