import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { type CodeObject, isAmdCodeObject, readCodeObject } from "../../../isa/amd/code_object.ts";
import { sectionAt } from "../../../isa/amd/image.ts";
import { listCodeObject } from "../../../isa/amd/listing.ts";
import { ContainerError } from "../../../isa/elf.ts";
import { describeWith } from "../../judges.ts";
import { Random } from "../../random.ts";
import { HANDWRITTEN } from "./handwritten.ts";
import { assembleObject, corpusObjects, corpusPath, link } from "./llvm_tools.ts";

const seeds = readFileSync(corpusPath("seeds/gfx1030.hsaco"));

function addressOf(object: CodeObject, name: string) {
  return object.symbols.find((symbol) => symbol.name === name)!.address;
}

function wordAt(object: CodeObject, address: number) {
  const section = sectionAt(object.sections, address)!;
  return Buffer.from(section.bytes).readInt32LE(address - section.address);
}

/** What `s_getpc_b64` at `address` and the two adds after it compute. */
function computedAt(object: CodeObject, address: number) {
  return address + 4 + (wordAt(object, address + 8) >>> 0) + wordAt(object, address + 16) * 2 ** 32;
}

function changed(bytes: Uint8Array, offset: number, ...values: number[]) {
  const copy = Uint8Array.from(bytes);
  copy.set(values, offset);
  return copy;
}

function faultOf(action: () => unknown) {
  try {
    action();
  } catch (error) {
    if (error instanceof ContainerError) return error;
    throw error;
  }
}

/** Damages a file in many ways; any error but a located `ContainerError` fails the test. */
function fuzz(bytes: Uint8Array, rounds: number) {
  const random = new Random(bytes.length);
  const sectionHeaders = Buffer.from(bytes).readUInt32LE(40);
  let refused = 0;
  for (let round = 0; round < rounds; round++) {
    const copy = Uint8Array.from(bytes);
    do {
      const [from, to] = random.pick([[0, 64], [0, copy.length], [0, copy.length], [sectionHeaders, copy.length]]);
      const at = from + random.below(to - from);
      copy.fill(random.pick([0, 0x7f, 0xdd, 0xff, random.below(256)]), at, at + random.pick([1, 1, 4, 8]));
    } while (random.chance(0.5));
    const fault = faultOf(() => {
      const object = readCodeObject(copy);
      if (round % 8 === 0) listCodeObject(object, "in");
    });
    if (fault === undefined) continue;
    refused++;
    expect(fault.offset >= 0 && fault.offset <= copy.length, fault.message).toBe(true);
  }
  expect(refused).toBeGreaterThan(rounds / 5);
}

describe("the corpus", () => {
  test.each(corpusObjects)("%s has the kernels of its source", (name) => {
    const bytes = readFileSync(corpusPath(name));
    const source = readFileSync(corpusPath(name.replace(/(sound\/)?gfx1030.*/, "kernels.cu")), "utf8");
    const object = readCodeObject(bytes);
    expect(isAmdCodeObject(bytes)).toBe(true);
    expect(object).toMatchObject({ processor: "gfx1030", version: 6, relocatable: false, unresolved: [] });
    expect(object.kernels.length).toBeGreaterThan(0);
    for (const kernel of object.kernels) {
      expect(source).toContain(kernel.name);
      expect(kernel.descriptor).toMatchObject({
        entry: addressOf(object, kernel.name),
        waveSize: name.includes("w64") ? 64 : 32,
        kernargSize: kernel.metadata!.kernargSize,
      });
    }
  });

  test("arguments are as llvm-readelf shows them", () => {
    const { kernels } = readCodeObject(readFileSync(corpusPath("memory/gfx1030.hsaco")));
    const metadata = kernels.find(({ name }) => name === "mem_subword")!.metadata!;
    expect(metadata).toMatchObject({ kernargSize: 296, kernargAlign: 8, maxFlatWorkgroupSize: 1024 });
    expect(metadata.args[1]).toMatchObject({ offset: 8, size: 8, valueKind: "global_buffer", addressSpace: "global" });
    expect(metadata.args[8]).toMatchObject({ offset: 52, size: 2, valueKind: "hidden_group_size_x" });
  });
});

