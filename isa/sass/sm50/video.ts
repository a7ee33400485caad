/** The encodings of the video instructions, which work on a byte, a half or all of each source. */
import { type Choice, choice, condition, flag, immediate, predicate, type Row } from "../row.ts";
import { a, always, b, By, c, combine, dcc, type Operands, orders, part, row, withPlusOne } from "./forms.ts";

const types = "U8 U8 U16 U32 S8 S8 S16 S32", parts = "(B0) B1 B2 B3 - H1 -";

/** The two forms, in which `b` is a register or 16 bits. The sources' types go between `before` and `after`. */
function video(
  name: string,
  top: number,
  references: readonly string[],
  [before, ...after]: readonly Choice[],
  operands: Operands,
  signedB = true,
): Row[] {
  const picked = { ...operands, a: { ...operands.a!, part: part(36, 3, parts) } }, { negated } = operands.b!;
  const modifiers = (typeB: Choice) => [before, choice("a", [37, 2, 48, 1], types), typeB, ...after];
  return [
    row(name, top, references, modifiers(choice("b", signedB ? [29, 2, 49, 1] : [29, 2], types)), {
      ...picked,
      b: b({ negated, part: part(28, 3, parts) }),
    }, { fixed: [50, 1, 1] }),
    row(name, top, references, modifiers(signedB ? choice("b", [49, 1], "U16 S16") : always("U16", "b")), {
      ...picked,
      b: immediate([20, 16], { negated }),
    }, { fixed: [50, 1, 0] }),
  ];
}

/** Their rows. */
export function videoRows(): Row[] {
  const result = choice("result", [54, 1], "UD (SD)"),
    sat = flag(55, "SAT"),
    plain = { d: dcc, a: a(), b: b(), c: c() };
  const second = choice("second", [51, 3], "MRG_16H MRG_16L MRG_8B0 MRG_8B2 ACC MIN MAX -");
  const shift = [result, flag(49, "W"), sat, second], defaultUnsigned = choice("result", [54, 1], "(UD) SD");
  return [
    withPlusOne(
      56,
      video("VADD", 0x2000, By.ryujinx, [result, sat, second], {
        ...plain,
        a: a({ negated: 57 }),
        b: b({ negated: 56 }),
      }),
    ),
    video("VABSDIFF", 0x5400, By.ryujinx, [defaultUnsigned, sat, second], plain),
    video("VMNMX", 0x3a00, By.emulators, [result, flag(56, "MX"), sat, second], plain),
    video("VSHL", 0x5700, By.ryujinx, shift, plain, false),
    video("VSHR", 0x5600, By.ryujinx, shift, plain, false),
    withPlusOne(
      53,
      video("VMAD", 0x5f00, By.emulators, [always("-"), choice("shift", [51, 2], "- SHR_7 SHR_15"), sat], {
        ...plain,
        a: a({ negated: 54 }),
        c: c({ negated: 53 }),
      }),
    ),
    video("VSET", 0x4000, By.ryujinx, [choice("compare", [54, 3], orders), second], plain),
    video("VSETP", 0x50f0, By.emulators, [choice("compare", [43, 2, 47, 1], orders), combine], {
      p: predicate(3),
      q: predicate(0),
      a: a(),
      b: b(),
      s: condition(39),
    }),
    row("VABSDIFF4", 0x5000, By.ryujinx, [
      choice("result", [38, 1], "(UD) SD"),
      choice("a", [48, 1], "U8 S8"),
      choice("b", [49, 1], "U8 S8"),
      flag(50, "SAT"),
      choice("second", [53, 2], "- ACC"),
      choice("bytes", [51, 2, 36, 2], "? X Y XY Z XZ YZ XYZ W XW YW XYW ZW XZW YZW (XYZW)"),
    ], {
      ...plain,
      a: a({ part: part(32, 4, "0000 1111 2222 3333 (3210) 4321 5432 6543 3201 3012 0213 3120 1230 2310") }),
      b: b({ part: part(28, 4, "4444 5555 6666 7777 (7654) 6543 5432 4321 4567 6745") }),
    }),
  ].flat();
}
