import { mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import process from "node:process";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readPng } from "../../driver/host.ts";
import { draw } from "../../mod.ts";
import { kernel } from "../backends/stages.ts";
import { describeWith, lavapipe } from "../judges.ts";
import { root } from "../saxpy.ts";
import { crosslane } from "./in_process.ts";

const vertex = `${root}test/scenes/spirv/triangle.vert.spv`;

function writeScene(name: string, fragments: Record<string, string>): void {
  const shaders = Object.fromEntries(Object.entries(fragments).map(([set, fragment]) => [set, { vertex, fragment }]));
  writeFileSync(name, JSON.stringify({ size: [8, 8], count: 3, shaders }));
}

let folder: string;
beforeEach(() => {
  process.chdir(folder = mkdtempSync(`${tmpdir()}/crosslane-draw-`));
  vi.stubEnv("VK_DRIVER_FILES", lavapipe).stubEnv("LP_NATIVE_VECTOR_WIDTH", "256");
  for (const red of [100, 102, 103]) writeFileSync(`${red}.ir`, kernel("stage=fragment", `output 0.x ${red / 255}`));
  writeScene("s.json", { first: "100.ir", near: "102.ir", "../far": "103.ir" });
});
afterEach(() => {
  vi.unstubAllEnvs();
  process.chdir(root);
  rmSync(folder, { recursive: true });
});

test.each([
  ["s.json --tolerance 256", "the tolerance must be a whole number from 0 to 255"],
  ["s.json -o -", "cannot go to stdout"],
  ["s.json s.json -o x.png", "several pictures cannot go to one file"],
  ["s.json --shaders first,near -o x.png", "several pictures cannot go to one file"],
])("draw %s is wrong usage", async (line, message) => {
  expect(await crosslane(`draw ${line}`)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

describeWith(["lavapipe"], "draw", () => {
  test("compares each set of shaders with the first, and fills a folder", async () => {
    const { status, records, stderr } = await crosslane("draw s.json -o out/ --json");
    expect([status, records]).toMatchObject([1, [
      { scene: "s.json", shaders: "first", ok: true, file: "out/s.first.png" },
      { shaders: "near", ok: true, against: "first", difference: 2 },
      { shaders: "../far", ok: false, difference: 3 },
    ]]);
    expect(stderr).toMatch(
      /\d+ pixels are more than 2\/255 off; \(4, 1\) is \[103, 0, 0, 255\], not \[100, 0, 0, 255\]/,
    );
    expect(readdirSync("out")).toHaveLength(3);
    expect(await readPng("out/s.near.png")).toEqual(await draw("s.json", { shaders: "near" }));
  });

  test("writes one picture and compares with it, also from compiled output and its reflection", async () => {
    expect((await crosslane("draw s.json -o a.png")).stdout).toMatch(
      /^ok {4}s.json {2}first {2}-> a.png\n1 of 1 picture passed on llvmpipe/,
    );
    await crosslane("compile 103.ir --to spirv -o far.spv");
    writeScene("t.json", { compiled: "far.spv" });
    const { status, records } = await crosslane("draw t.json --expect a.png --tolerance 3 --json");
    expect([status, records]).toMatchObject([0, [{ against: "a.png", difference: 3 }]]);
  });

  test("names the file at fault, and goes on to the next scene", async () => {
    writeFileSync("broken.json", '{"size": [8, 8],\n}');
    writeFileSync("102.guest.json", '{"memory": [{"address": 0}]}');
    writeScene("t.json", { lost: "none.spv", haunted: "102.ir", small: "100.ir" });
    const { status, records } = await crosslane(`draw broken.json t.json --expect ${root}test/scenes/tile.png --json`);
    expect([status, ...records.map(({ error }) => error)]).toEqual([
      1,
      expect.stringMatching(/not valid JSON.*\n.*broken.json, 2:1/),
      expect.stringMatching(/no such file.*\n.*none.spv/),
      expect.stringMatching(/either `words` or `holds`\n.*102.guest.json, memory\[0\]/),
      expect.stringContaining("it is 8x8, not 16x16"),
    ]);
    expect((await crosslane("draw s.json --expect s.json")).stderr).toContain("it is not a PNG file");
    expect((await crosslane("draw s.json --shaders constructor")).stderr).toContain('no shaders named "constructor"');
    expect((await crosslane("draw s.json -o s.json")).stderr).toContain("would replace this input");
  });
});
