import { expect, test } from "vitest";
import { decodeLaunch } from "../../executors/launch.ts";
import { argumentBlock, checkLaunch, chooseKernel, dataImage } from "../../executors/launch_binding.ts";
import { type ArgumentField, type Holding, kernel } from "../../ir/kernel.ts";

const field = (offset: number, bytes: number, holds: Holding): ArgumentField => ({ offset, bytes, holds });
const launchOf = (args: object[], block = [4, 2]) => decodeLaunch({ grid: [3, 5], block, sharedBytes: 16, args });
const addresses = { block: 0xa0n, buffer: (index: number) => 0x1122334400n + BigInt(index) };
const hex = (bytes: Uint8Array) => Buffer.from(bytes).toString("hex");
const buffer = { type: "u8[]", length: 1 }, short = { type: "i16", value: -2 };

test("the argument block holds the arguments and the facts of the launch, padded to 64 bytes", () => {
  const fields = [
    field(0, 2, "value"),
    field(2, 2, "groupSize.x"),
    field(4, 4, "gridSize.y"),
    field(8, 8, "buffer"),
    field(16, 8, "value"),
    field(24, 1, "groupCount.y"),
    field(25, 1, "dimensions"),
    field(26, 1, "dynamicSharedBytes"),
    field(27, 1, "sharedBytes"),
    { ...field(28, 4, "constant"), value: 0x1234 },
    field(32, 8, "argumentsAddress"),
  ];
  const shape = kernel({ arguments: fields, argumentBytes: 40, sharedBytes: 32 });
  expect(hex(argumentBlock(shape, launchOf([short, buffer, buffer]), addresses))).toBe(
    "feff 0400 0a000000 0144332211000000 0244332211000000 05 02 10 30 34120000 a0".replaceAll(" ", "").padEnd(128, "0"),
  );
});

test("a packed field takes every argument at its natural alignment", () => {
  const shape = kernel({ arguments: [field(0, 16, "packed")], argumentBytes: 16 }), byte = { type: "u8", value: 7 };
  const block = argumentBlock(shape, launchOf([byte, short, buffer]), addresses);
  expect(hex(block.subarray(0, 16))).toBe("0700feff000000000244332211000000");
  expect(() => checkLaunch(shape, launchOf([byte, buffer, byte]))).toThrow("args[2]: the kernel takes 16 bytes");
});

test.each([
  [[short], [8], "args: the kernel takes 2 arguments, but the launch gives 1"],
  [[short, { type: "u64", value: 0 }], [8], "args[1]: the kernel takes a buffer here, not a value"],
  [[buffer, buffer], [8], "args[0]: the kernel takes a 2-byte value here, not a buffer"],
  [[{ type: "u32", value: 0 }, buffer], [8], "args[0]: the kernel takes a 2-byte value here, not a 4-byte one"],
  [[short, buffer], [8, 9], "block: 72 threads in a workgroup, but the kernel allows 64"],
])("%j in a block of %j does not fit", (args, block, message) => {
  const shape = kernel({ arguments: [field(0, 2, "value"), field(8, 8, "buffer")], argumentBytes: 16, maxThreads: 64 });
  expect(() => checkLaunch(shape, launchOf(args, block))).toThrow(message);
});

test("a kernel that fixes its workgroup's size takes no other", () => {
  expect(() => checkLaunch(kernel({ block: [4, 2, 1] }), launchOf([]))).not.toThrow();
  expect(() => checkLaunch(kernel({ block: [8, 1, 1] }), launchOf([]))).toThrow("block: the kernel only runs in");
});

test("the kernel may go unnamed only if it is alone", () => {
  expect(chooseKernel(["a"], {})).toBe("a");
  expect(chooseKernel(["a", "b"], { kernel: "b" })).toBe("b");
  expect(() => chooseKernel(["a", "b"], {})).toThrow('must name its kernel; the input has "a", "b"');
  expect(() => chooseKernel(["a"], { kernel: "c" })).toThrow('there is no kernel "c"');
});

test("data is laid out with its relocations", () => {
  const segments = [{ offset: 1, size: 3, bytes: Uint8Array.of(5, 6), writable: false }];
  const image = dataImage({ size: 12, segments, relocations: [{ offset: 4, target: 0x102 }] }, 0xffffff00n);
  expect(hex(image)).toBe("000506000200000001000000");
});
