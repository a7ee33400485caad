import { expect, test } from "vitest";
import { Update } from "../../ir/atomics.ts";
import { Builder } from "../../ir/builder.ts";
import { Fn } from "../../ir/function.ts";
import { Random } from "../random.ts";
import { addSmallFloats } from "./small_sums.ts";

test.each([["faddHalves", 10], ["faddBfloats", 7]])("%s rounds each half's sum to nearest even", (name, fraction) => {
  const fn = new Fn("sums", null), b = new Builder(fn).atEnd(fn.addBlock()), random = new Random(fraction);
  const unit = 1 << fraction, infinity = 0x8000 - unit, wrong = [];
  const sizes = [0, 1, unit - 1, unit, unit + 1, 2 * unit, 14 * unit, infinity - 1, infinity, infinity + 1];
  const edges = sizes.flatMap((size) => [size, size | 0x8000]);
  const pairs = edges.flatMap((x) => edges.map((y) => [x, y]));
  for (let k = 0; k < 1200; k++) {
    const x = random.below(0x10000) & random.pick([-1, -unit]);
    pairs.push([x, (x + random.below(random.pick([4, unit, 16 * unit])) ^ random.pick([0, 0x8000])) & 0xffff]);
  }
  pairs.forEach(([x, y], k) => {
    const [z, w] = pairs.at(k - 1), want = addSmallFloats(x, y, fraction) | addSmallFloats(w, z, fraction) << 16;
    const found = Update[name].apply(b, b.i32(x | w << 16), b.i32(y | z << 16), b.i32(0)).imm;
    if (found !== want) wrong.push([x, y, w, z, found >>> 0, want >>> 0].map((bits) => bits.toString(16)).join(" "));
  });
  expect(wrong.slice(0, 5)).toEqual([]);
});
