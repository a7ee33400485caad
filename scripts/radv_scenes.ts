/**
 * Writes the AMD machine code of the scenes in `test/scenes`, with the environment and the guest of each shader.
 *
 *     MESA=folder deno run -A scripts/radv_scenes.ts gfx1030 [SCENE...]
 *
 * It draws each scene on Mesa 26.1's RADV with `drm-shim` in place of a GPU, and takes the registers from the command
 * stream and the descriptors from the sets, as an emulator would. `MESA` is a folder in which Debian's
 * `mesa-vulkan-drivers` and `mesa-drm-shim` are unpacked with all that they depend on, by default `/`. `SCENES` and
 * `OUT` name other folders to read and to write. RADV's own variables apply: `RADV_PERFTEST=pswave32` gives waves of 32.
 */
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { generationOf } from "../isa/amd/generation.ts";
import { type Capture, describeStage, type Stage } from "./radv/describe.ts";
import { Marker, type Recording } from "./radv/recording.ts";

const chips: Record<string, string> = {
  gfx700: "bonaire",
  gfx803: "polaris10",
  gfx900: "vega10",
  gfx1010: "navi10",
  gfx1030: "navi21",
  gfx1100: "navi31",
};

const { MESA = "/", SCENES = fileURLToPath(new URL("../test/scenes", import.meta.url)), OUT = SCENES } = process.env;
const libraries = join(MESA, "usr/lib/x86_64-linux-gnu");

/** LLVM cannot disassemble gfx7, so RADV hands its code to `clrxdisasm`. This stand-in lists the words as LLVM would. */
const wordLister = `#!/bin/sh
[ "$1" = --version ] || od -An -v -tx4 -w4 "$3" | sed 's/^/word ;/' > "$(dirname "$0")/$(ls "$(dirname "$0")" | wc -l)"
echo '/*000000000000*/ s_nop 0'
`;

function wordsIn(listing: string): Uint32Array {
  const lines = [...listing.matchAll(/;((?: [\da-f]{8})+)$(?:\s+\(then repeated (\d+) times)?/gim)];
  const words = lines.flatMap(([, hex, repeats = 0]) => hex.repeat(1 + Number(repeats)).trim().split(" "));
  return Uint32Array.from(words, (word) => parseInt(word, 16));
}

function capture(arch: string, scene: string): Capture {
  const folder = mkdtempSync(join(tmpdir(), "radv-"));
  writeFileSync(join(folder, "clrxdisasm"), wordLister, { mode: 0o755 });
  const { stderr } = spawnSync(join(libraries, "ld-linux-x86-64.so.2"), [
    ...["--library-path", libraries, "--preload", join(libraries, "libamdgpu_noop_drm_shim.so")],
    ...[process.execPath, "run", "-A", fileURLToPath(new URL("radv/record.ts", import.meta.url))],
    join(SCENES, `${scene}.json`),
  ], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: {
      ...process.env,
      PATH: `${folder}:${process.env.PATH}`,
      AMDGPU_GPU_ID: chips[arch],
      RADV_DEBUG: `shaders,dumpibs,nongg,nocache,${process.env.RADV_DEBUG ?? ""}`,
      VK_DRIVER_FILES: join(MESA, "usr/share/vulkan/icd.d/radeon_icd.json"),
    },
  });
  const [, recording] = /^recording (.*)/m.exec(stderr) ?? [];
  if (recording === undefined) throw new Error(`RADV did not draw ${scene}:\n${stderr.slice(-2000)}`);
  // The scene's own pipeline is compiled first.
  const listings = [
    ...stderr.matchAll(
      /^(Pixel|Vertex|Compute) Shader.*\ndisasm:\n([^]*?)\n\n(?:\/\* constant data \*\/\n((?:\[.*\n)+))?/gm,
    ),
  ];
  const codeOf = (title: string): Uint32Array => {
    const index = listings.findIndex((found) => found[1] === title), [, , text, data] = listings[index];
    const words = wordsIn(arch === "gfx700" ? readFileSync(join(folder, `${index + 1}`), "utf8") : text);
    if (data === undefined) return words;
    // Five words that mark the end of the code lie before its constants.
    const constants = data.match(/(?<= )[\da-f]{8}/g)!.map((word) => parseInt(word, 16));
    return Uint32Array.from([...words, ...new Array(5).fill(0xbf9f0000), ...constants]);
  };
  const recorded: Recording = JSON.parse(recording);
  const code = recorded.computes
    ? { compute: codeOf("Compute") }
    : { vertex: codeOf("Vertex"), fragment: codeOf("Pixel") };
  rmSync(folder, { recursive: true });
  // The driver has draws of its own, to clear and to resolve.
  const end = recorded.computes
    ? undefined
    : stderr.indexOf("DRAW_INDEX", stderr.indexOf(Marker.baseVertex.toString(16)));
  const writes = stderr.slice(0, end).replaceAll("\x1b", "").matchAll(/\[1;33m(\w+)\[0m <- (?:\S+ \()?(\w+)/g);
  const registers = new Map([...writes].map(([, name, value]) => [name, Number(value)]));
  return { arch, major: generationOf(arch)!.major, code, registers, ...recorded };
}

const [arch, ...named] = process.argv.slice(2);
if (!(arch in chips)) throw new Error(`name one of ${Object.keys(chips).join(", ")}`);
const all = readdirSync(SCENES).filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -".json".length));
mkdirSync(join(OUT, arch), { recursive: true });
for (const scene of named.length > 0 ? named : all) {
  const captured = capture(arch, scene);
  // gfx11 has only NGG vertex shaders, so its fragment shaders are drawn with gfx1030's.
  const stages: [Stage, Capture][] = captured.computes ? [["compute", captured]] : [
    ["vertex", captured.major < 11 ? captured : capture("gfx1030", scene)],
    ["fragment", captured],
  ];
  for (const [stage, from] of stages) {
    const stem = join(OUT, arch, `${scene}.${stage.slice(0, 4)}`), { environment, guest } = describeStage(stage, from);
    writeFileSync(`${stem}.bin`, from.code[stage]!);
    writeFileSync(`${stem}.json`, `${JSON.stringify(environment)}\n`);
    if (guest !== undefined) writeFileSync(`${stem}.guest.json`, `${JSON.stringify(guest)}\n`);
  }
}
