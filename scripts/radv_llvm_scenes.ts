/**
 * Writes the LLVM IR of the scenes in `test/scenes`, with the environment and the guest of each shader that needs them.
 *
 *     MESA=folder deno run -A scripts/radv_llvm_scenes.ts [SCENE...]
 *
 * It has RADV compile each scene for gfx1030 with LLVM, which later releases refuse to do: `MESA` is a folder in which Debian
 * 12's `mesa-vulkan-drivers` (22.3) is unpacked, by default `/`. The descriptors are those of the scene's machine code, from
 * `radv_scenes.ts`. `OUT` names another folder to write to, and `UNOPTIMIZED=1` takes the IR from before LLVM's passes.
 */
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import type { LlvmEnvironment } from "../frontends/llvm/environment.ts";
import { InputControl } from "../ir/graphics/amd/stage_setup.ts";

const scenes = fileURLToPath(new URL("../test/scenes", import.meta.url));
const { MESA = "/", OUT = join(scenes, "llvm"), UNOPTIMIZED } = process.env, recorded = join(scenes, "gfx1030");
const endings = { vs: "vert", ps: "frag", cs: "comp" } as const;

type Word = string | { constants: number };
interface GuestFile {
  readonly userData: readonly Word[];
  readonly memory: readonly { readonly address: string; readonly holds?: string; readonly words?: readonly string[] }[];
}

/**
 * Mesa 22.3 takes `interpolateAtOffset` of an input for that input, and folds their difference away. It also orders a set
 * that mixes buffers and images otherwise than the recorded one has them.
 */
const leftOut = ["interpolate_at", "skin"];

/** What a scene's code does not show. */
const additions: Readonly<Record<string, LlvmEnvironment | undefined>> = {
  "points.frag": { psInputCntl: [InputControl.sprite | InputControl.useDefault, InputControl.flat] },
};

function modulesOf(scene: string): Map<string, string> {
  const { stderr } = spawnSync(process.execPath, [
    ...["run", "-A", fileURLToPath(new URL("radv/compile_scene.ts", import.meta.url)), join(scenes, `${scene}.json`)],
  ], {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    env: {
      ...process.env,
      RADV_FORCE_FAMILY: "navi21",
      RADV_DEBUG: "llvm,shaders,preoptir,nongg,nocache",
      VK_DRIVER_FILES: join(MESA, "usr/share/vulkan/icd.d/radeon_icd.x86_64.json"),
    },
  });
  if (!/^compiled$/m.test(stderr)) throw new Error(`RADV did not compile ${scene}:\n${stderr.slice(-2000)}`);
  const modules = new Map<string, string>();
  for (const [text] of stderr.matchAll(/^; ModuleID[^]*?(?=^(?:(?:Pixel|Vertex|Compute) Shader|disasm|shader:))/gm)) {
    const ending = endings[/define amdgpu_(\w+)/.exec(text)![1] as keyof typeof endings];
    if (!(UNOPTIMIZED && modules.has(ending))) modules.set(ending, `${text.trimEnd()}\n`);
  }
  return modules;
}

function readJson<Value>(path: string): Value | undefined {
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
}

/** A vertex shader has its vertices and bases first. Then come the sets and the constants, and last what the hardware adds. */
function describe(name: string, text: string): { environment: LlvmEnvironment; guest?: GuestFile } {
  const guest = readJson<GuestFile>(join(recorded, `${name}.guest.json`));
  const { block, targets } = readJson<LlvmEnvironment>(join(recorded, `${name}.json`))!;
  const scalars = [.../^define.*/m.exec(text)![0].matchAll(/(ptr|i32)[^,%]* inreg/g)].map(([, type]) => type);
  const constants = guest?.userData.filter((word) => typeof word === "object") ?? [];
  const tables = guest?.memory.filter(({ holds }) => holds === undefined || holds === "constants") ?? [];
  const isOfVertices = ({ words }: typeof tables[number]): number => +(words?.[1].endsWith("7000") ?? false);
  const pointers = tables.sort((x, y) => isOfVertices(y) - isOfVertices(x)).map(({ address }) =>
    `0x${address.slice(-8)}`
  );
  const isVertex = name.endsWith("vert");
  const plain = scalars.filter((type) => type === "i32").length - constants.length;
  const bases = isVertex ? ["baseVertex", "baseInstance"].slice(0, plain) : [];
  const ids = block ? ["groupId.x", "groupId.y", "groupId.z"].slice(0, plain) : [];
  const holdings: string[] = [];
  const userData = scalars.map((type) => {
    const word = type === "ptr" ? pointers.shift() : bases.length > 0 ? undefined : constants.shift();
    holdings.push(word === undefined ? bases.shift() ?? ids.shift() ?? "guest" : "guest");
    return word ?? "0x0";
  });
  const listed = holdings.some((holds) => holds !== "guest") && { userData: holdings.map((holds) => ({ holds })) };
  const environment = { block, targets, ...listed, ...additions[name] } as LlvmEnvironment;
  return { environment, guest: guest && { ...guest, userData } };
}

const all = readdirSync(scenes).filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -".json".length));
mkdirSync(OUT, { recursive: true });
for (
  const scene of process.argv.length > 2 ? process.argv.slice(2) : all.filter((each) => !leftOut.includes(each))
) {
  for (const [ending, text] of modulesOf(scene)) {
    const name = `${scene}.${ending}`, { environment, guest } = describe(name, text);
    writeFileSync(join(OUT, `${name}.ll`), text);
    const keys = JSON.stringify(environment);
    if (keys !== "{}") writeFileSync(join(OUT, `${name}.json`), `${keys}\n`);
    if (guest !== undefined) writeFileSync(join(OUT, `${name}.guest.json`), `${JSON.stringify(guest)}\n`);
  }
}
