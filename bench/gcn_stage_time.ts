/**
 * Times AMD's vertex and fragment shaders to SPIR-V, warm, against the compute corpus in the same run.
 *
 *     deno run -A bench/gcn_stage_time.ts
 *
 * The shaders are far smaller than the kernels, so each group is also fitted as a cost for each compile and one for each
 * instruction.
 */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decodeGuest } from "../executors/scene/guest.ts";
import { decodePng } from "../executors/scene/png.ts";
import { decodeScene } from "../executors/scene/scene.ts";
import { compile, disassemble, type Source } from "../mod.ts";
import { corpusFiles, root } from "./inputs.ts";

const scenes = join(root, "test/scenes"), rounds = 40;
const bytesOf = (path: string): Uint8Array => new Uint8Array(readFileSync(path));
const jsonOf = (path: string): unknown => JSON.parse(readFileSync(path, "utf8"));

/** A source, and the kernel to compile in it. */
type Work = readonly [source: Source, kernel: string];

function shader(file: string): Work {
  const stem = join(scenes, "gfx1030", file.slice(0, -".bin".length)), guestFile = `${stem}.guest.json`;
  const scene = decodeScene(
    jsonOf(join(scenes, `${file.split(".")[0]}.json`)),
    (png) => decodePng(bytesOf(join(scenes, png))),
  );
  const guest = existsSync(guestFile) ? decodeGuest(jsonOf(guestFile), scene) : undefined;
  return [{ name: file, bytes: bytesOf(`${stem}.bin`), environment: jsonOf(`${stem}.json`), guest }, "main"];
}

function kernels(path: string): Work[] {
  const source = { name: path, bytes: bytesOf(path) };
  return compile(source, { to: "spirv" }).map(({ kernel }) => [source, kernel]);
}

const groups = {
  stages: readdirSync(join(scenes, "gfx1030")).filter((file) => /(vert|frag)\.bin$/.test(file)).map(shader),
  compute: corpusFiles("gfx1030.hsaco").flatMap(kernels),
};
const least = new Map<Work, number>();
for (let round = 0; round < rounds; round++) {
  for (const work of Object.values(groups).flat()) {
    const start = performance.now(), [result] = compile(work[0], { to: "spirv", verify: "ends", kernels: [work[1]] });
    if (!result.ok) throw result.error;
    least.set(work, Math.min(least.get(work) ?? Infinity, 1000 * (performance.now() - start)));
  }
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value);
for (const [name, works] of Object.entries(groups)) {
  const times = works.map((work) => least.get(work)!);
  const sizes = works.map(([source, kernel]) => {
    return disassemble(source, { kernels: [kernel] }).match(/^\s+(?!s_code_end)[a-z]/gm)!.length;
  });
  const [size, time] = [sizes, times].map((values) => sum(values) / values.length);
  const slope = sum(sizes.map((x, k) => (x - size) * (times[k] - time))) / sum(sizes.map((x) => (x - size) ** 2));
  console.log(
    `${name}: ${works.length} of ${size.toFixed(0)} instructions, ${(time / size).toFixed(1)} µs for each; ` +
      `fitted as ${(time - slope * size).toFixed(0)} µs and ${slope.toFixed(1)} µs for each`,
  );
}