describeWith(["llvm-mc-22", "ld.lld-22"], "hand-written code", () => {
  const builds: Record<string, () => Uint8Array> = {
    relocatable: () => assembleObject(HANDWRITTEN),
    linked: () => link(assembleObject(HANDWRITTEN)),
    "linked with its relocations kept": () => link(assembleObject(HANDWRITTEN), "--emit-relocs"),
  };

  test.each(Object.keys(builds))("%s: every reference reaches its symbol", (build) => {
    const bytes = builds[build]();
    const before = Uint8Array.from(bytes);
    const object = readCodeObject(bytes);
    const [k, table, counter, far] = ["k", "table", "counter", "far"].map((name) => addressOf(object, name));
    expect(object.kernels).toMatchObject([{ name: "k", metadata: undefined, descriptor: { entry: k } }]);
    expect(k % 256).toBe(0);
    expect(computedAt(object, k)).toBe(table);
    expect(k + 44 + (wordAt(object, k + 40) << 16 >> 14)).toBe(far);
    expect(object.pointers).toHaveLength(3);
    expect(object.pointers).toEqual(expect.arrayContaining([
      { address: computedAt(object, k + 20), target: counter },
      { address: table, target: counter + 4 },
      { address: table + 8, target: k },
    ]));
    expect(sectionAt(object.sections, computedAt(object, k + 20))?.name).toBe(".got");
    expect(object.unresolved).toEqual([{
      address: table + 16,
      size: 8,
      reason: "the symbol `elsewhere` is undefined",
    }]);
    expect(object.undefinedSymbols).toEqual(["elsewhere"]);
    expect(wordAt(object, counter)).toBe(7);
    expect(sectionAt(object.sections, addressOf(object, "zeros"))).toMatchObject({ size: 4096, writable: true });
    expect(Uint8Array.from(bytes)).toEqual(before);
  });

  test.each([4, 5, 6])("the descriptor of a stripped object of version %i", (version) => {
    const bytes = link(
      assembleObject(HANDWRITTEN, "gfx1030", `--amdhsa-code-object-version=${version}`),
      "--strip-all",
    );
    const object = readCodeObject(bytes);
    expect(object.version).toBe(version);
    expect(object.kernels[0].descriptor).toMatchObject({
      groupSegmentSize: 256,
      privateSegmentSize: 48,
      kernargSize: 24,
      userSgprCount: 4,
      userSgprs: { privateSegmentBuffer: false, dispatchPtr: true, queuePtr: false, kernargSegmentPtr: true },
      systemSgprs: { workgroupIdX: true, workgroupIdY: false, workgroupIdZ: true, privateSegmentWaveOffset: true },
      workitemIds: 3,
      floatRoundMode32: 3,
      floatDenormMode32: 1,
      ieeeMode: false,
      waveSize: 32,
    });
  });

  test.each(["gfx700", "gfx803", "gfx90a", "gfx942", "gfx1013", "gfx1036", "gfx1151", "gfx1201", "gfx10-3-generic"])(
    "%s is recognised",
    (processor) => expect(readCodeObject(assembleObject("s_endpgm", processor)).processor).toBe(processor),
  );

  test.each(["relocatable", "linked"])("%s: damage never escapes as another error", (build) => {
    fuzz(builds[build](), 3000);
  }, 60_000);
});

describe("bad files", () => {
  const replaced = (text: string, ...bytes: number[]) => changed(seeds, seeds.indexOf(text), ...bytes);
  test.each<[string, Uint8Array, RegExp, number?]>([
    ["empty", new Uint8Array(0), /empty/, 0],
    ["text", Buffer.from("hello, world"), /not an ELF file/, 0],
    ["32-bit", changed(seeds, 4, 1), /not a 64-bit/, 4],
    ["for x86-64", changed(seeds, 18, 62), /machine 62, not for an AMD GPU/, 18],
    ["of version 2", changed(seeds, 8, 0), /version 2; versions 3 to 6/, 8],
    ["for an unknown processor", changed(seeds, 48, 0xee), /processor number 0xee/, 48],
    ["with 65535 sections", changed(seeds, 60, 0xff, 0xff), /truncated or damaged/, 40],
    [
      "with a huge msgpack list",
      replaced("amdhsa.kernels", ...Buffer.from("amdhsa.kernels"), 0xdd, 0x7f),
      /not valid msgpack/,
    ],
    ["with a key missing", replaced(".value_kind", 0x2d), /argument 0 of kernel 0 lacks `.value_kind`/],
    ["naming a missing descriptor", replaced(".kd", 0x2d), /which is not defined/],
  ])("%s", (_, bytes, message, offset) => {
    const fault = faultOf(() => readCodeObject(bytes));
    expect(fault?.message).toMatch(message);
    if (offset !== undefined) expect(fault?.offset).toBe(offset);
  });

  test("cut short anywhere", () => {
    for (let length = 0; length < seeds.length; length += 7) {
      expect(faultOf(() => readCodeObject(seeds.subarray(0, length)))).toBeDefined();
    }
  });

  test("damage never escapes as another error", () => fuzz(seeds, 3000), 60_000);
});
