import { crc32 } from "node:zlib";
import { pack, unpack } from "msgpackr";
import { expect, test } from "vitest";
import { earlyUses } from "../../../ir/checks/dominance.ts";
import { seal, unseal } from "../../../ir/msgpack/envelope.ts";
import { DecodeError, decodeModule, encodeModule } from "../../../ir/msgpack/mod.ts";
import { parseModule, printModule } from "../../../ir/text/mod.ts";
import { verify } from "../../../ir/verify.ts";
import { Random } from "../../random.ts";
import { everything, everyUpdate, outline, randomModule } from "../samples.ts";

const sample = encodeModule(parseModule(everything));

test("modules survive, and encode again to the same bytes", () => {
  const modules = Array.from({ length: 80 }, (_, seed) => randomModule(seed));
  for (const module of [parseModule(everything), parseModule(everyUpdate), ...modules]) {
    const bytes = encodeModule(module), copy = decodeModule(bytes);
    expect(outline(copy)).toBe(outline(module));
    expect(encodeModule(copy).join()).toBe(bytes.join());
  }
});

test("the envelope is plain msgpack with zlib's checksum", () => {
  const [signature, version, checksum, payload] = unpack(sample.slice());
  expect([signature, version, checksum]).toEqual(["crosslane-ir", 1, crc32(payload)]);
});

/** Version 1, written from docs/ir.md, with its tables in an order that the encoder would not choose. */
const versionOne = {
  ops: ["return", "const", "atomic", "jump"],
  types: ["i32", "void", "i1"],
  spaces: ["shared"],
  updates: ["umax"],
  places: ["+0x4", "ds_max_rtn_u32"],
  data: null,
  functions: [{
    name: "f",
    kernel: null,
    params: [0],
    result: 0,
    blocks: 2,
    edges: [1, 1, 0, 0, 1, -1],
    constants: [1, 2, 1, 0, 1, 0, 7, 0],
    code: [2, 2, 0, 0, 8, 0, 4, 0, 0, 1, 2, 3, 3, 1, -1, 1, 0, 1, 0, 1, 4],
  }],
};

test("version 1 stays readable", () => {
  expect(printModule(decodeModule(seal(versionOne))).replace(/ +at "/, ' at "')).toBe(`function @f(%0: i32) -> i32 {
^0:
  %1: i32 = atomic umax shared %0 + 8, 7 at "+0x4" "ds_max_rtn_u32"
  jump ^1
^1:
  return %1
}
`);
});

test("what a later release wrote asks for an update", () => {
  expect(() => decodeModule(pack(["crosslane-ir", 2, null, null]))).toThrow(/format version 2.*update crosslane/);
  expect(() => decodeModule(seal({ ...versionOne, ops: ["teleport"] }))).toThrow(/the op "teleport".*update crosslane/);
});

test("a cut or a flipped bit anywhere is refused", () => {
  for (let at = 0; at < sample.length; at += at < 40 ? 1 : 7) {
    expect(() => decodeModule(sample.subarray(0, at))).toThrow(DecodeError);
    expect(() => decodeModule(sample.map((byte, i) => i === at ? byte ^ 1 << at % 8 : byte))).toThrow(DecodeError);
  }
});

test("a huge length or a deep nest is refused", () => {
  for (const rest of [[0xdd, 255, 255, 255, 255], [0xc6, 255, 255, 255, 255], Array(200_000).fill(0x91)]) {
    expect(() => decodeModule(new Uint8Array([...sample.subarray(0, 14), ...rest]))).toThrow(DecodeError);
  }
  const functions = [{ ...versionOne.functions[0], blocks: 2 ** 31 }];
  expect(() => decodeModule(seal({ ...versionOne, functions }))).toThrow(DecodeError);
});

/** Every place in unpacked data that holds a value. */
function slotsOf(holder: object): [object, string][] {
  return Object.entries(holder).flatMap(([key, value]) => {
    const nested = value !== null && typeof value === "object" && !(value instanceof Uint8Array);
    return [[holder, key], ...nested ? slotsOf(value) : []];
  });
}

test("nonsense under a right checksum is refused, or gives a module that can be checked and printed", () => {
  const random = new Random(4), content = unseal(sample) as object, slots = slotsOf(content);
  const junk = [-1, -2, 0, 1, 2, 3, 4, 5, 9, 40, 2 ** 31 - 1, -(2 ** 31), 2 ** 40, 0.5, null, "x", [], {}, true];
  let accepted = 0;
  for (let round = 0; round < 3000; round++) {
    const [holder, key] = random.pick(slots), old = Reflect.get(holder, key);
    Reflect.set(holder, key, random.pick(junk));
    try {
      const module = decodeModule(seal(content));
      for (const fn of module.functions) verify(fn, module), earlyUses(fn);
      accepted += +(printModule(module) !== "");
    } catch (error) {
      if (!(error instanceof DecodeError)) throw error;
    }
    Reflect.set(holder, key, old);
  }
  expect(accepted).toBeGreaterThan(200);
});
