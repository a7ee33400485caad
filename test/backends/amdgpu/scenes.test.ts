/** Mesa's LLVM IR for some scenes goes through the back end and `llvm-mc`, is read back as machine code, and is drawn. */
import { execFileSync } from "node:child_process";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import process from "node:process";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { afterAll, beforeAll, expect, test } from "vitest";
import type { AmdgpuReflection } from "../../../backends/amdgpu/mod.ts";
import { comparePictures, compile, type Drawer, openDrawer } from "../../../mod.ts";
import { describeWith, judge, lavapipe } from "../../judges.ts";
import { root } from "../../saxpy.ts";

const scenes = `${root}test/scenes/`;
const readJson = (path: string) => existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};

/** Mesa's `quads` reads helpers and does not ask for them. Read back, `storage_buffers` needs a host with barycentrics. */
const undrawn = ["quads", "storage_buffers"];
const chosen = process.env.CROSSLANE_THOROUGH
  ? readdirSync(`${scenes}llvm`).filter((file) => /\.(frag|comp)\.ll$/.test(file)).map((file) => file.split(".")[0])
    .filter((name) => !undrawn.includes(name))
  : ["blur", "demote", "discard", "divergent_loop", "storage_images", "targets"];

describeWith(["lavapipe", "llvm-mc-22", "llvm-objcopy-22"], "the back end's own code", () => {
  const scope = Scope.makeUnsafe();
  let drawer: Drawer, folder: string;
  beforeAll(async () => {
    folder = mkdtempSync(join(tmpdir(), "crosslane-"));
    copyFileSync(`${scenes}tile.png`, join(folder, "tile.png"));
    const environment = { VK_DRIVER_FILES: lavapipe, LP_NATIVE_VECTOR_WIDTH: "256" };
    drawer = await Effect.runPromise(Scope.provide(openDrawer({ environment }), scope));
  });
  afterAll(async () => {
    await Effect.runPromise(Scope.close(scope, Exit.void));
    rmSync(folder, { recursive: true });
  });

  /** A shader's machine code, with the registers that a driver would set for it. */
  function assembled(scene: string, stage: string) {
    const stem = `${scenes}llvm/${scene}.${stage.slice(0, 4)}`, out = join(folder, basename(stem)), target = "gfx1030";
    const text = readFileSync(`${stem}.ll`, "utf8"),
      [result] = compile(new TextEncoder().encode(text), { to: "amdgpu", target });
    if (!result.ok) throw result.error;
    writeFileSync(`${out}.s`, result.code);
    const flags = ["-triple=amdgcn", `-mcpu=${target}`, "-mattr=+wavefrontsize64", "-filetype=obj"];
    execFileSync(judge("llvm-mc-22")!, [...flags, `${out}.s`, "-o", `${out}.o`]);
    execFileSync(judge("llvm-objcopy-22")!, ["-O", "binary", "-j", ".text", `${out}.o`, `${out}.bin`]);

    const { pixelInputs, sharedBytes } = result.reflection as AmdgpuReflection;
    const scalars = text.match(/ inreg /g)!.length - +(stage === "fragment");
    const { userData: listed = new Array(scalars).fill({ holds: "guest" }), ...given } = readJson(`${stem}.json`);
    const { colFormat, perSample, vsOutCntl } = readJson(`${scenes}${target}/${basename(stem)}.json`);
    const userData = listed.filter(({ holds }: { holds: string }) => !holds.startsWith("groupId"));
    const own = stage === "compute"
      ? { sharedBytes, rsrc2: userData.length << 1 | (1 << listed.length - userData.length) - 1 << 7 | 2 << 11 }
      : { vsOutCntl, colFormat, perSample, psInputEna: pixelInputs, barycCntl: pixelInputs && 1 << 24 };
    writeFileSync(`${out}.json`, JSON.stringify({ arch: target, stage, waveSize: 64, userData, ...given, ...own }));
    return { code: `${out}.bin`, ...existsSync(`${stem}.guest.json`) && { guest: `${stem}.guest.json` } };
  }

  test.each(chosen)("draws %s", async (name) => {
    const scene = readJson(`${scenes}${name}.json`),
      stages = Object.keys(scene.shaders.spirv),
      path = join(folder, `${name}.json`);
    const spirv = Object.fromEntries(stages.map((stage) => [stage, scenes + scene.shaders.spirv[stage]]));
    const ours = Object.fromEntries(stages.map((stage) => [stage, assembled(name, stage)]));
    writeFileSync(path, JSON.stringify({ ...scene, shaders: { spirv, ours } }));
    const { draw } = await Effect.runPromise(drawer.open(path));
    const difference = comparePictures(await Effect.runPromise(draw("ours")), await Effect.runPromise(draw("spirv")));
    expect(difference!.largest, JSON.stringify(difference)).toBeLessThanOrEqual(2);
  });
});
