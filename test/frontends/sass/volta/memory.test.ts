/** Accesses of each width, space and way of addressing; atomics; and the constant banks. */
import { describe, expect, test } from "vitest";
import { dataSlot, each, errorOf, resultsOf, runPieces, ways } from "./harness.ts";

const words = [0x8899aabb, 0x11223344, 0xdeadbeef, 0x01234567], all = 0xffffffff;
const pointers = "LDC.64 R10, c[0x0][0x10]; ULDC.64 UR10, c[0x0][0x10]; MOV R12, 0x8; UMOV UR12, 0x8; UMOV UR13, 0x0";
const windows = [{ bank: 1, offset: 0, bytes: 8, holds: "sharedWindow" }, {
  bank: 1,
  offset: 8,
  bytes: 8,
  holds: "localWindow",
}];

/** The store, the load, and ways to write the address 32 for them. `+K` is where an offset goes. */
const spaces = [
  ["STG.E", "LDG.E", "[R10+K]", "[R10.64+UR12+K-8]", "[R12.U32+UR10+K-8]", "[RZ.U32+UR10+K]"],
  ["ST.E", "LD.E", "[R10+K]"],
  ["STS", "LDS", "[K]", "[R12+K-8]", "[R12.X4+K-32]", "[R12.X16+K-128]", "[R12.X8+UR12+K-72]"],
  ["STL", "LDL", "[K]", "[R12+K-8]", "[R12+UR12+K-16]"],
];
const at = (address: string, offset: number) =>
  address.replace(/K(-\d+)?/, (_, less = 0) => String(32 + offset + Number(less)));

describe.each(ways)("%s", (_, way) => {
  const setup = { ...way, threads: 1 };

  test.each(spaces)("%s and %s", async (store, load, ...addresses) => {
    const sizes = [
      [".U8", 3, [0x88]],
      [".S8", 1, [0xffffffaa]],
      [".U16", 2, [0x8899]],
      [".S16", 0, [0xffffaabb]],
      ["", 4, [words[1]]],
      [".64", 8, words.slice(2)],
      [".128", 0, words],
    ] as const;
    const cases = addresses.flatMap((address) =>
      sizes.map(([size, offset, wanted]) => {
        const text = `${pointers}; ${store}.128 ${at(addresses[0], 0)}, R4; ${load}${size} R0, ${at(address, offset)}`;
        return { text, inputs: [0, 0, 0, 0, ...words], wanted: [...wanted, 0, 0, 0].slice(0, 4) };
      })
    );
    for (const address of addresses) {
      const stores = [[".128", 0, "RZ"], [".U8", 1, "R4"], [".U16", 2, "R5"], ["", 4, "R6"], [".64", 8, "R4"]] as const;
      const text = [
        pointers,
        ...stores.map(([size, offset, from]) => `${store}${size} ${at(address, offset)}, ${from}`),
        `${load}.128 R0, ${at(addresses[0], 0)}`,
      ].join(";");
      cases.push({ text, inputs: [0, 0, 0, 0, ...words], wanted: [0x3344bb00, words[2], words[0], words[1]] });
    }
    const results = await runPieces(cases, setup);
    cases.forEach(({ text, wanted }, n) => expect(results[n][0].slice(0, 4), text).toEqual(wanted));
  });

  test("each atomic gives the old value and leaves the new one", async () => {
    const updates: [string, number[], number[], number[]][] = [
      ["ADD", [all], [2], [1]],
      ["MIN", [all], [2], [2]],
      ["MIN.S32", [all], [2], [all]],
      ["MAX", [all], [2], [all]],
      ["MAX.S32", [all], [2], [2]],
      ["INC", [5], [5], [0]],
      ["INC", [4], [5], [5]],
      ["DEC", [0], [5], [5]],
      ["DEC", [9], [5], [5]],
      ["DEC", [3], [5], [2]],
      ["AND", [6], [3], [2]],
      ["OR", [6], [3], [7]],
      ["XOR", [6], [3], [5]],
      ["EXCH.64", [1, 2], [3, 4], [3, 4]],
      ["ADD.64", [all, 1], [1, 1], [0, 3]],
      ["MIN.S64", [0, all], [1, 1], [0, all]],
      ["ADD.F32.FTZ.RN", [0x3f800000], [0x40000000], [0x40400000]],
      ["ADD.F16x2.RN", [0x3c004000], [0x3c003c00], [0x40004200]],
      ["ADD.F64.RN", [0, 0x3ff00000], [0, 0x40000000], [0, 0x40080000]],
      ["CAS", [7], [7], [9]],
      ["CAS", [7], [8], [7]],
      ["CAS.64", [7, 1], [7, 1], [9, 10]],
      ["CAS.64", [7, 1], [7, 2], [7, 1]],
    ];
    const cases = updates.flatMap(([update, [old, oldHigh = 0], [x, xHigh = 0], [low, high = 0]]) => {
      const rest = update.startsWith("CAS") ? "R4, R6" : "R4", inputs = [0, 0, old, oldHigh, x, xHigh, 9, 10];
      const global = (text: string) => `${pointers}; STG.E.64 [R10+8], R2; ${text}; LDG.E.64 R2, [R10+8]`;
      const texts = [
        global(`ATOMG.E.${update} PT, R0, [R10+8], ${rest}`),
        global(`ATOM.E.${update} PT, R0, [R10+8], ${rest}`),
        `STS.64 [8], R2; ATOMS.${update} R0, [8], ${rest}; LDS.64 R2, [8]`,
      ];
      if (rest === "R4") texts.push(global(`ATOMG.E.${update} PT, R0, [R12.U32+UR10], R4`));
      if (!/CAS|EXCH/.test(update)) texts.push(global(`MOV R0, R2; MOV R1, R3; RED.E.${update} [R10+8], R4`));
      return texts.map((text) => ({ text, inputs, wanted: [old, oldHigh, low, high] }));
    });
    const results = await runPieces(cases, setup);
    cases.forEach(({ text, wanted }, n) => expect(results[n][0].slice(0, 4), text).toEqual(wanted));
  });

  test("constant banks, at fixed and at computed offsets", async () => {
    const constants = [dataSlot(1, words), dataSlot(2, [7], 8), { bank: 2, offset: 16, bytes: 12, holds: "blockSize" }];
    const cases: [string, number, number][] = [
      ["LDC R0, c[0x1][R1+0x4]", 4, words[2]],
      ["LDC R0, c[0x1][R1+-0x4]", 8, words[1]],
      ["LDC.S8 R0, c[0x1][R1]", 3, 0xffffff88],
      ["LDC.U16 R0, c[0x1][0x6]", 0, 0x1122],
      ["LDC.64 R2, c[0x1][R1]; MOV R0, R3", 8, words[3]],
      ["MOV R0, 5; IADD3 R1, R1, R20, RZ; @P0 LDC R0, c[0x1][R1]", 16, 5],
      ["LDC R0, c[0x2][R1]", 16, 1],
      ["LDC R0, c[0x0][R1+0x18]", 4, 0x40490fdb],
      ["LDC.IL R0, c[0x1][R1+0x4]", 0x10004, 7],
      ["LDC.IS R0, c[0x0][R1+0x4]", 0x10004, words[2]],
      ["ULDC.U8 UR0, c[0x1][0x1]; MOV R0, UR0", 0, 0xaa],
      ["ULDC.64 UR0, c[0x0][0x10]; ULDC UR0, [UR0+0xc]; MOV R0, UR0", 0, 3],
    ];
    const results = await runPieces(cases.map(([text, r1]) => ({ text, inputs: [0, r1] })), { ...setup, constants });
    cases.forEach(([text, , wanted], n) => expect(results[n][0][0], text).toBe(wanted));
  });
});

