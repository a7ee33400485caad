/** Draws scene files offscreen, from SPIR-V or from whatever a front end reads. */
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Picture } from "../executors/scene/picture.ts";
import type { CompileError, UsageError } from "../pipeline/diagnostic.ts";
import { attemptEffect } from "../pipeline/work.ts";
import { checkOptions, type RunOptions } from "./options.ts";

/** The options of `draw`. Those of the compiler apply to each shader that is not SPIR-V already. */
export interface DrawOptions extends Omit<RunOptions, "on" | "kernel" | "validate"> {
  /** Environment variables for the Vulkan loader and driver alone, such as `VK_DRIVER_FILES`. */
  readonly environment?: Readonly<Record<string, string>>;
}

/** A scene that has been read. */
export interface OpenScene {
  /** The names of its sets of shaders, in order. */
  readonly shaders: readonly string[];
  /** The files that it has read so far. */
  readonly files: readonly string[];
  /** Draws it with one set of shaders, by default the first. */
  draw(shaders?: string): Effect.Effect<Picture, CompileError | UsageError>;
}

/** An open device that draws scenes. */
export interface Drawer {
  /** The device's name. */
  readonly device: string;
  /** Reads the scene file at a path. */
  open(path: string): Effect.Effect<OpenScene, CompileError | UsageError>;
}

/** Opens a Vulkan device for as long as the scope lasts. It needs Deno or Node. */
export function openDrawer(options: DrawOptions = {}): Effect.Effect<Drawer, CompileError | UsageError, Scope.Scope> {
  return Effect.gen(function* () {
    const plugins = yield* attemptEffect(() => checkOptions(options));
    const { drawerOnVulkan } = yield* Effect.promise(() => import("./executors/scenes.ts"));
    return yield* drawerOnVulkan(plugins, options);
  });
}

/**
 * Draws the scene file at a path, with the set of shaders that `shaders` names or else its first. It rejects with a
 * `UsageError` for wrong options, and with a `CompileError` for a wrong scene, shader or device.
 *
 * ```ts
 * const original = await draw("cube.json"), translated = await draw("cube.json", { shaders: "sm_86" });
 * console.log(comparePictures(original, translated)?.largest);
 * ```
 */
export function draw(path: string, options: DrawOptions & { readonly shaders?: string } = {}): Promise<Picture> {
  const picture = openDrawer(options).pipe(
    Effect.flatMap((drawer) => drawer.open(path)),
    Effect.flatMap((scene) => scene.draw(options.shaders)),
  );
  return Effect.runPromise(Effect.scoped(picture), { signal: options.signal });
}
