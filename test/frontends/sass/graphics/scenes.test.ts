/** The scenes of `test/sass_scenes` look the same from NAK's code as from their own SPIR-V. */
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import * as Effect from "effect/Effect";
import { expect, test } from "vitest";
import { comparePictures, openDrawer } from "../../../../mod.ts";
import { describeWith, lavapipe } from "../../../judges.ts";

const folder = fileURLToPath(new URL("../../../sass_scenes/", import.meta.url));
const environment = { VK_DRIVER_FILES: lavapipe, LP_NATIVE_VECTOR_WIDTH: "256" };

describeWith(["lavapipe"], "NAK's code", () => {
  test.each(readdirSync(folder).filter((name) => name.endsWith(".json")))(
    "draws %s",
    (name) =>
      Effect.runPromise(Effect.scoped(Effect.gen(function* () {
        const scene = yield* (yield* openDrawer({ environment })).open(folder + name),
          original = yield* scene.draw("spirv");
        expect(new Set(new Uint32Array(original.pixels.buffer)).size).toBeGreaterThan(100);
        for (const set of scene.shaders.slice(1)) {
          expect(comparePictures(yield* scene.draw(set), original)!.largest, set).toBeLessThanOrEqual(2);
        }
      }))),
  );
});