test.each([
  ["LDC R0, c[0x1][R1]", 16],
  ["LDC R0, c[0x1][R1]", 0x10000],
  ["LDC R0, c[0x2][R1]", 4],
  ["LDC.64 R2, c[0x2][R1]", 8],
  ["LDC.IS R0, c[0x1][R1]", 0x20000],
])("%s stops at an offset of %i, which no slot has", async (text, r1) => {
  const setup = { threads: 1, constants: [dataSlot(1, [1, 2, 3, 4]), dataSlot(2, [7], 8)] };
  await expect(resultsOf(text, [0, r1], setup)).rejects.toThrow(/trap[^]*\+0x\w+: LDC/);
});

test("a generic address reaches shared and local memory through their windows", async () => {
  const text =
    "LDC.64 R4, c[0x1][0x0]; LDC.64 R6, c[0x1][0x8]; ST.E [R4+4], R2; ST.E [R6+4], R3; LDS R0, [4]; LDL R1, [4]";
  const [[result]] = await runPieces([{ text, inputs: [0, 0, 5, 6] }], { threads: 1, constants: windows });
  expect(result.slice(0, 2)).toEqual([5, 6]);
});

test("a guard keeps the old register, and a load's own predicate gives zero", async () => {
  const inputs = (lane: number) => [77, 0, 0, 0, 0, 0, 0, 0, lane & 3];
  const text = `${pointers}; @P0 LDG.E R0, [R10+0x14], P1; @!PT LDG.E R0, [RZ]`;
  expect(await resultsOf(text, inputs)).toEqual(each((lane) => [77, 0, 77, 5][lane & 3]));
});

test("a load may overwrite its own address", async () => {
  const [[result]] = await runPieces([{ text: "LDC.64 R0, c[0x0][0x10]; LDG.E.128 R0, [R0+0x10]" }], { threads: 1 });
  expect(result.slice(0, 4)).toEqual([4, 5, 6, 7]);
});

test("ATOMS.CAST says whether it stored", async () => {
  const text = "STS [0], RZ; IADD3 R1, R20, 1, RZ; ATOMS.CAST.SPIN R0, [0], RZ, R1";
  expect((await resultsOf(text)).toSorted()).toEqual(each((n) => +(n === 31)));
});

test("fences and cache control keep the result", async () => {
  const text =
    `${pointers}; STG.E.STRONG.GPU [R10], R1; MEMBAR.SC.GPU; ERRBAR; CCTL.IVALL; CCTLL.IVALL; CCTL.E.PF2 [R10]; LDG.E.STRONG.SYS R0, [R10]`;
  expect(await resultsOf(text, [0, 9], { threads: 1 })).toEqual([9]);
});

test.each([
  ["LDG.E.64 R1, [R2]", "must start at a multiple of 2"],
  ["LDS.128 R252, [R2]", "runs past the last register"],
  ["ATOMG.E.INC.F16x2.RN PT, R0, [R2], R4", "`INC` is not supported for F16x2.RN"],
  ["MOV R0, c[0x0][0x40]", "does not say what c[0x0][0x40] holds"],
  ["MOV R1, 0x10000; LDC R0, c[0x0][R1]", "does not say what c[0x0][0x10000] holds"],
  ["S2R R1, SR_LANEID; LDC R0, c[0x3][R1]", "does not say what bank 0x3 holds"],
])("refuses %s", (text, message) => {
  expect(errorOf(`${text}; EXIT`)).toContain(message);
});
