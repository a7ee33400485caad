/** What is printed: validity at every subgroup size, needs, names, limits and reflection. */
import { expect, test } from "vitest";
import { spirv } from "../../../backends/spirv/mod.ts";
import { Builder } from "../../../ir/builder.ts";
import { Fn } from "../../../ir/function.ts";
import { kernel } from "../../../ir/kernel.ts";
import type { Module } from "../../../ir/module.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { defaultHost, type Host } from "../../../pipeline/host.ts";
import type { Problem } from "../../../pipeline/refusal.ts";
import { describeWith } from "../../judges.ts";
import { randomProgram } from "../../programs.ts";
import { disassemble, emit, emitValid } from "../../vulkan.ts";

const text = (body: string, fields = "", name = "k") =>
  `kernel @${name} ${fields} {\n^entry:\n %p = arguments\n %t = threadIndex\n${body}\n return\n}\n`;
const listing = (ir: string, host = defaultHost) => disassemble(emitValid(ir, host).code);
const all = (listed: string, pattern: RegExp) => [...listed.matchAll(pattern)].map((match) => match[1]);
const capabilities = (listed: string) => all(listed, /OpCapability (\w+)/g).sort();
const moduleOf = (...functions: Fn[]): Module => ({ functions, data: null, origins: () => null });

/** Prints a module as it is, with no lowering. */
function print(module: Module, warnings: Problem[] = []) {
  return spirv().emit(module, { module, host: defaultHost, warn: (problem) => warnings.push(problem) });
}

function nestedIfs(depth: number, name = "k"): Fn {
  const fn = new Fn(name, kernel()), b = new Builder(fn).atEnd(fn.addBlock()), t = b.nullary(Op.threadIndex);
  const joins = Array.from({ length: depth }, (_, level) => {
    const inner = fn.addBlock(), join = fn.addBlock();
    b.branch(b.ne(t, level), inner, join);
    b.atEnd(inner);
    return join;
  });
  for (const join of joins.reverse()) {
    b.jump(join);
    b.atEnd(join);
  }
  b.return();
  return fn;
}

