/** The MSL of every scene's machine code, and of the SASS corpus's stages, passes the stand-in's strict compile. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import type { MslReflection } from "../../../backends/msl/mod.ts";
import { decodeGuest } from "../../../executors/scene/guest.ts";
import { decodePng } from "../../../executors/scene/png.ts";
import { decodeScene } from "../../../executors/scene/scene.ts";
import { compile, type Source } from "../../../mod.ts";
import { describeWith } from "../../judges.ts";
import { useMslCpu } from "../../msl.ts";
import { root } from "../../saxpy.ts";

const folder = `${root}test/scenes/`, corpus = `${root}test/sass_corpus/`;
const readJson = (path: string) => existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : undefined;
const beside = (path: string, ending: string) => path.replace(/\.\w+$/, ending);
const sourceAt = (name: string): Source => {
  return { name, bytes: new Uint8Array(readFileSync(name)), environment: readJson(beside(name, ".json")) };
};

/** By the name of a set of shaders, its files, each with the scene that first names it. */
const sets = new Map<string, Map<string, string>>();
for (const scene of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
  for (const [set, stages] of Object.entries<object>(readJson(folder + scene).shaders)) {
    if (set !== "spirv" && !sets.has(set)) sets.set(set, new Map());
    for (const file of Object.values(stages)) sets.get(set)?.set(file.code ?? file, scene);
  }
}

function sceneSource([file, scene]: [string, string]): Source {
  const guest = readJson(beside(folder + file, ".guest.json"));
  const decoded = guest && decodeScene(readJson(folder + scene), (png) => decodePng(readFileSync(folder + png)));
  return { ...sourceAt(folder + file), guest: guest && decodeGuest(guest, decoded) };
}

describeWith(["clang-22"], "the stand-in compiles the MSL of", () => {
  const cpu = useMslCpu();

  /** One run of clang takes them all, with each helper once. */
  async function check(sources: readonly Source[]): Promise<void> {
    expect(sources.length).toBeGreaterThan(0);
    const paragraphs = new Set<string>();
    const reflections = sources.map((source, i) => {
      const [result] = compile(source, { to: "msl" });
      if (!result.ok) throw result.error;
      const reflection = result.reflection as MslReflection, entryPoint = `shader${i}_kernel`;
      for (const text of `${result.code}`.replaceAll(reflection.entryPoint, entryPoint).split("\n\n")) {
        paragraphs.add(text);
      }
      return { ...reflection, entryPoint };
    });
    const newest = reflections.reduce((x, y) => x.languageVersion < y.languageVersion ? y : x);
    await cpu.device.check([...paragraphs].join("\n\n"), newest);
  }

  test.each([...sets.keys()])("the scenes from %s", (set) => check([...sets.get(set)!].map(sceneSource)));

  test("the SASS corpus's stages", () => {
    const files = readdirSync(corpus, { recursive: true, encoding: "utf8" }).filter((name) =>
      /^gfx_.*\.bin$/.test(name)
    );
    return check(files.map((name) => sourceAt(corpus + name)));
  });
});
