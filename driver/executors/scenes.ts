/** Reads a scene's files, translates its shaders, and draws it on a Vulkan device. */
import { dirname, isAbsolute, join, parse } from "node:path";
import * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { SpirvReflection } from "../../backends/spirv/reflection.ts";
import { parseJson } from "../../executors/launch.ts";
import { decodeGuest } from "../../executors/scene/guest.ts";
import { decodePng } from "../../executors/scene/png.ts";
import { decodeScene, type Scene } from "../../executors/scene/scene.ts";
import { isSpirv } from "../../executors/vulkan/declarations.ts";
import type { VulkanDevice } from "../../executors/vulkan/mod.ts";
import type { Outline, Shader } from "../../executors/vulkan/shader.ts";
import { type DrawState, withDrawState } from "../../frontends/sass/draw_state.ts";
import type { NumberType } from "../../ir/graphics/stage.ts";
import { CompileError, inputError, type UsageError } from "../../pipeline/diagnostic.ts";
import type { Source } from "../../pipeline/plugin.ts";
import { attemptEffect } from "../../pipeline/work.ts";
import { compileEffect } from "../compile.ts";
import type { Drawer, DrawOptions, OpenScene } from "../draw.ts";
import { access, inspect, readBytes, readText } from "../files/access.ts";
import { withEnvironment } from "../files/source.ts";
import type { PluginSet } from "../plugin_set.ts";
import { explainVulkanThrow, openDevice } from "./vulkan.ts";

type Kind = Outline["kind"];
type ShaderFiles = NonNullable<Scene["shaders"][string]["vertex"]>;

/** Decodes a JSON file, and blames it for what is wrong. */
function readJson<Value>(path: string, decode: (value: unknown) => Value): Value {
  try {
    return decode(parseJson(readText(path)));
  } catch (thrown) {
    throw thrown instanceof CompileError ? thrown : explainVulkanThrow(thrown, path);
  }
}

/** The file that has a shader's name and this ending, if there is one. */
function beside(code: string, ending: string): string | undefined {
  const { dir, name } = parse(code), path = join(dir, name + ending);
  return inspect(path)?.isFile() ? path : undefined;
}

/** The reflection that `compile` writes for a kernel, or the first of those for a module. */
function asReflection(value: unknown): SpirvReflection | undefined {
  const [first] = [value].flat() as (SpirvReflection | null | undefined)[];
  return first?.format === "crosslane-spirv" ? first : undefined;
}

/** What NVIDIA's code leaves to the state of a draw, as one of a scene's shaders sees it. */
function stateOf({ vertices, targets, samples, resources }: Scene, kind: Kind): DrawState {
  const types: NumberType[] = kind === "fragment" ? targets.map(({ format }) => format.type) : [];
  for (const { location, format } of kind === "vertex" ? vertices.flatMap(({ attributes }) => attributes) : []) {
    types[location] = format.type;
  }
  return {
    types,
    samples,
    imageAt(set, binding) {
      const image = resources.find(({ slot }) => slot?.[0] === set && slot[1] === binding)?.image;
      return image && { shape: image.shape, texel: image.format.type };
    },
  };
}

function openScene(path: string, device: VulkanDevice, plugins: PluginSet, options: DrawOptions): OpenScene {
  const files = [path];
  function resolve(file: string): string {
    files.push(isAbsolute(file) ? file : join(dirname(path), file));
    return files.at(-1)!;
  }
  const scene = readJson(path, (value) =>
    decodeScene(value, (file) => {
      const png = resolve(file);
      return access("read", png, () => decodePng(readBytes(png)));
    }));

  function read(written: ShaderFiles, kind: Kind): { shader: Shader; source?: Source; kernel?: string } {
    const { code, env, guest, arch, kernel }: Exclude<ShaderFiles, string> = typeof written === "string"
      ? { code: written }
      : written;
    const name = resolve(code), bytes = readBytes(name), hints = { arch, env: env && resolve(env) };
    const guestFile = guest === undefined ? beside(name, ".guest.json") : resolve(guest);
    const described = guestFile === undefined ? undefined : readJson(guestFile, (value) => decodeGuest(value, scene));
    const shader: Shader = { name, code: bytes, guest: described };
    if (!isSpirv(bytes)) {
      const source = withEnvironment({ name, bytes, guest: described }, hints, plugins);
      return {
        shader,
        kernel,
        source: { ...source, environment: withDrawState(source.environment, stateOf(scene, kind)) },
      };
    }
    const reflectionFile = hints.env ?? beside(name, `${parse(name).ext}.json`) ?? beside(name, ".json");
    return { shader: { ...shader, reflection: reflectionFile ? readJson(reflectionFile, asReflection) : undefined } };
  }

  const load = Effect.fnUntraced(
    function* (set: string, kind: Kind): Effect.fn.Return<Shader, CompileError | UsageError> {
      const { shader, source, kernel } = yield* attemptEffect(() => read(scene.shaders[set][kind]!, kind));
      if (source === undefined) return shader;
      const kernels = kernel === undefined ? undefined : [kernel];
      const [result, another] = yield* compileEffect(source, { ...options, to: "spirv", host: device.host, kernels });
      if (another) {
        return yield* inputError(shader.name, "the file has several kernels", "name one by `kernel` in the scene");
      }
      if (!result.ok) return yield* result.error;
      if (!result.reflection) return yield* inputError(shader.name, "the file has no shader");
      return { ...shader, code: result.code as Uint8Array, reflection: result.reflection as SpirvReflection };
    },
  );

  const shaders = Object.keys(scene.shaders);
  const draw = Effect.fnUntraced(function* (set: string = shaders[0]) {
    if (!shaders.includes(set)) {
      return yield* inputError(
        path,
        `the scene has no shaders named ${JSON.stringify(set)}`,
        `it has ${shaders.join(", ")}`,
      );
    }
    const kinds: Kind[] = scene.grid ? ["compute"] : ["vertex", "fragment"];
    const loaded = yield* Effect.forEach(kinds, (kind) => load(set, kind));
    return yield* Effect.tryPromise({
      try: () => device.draw(scene, loaded),
      catch: (thrown) => explainVulkanThrow(thrown, path),
    });
  });
  return { shaders, files, draw };
}

/** Opens the device, for as long as the scope lasts. */
export function drawerOnVulkan(
  plugins: PluginSet,
  options: DrawOptions,
): Effect.Effect<Drawer, CompileError, Scope.Scope> {
  return Effect.map(openDevice(options, options.environment), (device) => ({
    device: device.name,
    open: (path) => attemptEffect(() => openScene(path, device, plugins, options)),
  }));
}