describeWith(["spirv-val", "spirv-dis"], "SPIR-V modules", () => {
  test.each([4, 8, 16, 32, 64, 128])("random programs are valid for subgroups of %i", (subgroupSize) => {
    for (let seed = subgroupSize; seed < subgroupSize + 4; seed++) {
      const { module } = randomProgram(seed, {
        crossLane: true,
        waveSize: seed % 2 === 0 ? 32 : 64,
        endlessLoop: true,
      });
      const [reflection] = emitValid(module, { ...defaultHost, subgroupSize }).reflection;
      expect([subgroupSize, null]).toContain(reflection.subgroupSize);
    }
  });

  test("V1: a bounds-checked atomic, and ifs that end at one block, each have a merge block of their own", () => {
    const merges = all(
      listing(text(
        `%outer = ult %t, 9
        branch %outer, ^a, ^join
      ^a:
        %inner = ult %t, 5
        branch %inner, ^b, ^join
      ^b:
        %at = mul %t, 4000
        %old = atomic add shared %at, 1
        jump ^join
      ^join:
        %result = phi [0, ^entry], [1, ^a], [%old, ^b]
        store global %p, %result`,
        "sharedBytes=16",
      )),
      /OpSelectionMerge (%\w+)/g,
    );
    expect([merges.length, new Set(merges).size]).toEqual([3, 3]);
  });

  test("V2: bit ops on 64 bits are built from halves", () => {
    const listed = listing(text(`%x: i64 = load global %p
      %ones = popcount %x
      %lowest = ctz %x
      %highest = clz %x
      %mirror = bitreverse %x`));
    const wide = new Set(all(listed, /(%\w+) = Op\w+ %ulong/g));
    const operands = all(listed, /(?:OpBitCount %\w+|OpBitReverse %\w+|FindILsb|FindUMsb) (%\w+)/g);
    expect(operands.map((id) => wide.has(id))).toEqual(Array(8).fill(false));
  });

  test("V3: empty shared memory and an undefined boolean are valid, and capabilities follow what was emitted", () => {
    const base = ["Shader", "VulkanMemoryModel"], addresses = [...base, "Int64", "PhysicalStorageBufferAddresses"];
    const empty = listing("kernel @k {\n^entry:\n %x = select undef, 1, 2\n store shared 0, %x\n return\n}");
    expect(empty).toMatch(/OpConstantFalse %bool/);
    expect(empty).toMatch(/OpSpecConstantOp %uint Select %\w+ %uint_1 /);
    expect(capabilities(empty)).toEqual(base);
    expect(capabilities(listing(text("%old = atomic add global %p, 1")))).toEqual(addresses.sort());
    const narrow = text("%x: i8 = load global %p\n %y = mul %x, %x\n store global %p, %y");
    expect(capabilities(listing(narrow))).toEqual([...addresses, "StorageBuffer8BitAccess"].sort());
    const floatAtomic = text("%old = atomic fadd global %p, 1.0");
    expect(listing(floatAtomic)).not.toMatch(/AtomicFloat|OpExtension/);
    expect(emitValid(floatAtomic, { ...defaultHost, floatAtomicAdd: true }).reflection[0].requires).toEqual({
      features: ["bufferDeviceAddress", "shaderBufferFloat32AtomicAdd", "shaderInt64", "vulkanMemoryModel"],
      properties: ["shaderRoundingModeRTEFloat32", "shaderSignedZeroInfNanPreserveFloat32"],
      subgroupOperations: [],
      extensions: ["VK_EXT_shader_atomic_float"],
    });
  });

  test("every sum and product forbids contraction", () => {
    const listed = listing(
      text("%x: f32 = load global %p\n %y = fmul %x, %x\n %z = fadd %y, %x\n store global %p, %z"),
    );
    expect(all(listed, /OpDecorate (%\w+) NoContraction/g)).toEqual(all(listed, /(%\w+) = OpF(?:Mul|Add)/g));
    expect(listed).toMatch(/OpExecutionMode %\w+ SignedZeroInfNanPreserve 32/);
  });

  test("a host that folds constant zeros is shown none", () => {
    const ir = text("%x: f32 = load global %p\n %y = fadd %x, -0.0\n %z: f64 = fconvert %y\n %w = fmul %z, 0.0");
    const floatConstants = (host: Host) => all(listing(ir, host), /OpConstant %(float|double)/g);
    expect(floatConstants(defaultHost)).toEqual(["float", "double"]);
    expect(floatConstants({ ...defaultHost, faults: ["constantZeros"] })).toEqual([]);
  });

  test("shuffles share a block's ballot of true, and need none in whole waves", () => {
    const ballots = (body: string, fields = "") =>
      all(listing(text(body, fields)), /OpGroupNonUniformBallot (.*)/g).length;
    const shuffles = "%a = shuffle %t, 3\n %b = shuffle %a, %t";
    expect(ballots(`${shuffles}\n %here = ballot true`)).toBe(1);
    expect(ballots(shuffles, "padding=32")).toBe(0);
  });

  test("a shared store is checked unless its address is known to be inside", () => {
    const checks = (mask: number) =>
      all(listing(text(`%at = and %t, ${mask}\n store shared %at + 4, 1`, "sharedBytes=68")), /(OpSelectionMerge)/g)
        .length;
    expect([checks(60), checks(124)]).toEqual([0, 1]);
  });

  test("each kernel is an entry point under its own name", () => {
    const names = ["main", 'a b/../"c"', "größe_😀", "four"];
    const { code, reflection } = emitValid(moduleOf(...names.map((name) => nestedIfs(1, name))));
    expect(all(disassemble(code), /OpEntryPoint GLCompute %\w+ (".*")/g).map((name) => JSON.parse(name))).toEqual(
      names,
    );
    expect(reflection.map(({ entryPoint }) => entryPoint)).toEqual(names);
    expect(() => print(moduleOf(nestedIfs(0, "a\0b")))).toThrow(/NUL/);
  });
});

test("a nest past lavapipe's limit is a warning, and one past SPIR-V's a refusal", () => {
  const warnings: Problem[] = [];
  expect(print(moduleOf(nestedIfs(79)), warnings).reflection[0].nesting).toBe(79);
  expect(warnings).toEqual([]);
  print(moduleOf(nestedIfs(81)), warnings);
  expect(warnings.map(({ message, inst }) => [message, inst?.op])).toEqual([[
    expect.stringMatching(/81 deep/),
    Op.branch,
  ]]);
  expect(() => print(moduleOf(nestedIfs(1024)))).toThrow(/limit of 1023/);
});

test("what has no SPIR-V form is refused", () => {
  expect(() => print(moduleOf())).toThrow(/no kernel/);
  expect(() => print(parseModule(text("demote")))).toThrow(/no `demote`/);
});

test("reflection is plain JSON, and carries the subgroup size and the data only where they matter", () => {
  const module = parseModule(
    text("", "block=8,4,1 sharedBytes=12", "plain") + text("%d = data\n %l = laneId", "", "full"),
  );
  const relocations = [{ offset: 8, target: 1 }];
  module.data = {
    size: 16,
    segments: [{ offset: 0, size: 16, bytes: Uint8Array.of(0x0a, 0xf9), writable: false }],
    relocations,
  };
  const { reflection } = emit(module), [plain, full] = reflection;
  expect(JSON.parse(JSON.stringify(reflection))).toEqual(reflection);
  expect(plain).toMatchObject({ version: 1, subgroupSize: null, fullSubgroups: false, data: null, block: [8, 4, 1] });
  expect(plain.specializationConstants.map((constant) => constant.default)).toEqual([32, 8, 4, 1, 12]);
  expect(full).toMatchObject({
    subgroupSize: 32,
    fullSubgroups: true,
    data: { segments: [{ hex: "0af9" }], relocations },
  });
});
