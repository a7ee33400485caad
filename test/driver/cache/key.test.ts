/** What a key covers. The worker's own code runs in this process. */
import { describe, expect, test } from "vitest";
import { digestOf } from "../../../driver/cache/key.ts";
import { Store } from "../../../driver/cache/store.ts";
import { kernelResults } from "../../../driver/service/results.ts";
import { Gauge } from "../../../driver/workers/gauge.ts";
import type { PlainOptions } from "../../../driver/workers/protocol.ts";
import { Workshop } from "../../../driver/workers/workshop.ts";
import { compile, defaultHost, defineFrontend, type Extension, irReader, type Source } from "../../../mod.ts";
import { irSource, root, saxpy, storingKernel } from "../../saxpy.ts";
import { filesIn, scratchFolders } from "../workload.ts";
import { readFileSync, writeFileSync } from "node:fs";

const fresh = scratchFolders();

function through(folder: string, input: Source, options: PlainOptions = {}, code = "1", plugins: Extension[] = []) {
  const cache = { code, store: new Store(folder, expect.fail) }, setup = { plugins: [], timeLimit: 1, memoryLimit: 1 };
  const workshop = new Workshop({ setup, plugins, cache, gauge: new Gauge(), send() {}, flush() {} });
  const order = { job: { input, options }, slice: 0, losses: [], abandoned: false, narrate: false };
  return kernelResults([workshop.carryOut(order)]);
}

/** `s_endpgm` */
const raw = {
  name: "a.bin",
  bytes: new Uint8Array([0, 0, 0x81, 0xbf]),
  environment: { arch: "gfx1030", waveSize: 32, userData: [] },
};

describe("K2", () => {
  const folder = fresh(), hit = (...rest: [Source, PlainOptions?, string?]) => through(folder, ...rest)[0].cached;

  test("the same request is a hit, with the same result", () => {
    const [cold, warm] = [through(folder, saxpy), through(folder, saxpy)], [plain] = compile(saxpy);
    expect([cold, warm]).toEqual([[{ ...plain, cached: false }], [{ ...plain, cached: true }]]);
  });

  test.each<PlainOptions>([
    { to: "ir" },
    { to: "ir", passes: [] },
    { subgroupSize: 8 },
    { denormals: "exact" },
    { verify: "ends" },
    { kernels: ["saxpy"] },
    { host: { ...defaultHost, fusedMultiplyAdd: false } },
    { host: { ...defaultHost, faults: ["pack"] } },
    { host: { ...defaultHost, subgroupSize: 64 } },
    { host: { ...defaultHost, subgroupSize: 64 }, subgroupSize: 32 },
    { yetToBeInvented: 1 } as PlainOptions,
  ])("%j is a miss, once", (options) => {
    expect([hit(saxpy, options), hit(saxpy, options)]).toEqual([false, true]);
  });

  test("another compiler is a miss", () => {
    expect([hit(saxpy, {}, "2"), hit(saxpy, {}, "2"), hit(saxpy)]).toEqual([false, true, true]);
  });

  test("other bound state is a miss, and so is memory that comes with the source", () => {
    const bound = (value: number) => ({ ...raw, environment: { ...raw.environment, userData: [value] } });
    const memory = (byte: number) => ({ ...raw, memory: [{ address: 4n, bytes: new Uint8Array([byte]) }] });
    const sources = [raw, bound(1), bound(2), { ...raw, arch: "gfx1030" }, memory(1), memory(2)];
    expect([...sources, ...sources].map((source) => hit(source))).toEqual(
      [false, true].flatMap((it) => sources.map(() => it)),
    );
  });

  test("equal requests that are laid out differently are a hit", () => {
    const padded = new Uint8Array([9, ...saxpy.bytes, 9]).subarray(1, -1);
    expect(hit({ bytes: padded, arch: undefined, name: "other" }, { from: undefined })).toBe(true);
    expect(hit({ ...raw, environment: { userData: [], waveSize: 32, arch: "gfx1030" } })).toBe(true);
  });

  test("so are defaults that are spelled out, which change nothing", () => {
    const spelled = { to: "spirv", verify: "each", denormals: "host", subgroupSize: 32 } as const;
    expect([hit(saxpy, spelled), compile(saxpy, spelled)]).toEqual([true, compile(saxpy)]);
  });
});

test("K1: a damaged entry is compiled again, and mended", () => {
  const folder = fresh(), cold = through(folder, saxpy), path = `${folder}/${filesIn(folder)[0]}`;
  writeFileSync(path, readFileSync(path).subarray(0, -1));
  expect([through(folder, saxpy), through(folder, saxpy)[0].cached]).toEqual([cold, true]);
});

test.each([
  { ...saxpy, to: "spirv" },
  { ...irSource(storingKernel("k")), to: "ir" },
  { name: "a.ll", bytes: new Uint8Array(readFileSync(`${root}test/corpus/wave/amdgcn.ll`)), to: "llvm" },
])("a hit for $name under another name is what that name would get, warnings and all", ({ to, ...source }) => {
  const folder = fresh(), twin = { ...source, name: "twin" };
  through(folder, source, { to });
  expect(through(folder, twin, { to })).toEqual(compile(twin, { to }).map((result) => ({ ...result, cached: true })));
});

test("an outside front end may go by the name, so it is in the key", () => {
  const folder = fresh(),
    outside = defineFrontend({ ...irReader(), name: "mine" }),
    source = irSource(storingKernel("k"));
  const hit = (name: string) => through(folder, { ...source, name }, {}, "1", [outside])[0].cached;
  expect(["a", "b", "a"].map(hit)).toEqual([false, false, true]);
});

test("a failure is never stored, and the kernels beside it are", () => {
  const folder = fresh(),
    source = irSource(`${storingKernel("a")}kernel @bad {\n^a:\n%x = add %y, 1\n%y = threadId x\nreturn\n}`);
  through(folder, source);
  expect(through(folder, source)).toMatchObject([{ ok: true, cached: true }, { ok: false, cached: false }]);
});

test("values that look alike have different digests", () => {
  const values = [
    1,
    "1",
    1n,
    [1],
    [[1]],
    { 0: 1 },
    new Uint8Array([1]),
    null,
    "null",
    [],
    {},
    ["a,b"],
    ["a", "b"],
    NaN,
  ];
  expect(new Set(values.map(digestOf)).size).toBe(values.length);
});

test("what is not data is refused by name", () => {
  const loop: unknown[] = [];
  loop.push(loop);
  expect(() => digestOf({ options: { read() {} } })).toThrow("`options.read` is not plain data");
  expect(() => digestOf({ memory: new Map() })).toThrow("`memory` is not plain data");
  expect(() => digestOf({ loop })).toThrow("nested too deeply");
});
