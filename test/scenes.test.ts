/** Each scene is drawn on lavapipe from its own SPIR-V, and from the translation of what other compilers made of it. */
import { readdirSync, readFileSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Scope from "effect/Scope";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { readPng } from "../driver/host.ts";
import { comparePictures, type Drawer, openDrawer, type OpenScene, type Picture } from "../mod.ts";
import { describeWith, lavapipe } from "./judges.ts";
import { root } from "./saxpy.ts";

const folder = `${root}test/scenes/`, tolerance = 2;
const scenes = readdirSync(folder).filter((name) => name.endsWith(".json")).map((name) => {
  return { name, sets: Object.keys(JSON.parse(readFileSync(folder + name, "utf8")).shaders) };
});

test("every scene has its SPIR-V first, and code for Maxwell, Ampere, GCN and RDNA", () => {
  expect(scenes.length).toBeGreaterThanOrEqual(20);
  for (const { name, sets } of scenes) {
    expect(sets[0], name).toBe("spirv");
    for (const wanted of [/^sm_53$/, /^sm_86$/, /^gfx[789]\d\d$/, /^gfx1\d\d\d/]) {
      expect(sets, name).toContainEqual(expect.stringMatching(wanted));
    }
  }
});

describeWith(["lavapipe"], "scenes", () => {
  const scope = Scope.makeUnsafe();
  let drawer: Drawer;
  beforeAll(async () => {
    const environment = { VK_DRIVER_FILES: lavapipe, LP_NATIVE_VECTOR_WIDTH: "256" };
    drawer = await Effect.runPromise(Scope.provide(openDrawer({ environment }), scope));
  });
  afterAll(() => Effect.runPromise(Scope.close(scope, Exit.void)));

  describe.each(scenes)("$name", ({ name, sets }) => {
    let scene: OpenScene, original: Picture;
    beforeAll(async () => {
      scene = await Effect.runPromise(drawer.open(folder + name));
      original = await Effect.runPromise(scene.draw());
    });

    test("is not blank", () => {
      const colours = new Uint32Array(original.pixels.buffer), lit = colours.filter((colour) => colour & 0xffffff);
      expect(new Set(colours).size).toBeGreaterThan(16);
      expect(lit.length / colours.length).toBeGreaterThan(0.2);
    });

    test.each(sets.slice(1))("is the same from %s", async (set) => {
      const difference = comparePictures(await Effect.runPromise(scene.draw(set)), original, tolerance);
      expect(difference!.largest, JSON.stringify(difference)).toBeLessThanOrEqual(tolerance);
    });

    if (name !== "planet.json") return;
    test("is the picture in the docs", async () => {
      expect(comparePictures(await readPng(`${root}docs/planet.png`), original, tolerance)).toMatchObject({
        pixels: 0,
      });
    });
  });
});
