/** Bad code and bad environments get located errors, and whatever the bytes, the front end gives sound IR or a `Refusal`. */
import { expect, test } from "vitest";
import { sass } from "../../../frontends/sass/mod.ts";
import { Form } from "../../../isa/sass/decoder.ts";
import { sm70 } from "../../../isa/sass/sm70/mod.ts";
import { compile, disassemble } from "../../../mod.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { dominance } from "../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../pipeline/invariants/well_formed.ts";
import { Refusal } from "../../../pipeline/refusal.ts";
import { Random } from "../../random.ts";
import { decoderOf } from "./assemble.ts";
import { Build, buildsFor } from "./corpus.ts";
import { errorOf, sourceOf } from "./volta/harness.ts";

const sgemm = new Build("app_sgemm", "sm_86").source;

function messageOf(source, options = {}): string {
  try {
    const [result] = compile(source, { to: "spirv", ...options });
    return result.ok ? "" : result.error.message;
  } catch (error) {
    return (error as Error).message;
  }
}

const slot = { bank: 1, offset: 0, bytes: 4 };

test.each([
  [{ arch: "sm_90" }, "code for sm_90 is not supported"],
  [{ arch: "sm_53" }, /\+0x\w+: /],
  [{ stage: "geometry" }, "wrong at `stage`"],
  [{ stage: "vertex" }, "wrong at `block`"],
  [{ blocks: [1] }, "wrong at `blocks`"],
  [{ block: [64, 64] }, "at most 1024 threads"],
  [{ sharedBytes: -1 }, "wrong at `sharedBytes`"],
  [{ entry: 8 }, "no instruction starts at 0x8"],
  [{ args: { bank: 0 } }, "wrong at `args.offset`"],
  [{ args: { bank: 0, offset: 8 } }, "wrong at `args`: it overlaps `constants.0`"],
  [{ constants: [] }, /\+0x80: ULDC UR3, c\[0x0\]\[0x4\]\s+the environment does not say what/],
  [{ constants: [{ ...slot, holds: "luck" }] }, "wrong at `constants.0.holds`"],
  [{ constants: [{ ...slot, holds: "gridSize" }] }, "`gridSize` takes 12 bytes"],
  [{ constants: [{ ...slot, holds: "data", hex: "00" }] }, "wrong at `constants.0.hex`: it must have 8 digits"],
  [{ constants: [{ ...slot, holds: "data", hex: "0000000g" }] }, "wrong at `constants.0.hex`"],
  [
    { constants: [{ ...slot, bank: 0, bytes: 16, holds: "sampleMasks" }] },
    "`sampleMasks`, which a compute shader is not",
  ],
  [{ constants: [{ ...slot, holds: "buffer" }] }, "`buffer` takes 8 or more"],
  [{ constants: [{ ...slot, holds: "drawIndex", shape: "2d" }] }, "`constants.0.shape`: only a `texture` has it"],
  [{ constants: [{ ...slot, holds: "texture", slots: [] }] }, "`constants.0.slots`: only a `table` has them"],
  [{ earlyTests: true }, "`earlyTests`: a compute shader has none"],
])("an environment with %j", (change, message) => {
  expect(messageOf({ ...sgemm, environment: { ...sgemm.environment, ...change } })).toMatch(message);
});

test("code with no environment can be listed but not compiled", () => {
  const source = { name: "raw.bin", bytes: sgemm.bytes };
  expect(disassemble({ ...source, arch: "sm_86" })).toContain("S2R R0, SR_TID.X ;");
  expect(messageOf({ ...source, arch: "sm_86" })).toContain("raw code does not say how it starts");
  expect(messageOf(source, { from: "sass" })).toContain("raw code does not say what it is for");
  expect(messageOf({ ...sgemm, arch: "sm_75" })).toContain("it is sm_86, not sm_75");
});

test("code that is cut short", () => {
  expect(messageOf({ ...sgemm, bytes: sgemm.bytes.subarray(0, 100) })).toMatch(/cut short[^]*\+0x60/);
  expect(messageOf({ ...sgemm, bytes: sgemm.bytes.subarray(0, 96) })).toMatch(/outside the code[^]*\+0x50: S2R/);
});

test("all that is not understood is listed at once, with its bits", () => {
  const message = errorOf("HMMA; .word 0x7fff; .word 0x17918; EXIT");
  expect(message).toMatch(
    /`HMMA` is not supported \(0x0+7236\)[^]*not a known sm_86 instruction[^]*\+0x20: NOP\s+bit 16 is not understood/,
  );
});

/** Whether the source was lifted. */
function isLifted(source, label: string): boolean {
  try {
    const context = { host: defaultHost, warn() {} }, module = sass().open(source).load(["main"], context);
    const violations = [wellFormed, dominance].flatMap((invariant) =>
      invariant.check(module.functions[0], { ...context, module })
    );
    expect(violations.map(({ message }) => message), label).toEqual([]);
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw new Error(label, { cause: error });
  }
}

test("any instruction, with any fields", () => {
  const random = new Random(5), decoder = decoderOf(sm70, 86), base = sourceOf("NOP; EXIT; EXIT");
  const environment = { arch: "sm_86", args: { bank: 0, offset: 0, bytes: 65536 } };
  let lifted = 0;
  for (const row of [...decoder.rows, ...decoder.rows]) {
    const { mask, match, known } = new Form(row, sm70), bytes = base.bytes.slice();
    // Even registers and bank 0 are the likelier to be accepted.
    const tame = random.chance(0.7) ? [~0x01010000, ~0x07c00001, ~1, -1] : [-1, -1, -1, -1];
    new Int32Array(bytes.buffer).set(known.map((bits, n) => random.word() & bits & tame[n] & ~mask[n] | match[n]));
    lifted += +isLifted({ name: "fuzz", bytes, environment }, `${row.name} ${new Int32Array(bytes.buffer, 0, 4)}`);
  }
  expect(lifted).toBeGreaterThan(decoder.rows.length / 2);
});

test("the corpus with bits flipped and branches moved", () => {
  const random = new Random(6),
    sources = buildsFor("sm_75", "sm_86").filter(({ folder }) => /^(app|ctl|wave|atomic)_/.test(folder)).map((
      { source },
    ) => source).filter(({ bytes }) => bytes.length < 8000);
  let lifted = 0;
  for (let round = 0; round < 300; round++) {
    const source = random.pick(sources), words = new Int32Array(source.bytes.slice().buffer);
    for (let at = 0; at < words.length; at += 4) {
      if (random.chance(4 / words.length)) words[at + random.below(3)] ^= 1 << random.below(32);
      if (![0x945, 0x947].includes(words[at] & 0xfff) || !random.chance(0.3)) continue;
      words[at + 1] = 16 * (random.below(words.length / 4) - at / 4 - 1);
      if ((words[at] & 0xfff) === 0x947) words[at + 2] = words[at + 2] & ~0x3ffff | words[at + 1] >> 31 & 0x3ffff;
    }
    lifted += +isLifted({ ...source, bytes: new Uint8Array(words.buffer) }, `round ${round}`);
  }
  expect(lifted).toBeGreaterThan(100);
});

test("random bytes", () => {
  const random = new Random(7), bytes = new Uint8Array(Uint32Array.from({ length: 4096 }, () => random.word()).buffer);
  expect(messageOf({ ...sgemm, bytes })).toMatch(/\+0x0: /);
});
