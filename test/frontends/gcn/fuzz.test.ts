/** Whatever the bytes, the front end gives sound IR or a `Refusal`. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gcn } from "../../../frontends/gcn/mod.ts";
import { dataFault } from "../../../ir/checks/records.ts";
import { readCodeObject } from "../../../isa/amd/code_object.ts";
import { decode } from "../../../isa/amd/decoder.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { defaultHost } from "../../../pipeline/host.ts";
import { dominance } from "../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../pipeline/invariants/well_formed.ts";
import { Random } from "../../random.ts";
import { problemsIn, times } from "./settings.ts";

const rounds = 400;

/** Whether the source was lifted. */
function isLifted(source, random, label) {
  const attempt = () => {
    const context = { host: defaultHost, warn() {} }, program = gcn().open({ name: "fuzz", ...source });
    const module = program.load(program.kernels.length === 0 ? [] : [random.pick(program.kernels)], context);
    const violations = module.functions.flatMap((fn) =>
      [wellFormed, dominance].flatMap((invariant) => invariant.check(fn, { ...context, module }))
    );
    expect([violations.map(({ message }) => message), module.data && dataFault(module.data)], label).toEqual([
      [],
      null,
    ]);
  };
  return problemsIn(attempt).length === 0;
}

function raw(words, waveSize) {
  const userData = [{ holds: "scratchBuffer" }, { holds: "argumentsAddress" }];
  return {
    bytes: new Uint8Array(Uint32Array.from(words).buffer),
    environment: { arch: "gfx1030", waveSize, userData },
  };
}

/** The words of a random instruction that lifts when it stands alone. */
function soundInstruction(random, waveSize) {
  for (;;) {
    const sparse = () => random.word() & random.word() & (random.chance(0.5) ? random.word() : -1);
    const words = Int32Array.of(random.word() & 0xfff80000 | sparse(), sparse(), sparse());
    if (random.chance(0.15)) {
      words[0] = 0xbe800000 | random.below(8) * 0x20000 | random.below(74) << 8 | random.below(16);
    }
    const { invalid, size } = decode(tableFor("gfx1030"), words, 0, 0, waveSize),
      own = [...words.subarray(0, size / 4)];
    if (invalid === "" && isLifted(raw([...own, 0xbf810000], waveSize), random, `${own}`)) return own;
  }
}

/** A branch, a call, a return, or a jump or call through an address, from the piece at `from` to the one at `to`. */
function transfer(random, from, to) {
  const offset = (to - from) / 4 - 1 & 0xffff, pair = random.pick([8, 30]), link = random.pick([8, 30]);
  const address = [0xbe801f00 | pair << 16, 0x8000ff00 | pair << 16 | pair, to - from - 4];
  return random.pick([
    [0xbf800000 | random.pick([2, 4, 5, 6, 7, 8, 9]) << 16 | offset],
    [0xbf800000 | random.pick([4, 5, 6, 7, 8, 9]) << 16 | offset],
    [0xbb000000 | link << 16 | offset],
    [0xbe802000 | link],
    address,
    [...address, 0xbe802000 | pair],
    [...address, 0xbe802100 | link << 16 | pair],
  ]);
}

test.each([32, 64])("random instructions in a random graph: wave %i", (waveSize) => {
  const random = new Random(waveSize), pool = times(rounds, () => soundInstruction(random, waveSize)), nop = 0xbf800000;
  const lifted = times(rounds, () => {
    const count = 2 + random.below(30);
    const pieces = times(
      count,
      (k) => random.chance(0.3) ? transfer(random, 16 * k, 16 * random.below(count)) : random.pick(pool),
    );
    const words = [...pieces.flatMap((piece) => times(4, (k) => piece[k] ?? nop)), 0xbf810000];
    if (random.chance(0.2)) words[random.below(words.length)] = random.word();
    return isLifted(raw(words, waveSize), random, `${words}`);
  });
  expect(lifted.filter(Boolean).length).toBeGreaterThan(rounds / 5);
});

test.each(["control/gfx1030", "memory/gfx1030-w64"])("%s with bits flipped", (name) => {
  const random = new Random(name.length), sound = readFileSync(new URL(`../../corpus/${name}.hsaco`, import.meta.url));
  const code = readCodeObject(sound).sections.find(({ executable }) => executable).fileBytes;
  const start = code.byteOffset - sound.byteOffset;
  const lifted = times(rounds / 2, (round) => {
    const bytes = new Uint8Array(sound), inCode = round % 2 === 0;
    for (let flips = inCode ? 20 : 3; flips > 0; flips--) {
      bytes[inCode ? start + random.below(code.length) : random.below(bytes.length)] ^= 1 << random.below(8);
    }
    return isLifted({ bytes }, random, `round ${round}`);
  });
  expect(new Set(lifted).size).toBe(2);
});
