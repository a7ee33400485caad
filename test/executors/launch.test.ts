import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { findSyntaxError } from "../../executors/json_syntax.ts";
import { decodeLaunch, LaunchError, parseLaunch } from "../../executors/launch.ts";
import { Random } from "../random.ts";

const withArgument = (argument: object) => ({ grid: [1], block: [1], args: [argument] });
const hexOf = (argument: object) => Buffer.from(decodeLaunch(withArgument(argument)).args[0].bytes).toString("hex");

test("every launch of the corpus is read", () => {
  const corpus = new URL("../corpus/", import.meta.url);
  const names = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((name) => name.endsWith(".json"));
  expect(names.length).toBeGreaterThanOrEqual(89);
  for (const name of names) {
    expect(parseLaunch(readFileSync(new URL(name, corpus), "utf8")).kernel).toBeTypeOf("string");
  }
});

test("defaults are filled in, and a BOM, CRLF and tabs change nothing", () => {
  const launch = parseLaunch('\uFEFF{\r\n\t"grid": [2],\r\n\t"block": [4, 3],\r\n\t"args": []\r\n}\r\n');
  expect(launch).toEqual({ grid: [2, 1, 1], block: [4, 3, 1], sharedBytes: 0, args: [] });
});

test.each([
  [{ type: "i8", value: [-128, 127, "0xff"] }, "807fff"],
  [{ type: "u16", value: 65535 }, "ffff"],
  [{ type: "i64", value: -2 }, "feffffffffffffff"],
  [{ type: "u64", value: [78187073280, "0xfedcba9876543210"] }, "000f503412000000" + "1032547698badcfe"],
  [{ type: "f16[]", data: [1, -2.5, 65504, "inf", "-0"] }, "003c00c1ff7b007c0080"],
  [{ type: "f32[]", data: [0.1, "-inf", "nan", "0x00000001"] }, "cdcccc3d000080ff0000c07f01000000"],
  [{ type: "f64", value: 1.5 }, "000000000000f83f"],
  [{ type: "u16[]", length: 3, fill: "0xcd01" }, "01cd01cd01cd"],
  [{ type: "f32[]", length: 3, fill: "iota" }, "000000000000803f00000040"],
  [{ type: "u8[]", length: 2 }, "0000"],
  [{ type: "u8[]", length: 0, fill: 1 }, ""],
])("%j is %s", (argument, hex) => expect(hexOf(argument)).toBe(hex));

describe("a mistake is named by its place", () => {
  test.each([
    [[], "$: expected object"],
    [{ grid: [1], args: [] }, "block: missing key"],
    [{ grid: [1], block: [1], args: [], "shared bytes": 4 }, '["shared bytes"]: unknown key'],
    [{ grid: [1, 0], block: [1], args: [] }, "grid[1]: expected a value between 1 and"],
    [{ grid: [1, 1, 1, 1], block: [1], args: [] }, "grid: expected a value with a length of at most 3"],
    [{ grid: [1], block: [1.5], args: [] }, "block[0]: expected an integer"],
    [{ grid: [2 ** 30], block: [4], args: [] }, "grid[0]: more than 4294967295 threads"],
    [{ grid: [1], block: [1], sharedBytes: 2 ** 21, args: [] }, "sharedBytes: expected a value between 0 and"],
  ])("%j", (launch, message) => expect(() => decodeLaunch(launch)).toThrow(message));

  test.each([
    [{ type: "u128", value: 1 }, "args[0].type: expected"],
    [{ type: "u8", value: 1, valeu: 1 }, "args[0].valeu: unknown key"],
    [{ type: "u8" }, "args[0].value: missing key"],
    [{ type: "u8", value: [1, true] }, "args[0].value[1]: expected number | string"],
    [{ type: "u8", value: 256 }, "args[0].value: 256 is out of range for u8"],
    [{ type: "u32", value: -1 }, "-1 is out of range for u32"],
    [{ type: "i32", value: 2 ** 31 }, "out of range for i32"],
    [{ type: "u64", value: 2 ** 60 }, 'write it as "0x..."'],
    [{ type: "f16", value: 70000 }, "out of range for f16"],
    [{ type: "u8", value: 1, expect: [1] }, "args[0].expect: only a buffer has this key"],
    [{ type: "i32[]", data: [1, 1.5] }, "args[0].data[1]: 1.5 is not an integer"],
    [{ type: "i32[]", data: ["nan"] }, "args[0].data[0]: expected a number"],
    [{ type: "u8[]", data: ["0x100"] }, "do not fit in the 8 of u8"],
    [{ type: "u8[]", data: [null] }, "args[0].data[0]: expected number | string"],
    [{ type: "u8[]", value: 1 }, "args[0].value: a buffer has"],
    [{ type: "u8[]" }, "args[0]: a buffer needs"],
    [{ type: "u8[]", data: [1], fill: 1 }, "args[0].fill: a buffer with `data`"],
    [{ type: "u8[]", length: 1, fill: "ones" }, "args[0].fill: expected a number"],
    [{ type: "u8[]", length: 2, expect: [1] }, "args[0].expect: has 1 elements, but the buffer has 2"],
    [{ type: "f32[]", length: 1, expect: [1], ulp: -1 }, "args[0].ulp: expected"],
    [{ type: "f64[]", length: 2 ** 28 }, "args[0]: the buffers together pass the limit"],
  ])("%j", (argument, message) => expect(() => decodeLaunch(withArgument(argument))).toThrow(message));

  test.each([
    ["", "1:1: not valid JSON: expected a value"],
    ['{\n  "grid": ,\n}', "2:11: not valid JSON: expected a value"],
    ['{"grid": [1],\n}', "2:1: not valid JSON: expected a key in double quotes"],
    ['{"grid": [1 2]}', "1:13: not valid JSON: expected `,` or `]`"],
    ['{"grid" [1]}', "1:9: not valid JSON: expected `:`"],
    ["{} x", "1:4: not valid JSON: expected the end of the file"],
  ])("%j", (text, message) => {
    expect(() => parseLaunch(text)).toThrow(LaunchError);
    expect(() => parseLaunch(text)).toThrow(message);
  });
});

test("a syntax error is found exactly where JSON.parse sees one", () => {
  const random = new Random(1), clean = '{"a": [1, -2.5e3, true, null, {}, []], "b\\n\\u00e9": {"c": ""}}';
  for (let round = 0; round < 2000; round++) {
    const at = random.below(clean.length);
    const text = clean.slice(0, at) + random.pick(["", ...'{}[]",:\\0 ']) + clean.slice(at + random.below(2));
    const { column, expected } = findSyntaxError(text),
      whole = expected === "the end of the file" && column > text.length;
    if (whole) expect(() => JSON.parse(text), text).not.toThrow();
    else expect(() => JSON.parse(text), text).toThrow();
  }
});
