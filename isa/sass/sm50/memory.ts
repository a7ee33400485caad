/** The encodings of loads, stores, atomics and cache control. */
import { Kind, RZ } from "../instruction.ts";
import { type Bits, choice, flag, immediate, type OperandField, predicate, register, type Row } from "../row.ts";
import { always, b, By, d, row } from "./forms.ts";

/** A register plus a signed offset. */
export const address = (value: Bits): OperandField => ({ kind: Kind.address, index: [8, 8], value, signed: true });

/** A constant at a byte offset, with no register. */
export const slot: OperandField = { kind: Kind.constant, bank: [36, 5], value: [20, 16] };
/** A constant at a register plus a signed offset. */
export const element: OperandField = { ...slot, index: [8, 8], signed: true };

/** The atomic updates. */
export const updates = "ADD MIN MAX INC DEC AND OR XOR EXCH";

/** Their rows. */
export function memoryRows(): Row[] {
  const narrow = "U8 S8 U16 S16 (32) 64", size = (position: number) => choice("size", [position, 3], `${narrow} 128`);
  const loadCache = (position: number) => choice("cache", [position, 2], "(CA) CG CI CV");
  const storeCache = (position: number) => choice("cache", [position, 2], "(WB) CG CS WT");
  const near = address([20, 24]),
    far = address([20, 32]),
    global = address([28, 20]),
    shared = address([-1, 2, 30, 22]);
  const data = register(0), window = predicate(58, { optional: true });
  const type = (position: number) => choice("type", [position, 3], "(U32) S32 64 F32.FTZ.RN F16x2.RN S64");
  const swapType = (position: number) => choice("type", [position, 1], "(U32) 64");
  const indexing = [choice("mode", [44, 2], "- IL IS ISL"), choice("size", [48, 3], narrow)];
  const action = choice("action", [0, 4], "QRY1 PF1 PF1.5 PF2 WB IV IVALL RS ? RSLB");
  // A load of 128 bits may say that every lane has the same address.
  const uniform128 = [always("U"), always("128", "size")];
  return [
    row("LDG", 0xeed0, By.all, [flag(45, "E"), loadCache(46), size(48)], { d, a: near }),
    row("LDG", 0xeed0, By.emulators, [flag(45, "E"), loadCache(46), ...uniform128], { d, a: near }, {
      fixed: [48, 3, 7],
    }),
    row("STG", 0xeed8, By.all, [flag(45, "E"), storeCache(46), size(48)], { a: near, b: data }),
    row("LDS", 0xef48, By.all, [flag(44, "U"), size(48)], { d, a: near }),
    row("STS", 0xef58, By.all, [size(48)], { a: near, b: data }),
    row("LDL", 0xef40, By.all, [choice("cache", [44, 2], "- LU CI CV"), size(48)], { d, a: near }),
    row("STL", 0xef50, By.all, [choice("cache", [44, 2], "- CG CS WT"), size(48)], { a: near, b: data }),
    row("LD", 0x8000, By.ryujinx, [flag(52, "E"), loadCache(56), size(53)], { d, a: far, s: window }),
    row("LD", 0x8000, By.ryujinx, [flag(52, "E"), loadCache(56), ...uniform128], { d, a: far, s: window }, {
      fixed: [53, 3, 7],
    }),
    row("ST", 0xa000, By.ryujinx, [flag(52, "E"), storeCache(56), size(53)], { a: far, b: data, s: window }),
    row("LDC", 0xef90, By.all, indexing, { d, b: element }),
    row("LDC", 0xef90, By.all, indexing, { d, b: slot }, { fixed: [8, 8, RZ] }),
    row("ATOM", 0xed00, By.all, [flag(48, "E"), choice("update", [52, 4], `${updates} ? SAFEADD`), type(49)], {
      d,
      a: global,
      b: b(),
    }),
    row("ATOM", 0xeef0, By.nak, [flag(48, "E"), always("CAS", "update"), swapType(49)], { d, a: global, b: b() }),
    row("RED", 0xebf8, By.all, [flag(48, "E"), choice("update", [23, 3], updates), type(20)], { a: global, b: data }),
    row("ATOMS", 0xec00, By.all, [choice("update", [52, 4], updates), choice("type", [28, 2], "(U32) S32 64 S64")], {
      d,
      a: shared,
      b: b(),
    }),
    row("ATOMS", 0xee00, By.nak, [choice("update", [53, 2], "CAST CAST.SPIN CAS"), swapType(52)], {
      d,
      a: shared,
      b: b(),
    }),
    row("CCTL", 0xef60, By.nak, [flag(52, "E"), choice("cache", [4, 3], "(D) U C I CRS"), action], {
      a: address([-1, 2, 22, 30]),
    }),
    row("CCTLL", 0xef80, By.nak, [action], { a: address([-1, 2, 22, 22]) }),
    row("CCTLT", 0xebf0, By.ryujinx, [choice("action", [0, 2], "IVALL IVTH")], {
      e: immediate([36, 13], { optional: true }),
    }),
    row("MEMBAR", 0xef98, By.all, [
      choice("scope", [8, 2], "CTA GL SYS VC"),
      choice("invalidate", [0, 2], "- IVALLD IVALLT IVALLTD"),
    ], {}),
  ];
}
