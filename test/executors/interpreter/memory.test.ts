import { expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { run, smallKernel } from "./kernels.ts";

const fields = "sharedBytes=16 privateBytes=8";

test.each([
  ["store global %own + 4, 1", "out of bounds: offset 16 in args[0], which has 16 bytes (workgroup [0, 0, 0], lane 3)"],
  ["%x: i8 = load global %p - 1", "out of bounds: offset -1 in args[0]"],
  ["%x: i64 = load global %p + 12 align=4", "out of bounds: offset 12"],
  ["%x: i32 = load global 0:i64", "4-byte global load at 0x0 is out of bounds: it is near no buffer"],
  ["%x: i32 = load private 8", "private load at 0x8 is out of bounds: a lane has 8 bytes"],
  ["%x: i32 = load global %p + 2", "breaks its alignment of 4"],
  ["store shared 1, 1:i16", "2-byte shared store at 0x1 breaks its alignment of 2"],
  ["store global %args, 1", "writes to read-only memory: offset 0 in the argument block"],
  ["%x: i32 = load constant %args + 64", "offset 64 in the argument block"],
])("%s is an error", (body, message) => expect(() => run(`${body}; return`, { fields })).toThrow(message));

test("a lane whose guard is false touches nothing and gets zero", () => {
  expect(run("%x: i32 = load global 0:i64 if false; %r = add %x, 3; store global %own, %r; return")).toEqual([
    3,
    3,
    3,
    3,
  ]);
});

test("a load, but not a store, may take in the rest of a buffer's last dword", () => {
  expect(run("%x: i32 = load global %p + 4; %y: i32 = load constant %args + 60; return", { bytes: 5 })).toEqual([0]);
  expect(() => run("store global %p + 4, 1; return", { bytes: 5 })).toThrow("out of bounds");
  expect(() => run("%x: i8 = load global %p + 5; return", { bytes: 5 })).toThrow("out of bounds");
});

test("a carry that is lost in an address shows", () => {
  const body = `%low: i32 = trunc %p; %high = high %p; %sum = add %low, %t4; %a = pack %sum, %high
    store global %a, 1; return`;
  expect(() => run(body, { block: [64] })).toThrow("out of bounds");
});

test("narrow and unaligned accesses are little-endian", () => {
  const body = `store global %p + 1, 0x1122334455667788:i64 align=1; %x: i16 = load global %p + 2
    store global %p + 12, %x; store global %p + 15, 255:i8; return`;
  expect(run(body)).toEqual([0x66778800, 0x22334455, 0x11, 0xff006677]);
});

test("shared memory past its end reads zero and drops writes", () => {
  const body = `store shared 12, -1:i64 align=4; %old = atomic add shared 16, 5; store shared -4, 9
    %across: i64 = load shared 12 align=4; %far: i32 = load shared -4
    store global %p, %across; store global %p + 8, %far; store global %p + 12, %old; return`;
  expect(run(body, { fields })).toEqual([0xffffffff, 0, 0, 0]);
});

test("shared memory is a workgroup's own and private memory a lane's, also through generic addresses", () => {
  const body = `%s = pack 4, 0x10000000; %mine = pack 0, 0x20000000; %old = atomic add generic %s, 16
    store generic %mine + 4, %t; %x: i32 = load private 4; %y: i32 = load shared 4; %r = add %x, %y
    store generic %own, %r; return`;
  expect(run(body, { fields, grid: [3] })).toEqual([64, 65, 66, 67]);
});

test.each([
  ["atomic add", "5", "%t", [5, 5, 6, 8], 11],
  ["atomic smin", "1", "-2", [1, -2, -2, -2], -2],
  ["atomic inc", "1", "2", [1, 2, 0, 1], 2],
  ["atomic dec", "1", "2", [1, 0, 2, 1], 0],
  ["atomic subClamp", "5", "2", [5, 3, 1, 0], 0],
  ["atomic2 compareExchange", "2", "9, %t", [2, 2, 2, 9], 9],
  ["atomic2 maskOr", "0xff", "0x0f, %t", [0xff, 0xf0, 0xf1, 0xf2], 0xf3],
  ["atomic fadd", "1.0", "1.0", [0x3f800000, 0x40000000, 0x40400000, 0x40800000], 0x40a00000],
])("%s on %s with %s", (op, start, operands, olds, last) => {
  const body =
    `store global %p + 16, ${start}; %old = ${op} global %p + 16, ${operands}; store global %own, %old; return`;
  expect(run(body, { bytes: 20 })).toEqual([...olds, last].map((word) => word >>> 0));
});

test("a 64-bit atomic carries", () => {
  expect(run("%old = atomic add global %p, 0x80000001:i64; return", { bytes: 8 })).toEqual([4, 2]);
});

test("module data is relocated, and written only where it is writable", () => {
  const withData = (body: string) => {
    const { module, launch } = smallKernel(`%d = data; ${body}; return`, { block: [1] });
    const segments = [
      { offset: 0, size: 12, bytes: Uint8Array.of(0, 0, 0, 0, 0, 0, 0, 0, 42), writable: false },
      { offset: 12, size: 4, bytes: Uint8Array.of(), writable: true },
    ];
    module.data = { size: 16, segments, relocations: [{ offset: 0, target: 8 }] };
    const result = interpret(module, launch).get(0)![0];
    expect(launch.args[0].bytes[0]).toBe(0);
    return result;
  };
  expect(withData("%a: i64 = load global %d; %x: i32 = load global %a; store global %p, %x")).toBe(42);
  expect(withData("store global %d + 12, 7; %x: i32 = load global %d + 12; store global %p, %x")).toBe(7);
  expect(() => withData("store global %d + 8, 7")).toThrow("read-only memory: offset 8 in the module's data");
});
