/** Turns a scene into a drawing, from its shaders' SPIR-V and reflection alone. */
import { type Launch, LaunchError } from "../launch.ts";
import { threadsInGroup } from "../launch_binding.ts";
import { findFormat, type Format } from "../scene/formats.ts";
import { compose, extentOf, type Panel, type Picture, pixelLimit } from "../scene/picture.ts";
import type { Scene } from "../scene/scene.ts";
import { bindDeclared, bindPlanned, pushBytes } from "./binding.ts";
import { type Declarations, declarationsOf } from "./declarations.ts";
import { planCompute } from "./launch_plan.ts";
import { checkDraws, checkFit, checkNeeds } from "./limits.ts";
import { Placement } from "./placement.ts";
import type { Compute, DeviceFacts, Drawing, Raster } from "./protocol.ts";
import { type Outline, outlineOf, type Shader } from "./shader.ts";
import { checkStages } from "./stage_fit.ts";

/** A scene that fits its shaders and its device, waiting for an address. */
export interface DrawingPlan {
  /** The size of the arena. */
  readonly bytes: number;
  /** The drawing for an arena at this address. */
  at(address: bigint): Drawing;
  /** What the scene shows, out of the arena's final contents. */
  picture(memory: Uint8Array): Picture;
}

/** A panel, by its place in the arena. */
type Shown = Omit<Panel, "bytes"> & { readonly at: number; readonly length: number };

function planRaster(
  placement: Placement,
  scene: Scene,
  [vertex, fragment]: readonly Outline[],
  shown: Shown[],
): Raster {
  const { size, samples, topology, cull, count, instances, baseVertex, baseInstance, indices, depth } = scene;
  function attach(where: string, format: Format, samples: number, readBack: boolean): number {
    const layout = { format, size: [...size, 1], layers: 1 } as const, length = size[0] * size[1] * format.bytes;
    const levels = readBack ? [placement.reserve(length)] : [];
    if (readBack) shown.push({ ...layout, at: levels[0], length });
    const image = {
      ...layout,
      shape: "2d",
      where,
      samples,
      uses: ["target"],
      levels,
      filled: false,
      readBack,
    } as const;
    return placement.images.push(image) - 1;
  }
  return {
    ...{ size, samples, topology, cull, count, instances, baseVertex, baseInstance },
    vertex: { code: vertex.code, entryPoint: vertex.entryPoint },
    fragment: { code: fragment.code, entryPoint: fragment.entryPoint },
    vertices: scene.vertices.map(({ buffer, ...layout }) => ({ ...layout, at: placement.place(buffer) })),
    indices: indices && placement.place(new Uint8Array(Uint32Array.from(indices).buffer)),
    targets: scene.targets.map((target, n) => ({
      ...target,
      image: attach(`targets[${n}]`, target.format, samples, samples === 1),
      resolved: samples === 1 ? null : attach(`targets[${n}]`, target.format, 1, true),
      components: fragment.outputs.find(({ location }) => location === n)?.components ?? 0,
    })),
    depth: depth && { ...depth, image: attach("depth", findFormat("D32_SFLOAT")!, samples, depth.show) },
  };
}

/** The shape of a kernel's launch. A stage's is one thread, of which nothing is read. */
function shapeOf(scene: Scene, { name, block: fixed }: Outline): Omit<Launch, "args"> {
  const block = scene.block ?? fixed;
  if (scene.grid && !block) {
    throw new LaunchError("block", `${name} does not fix the size of its workgroups, so the scene must`);
  }
  if (fixed && fixed.join() !== block!.join()) {
    throw new LaunchError("block", `${name} only runs in workgroups of [${fixed.join(", ")}]`);
  }
  return { grid: scene.grid ?? [1, 1, 1], block: block ?? [1, 1, 1], sharedBytes: 0 };
}

function planDispatch(facts: DeviceFacts, scene: Scene, { code, reflection }: Shader, outline: Outline): Compute {
  const shape = shapeOf(scene, outline);
  if (reflection) return planCompute(facts, code, reflection, shape);
  checkFit(facts, null, { ...shape, invocations: threadsInGroup(shape) });
  return {
    code,
    entryPoint: outline.entryPoint,
    specialization: [],
    subgroupSize: null,
    fullSubgroups: false,
    groups: shape.grid,
  };
}

/** A buffer is shown as rows of RGBA bytes, as wide as the scene. */
function shownResources(placement: Placement, { resources, size: [width] }: Scene): Shown[] {
  return resources.filter(({ show }) => show).map(({ image, buffer = image!.levels[0] }) => {
    const rows = {
      format: findFormat("R8G8B8A8_UNORM")!,
      size: [width, Math.ceil(buffer.length / 4 / width), 1],
      layers: 1,
    } as const;
    return { ...image ?? rows, at: placement.place(buffer), length: buffer.length };
  });
}

/** Checks a scene against its shaders, and lays out its memory. Throws a `LaunchError` or a `VulkanError`. */
export function planDrawing(facts: DeviceFacts, scene: Scene, shaders: readonly Shader[]): DrawingPlan {
  if (!scene.grid) checkDraws(facts);
  for (const { reflection } of shaders) if (reflection) checkNeeds(facts, reflection);
  const outlines = shaders.map((shader): Outline | Declarations =>
    shader.reflection ? outlineOf(shader, shader.reflection) : declarationsOf(shader)
  );
  checkStages(scene, outlines);
  const pusher = outlines.find((outline) => "lastConstant" in outline && outline.lastConstant !== null);
  if (pusher && shaders.some(({ reflection }) => reflection)) {
    throw new LaunchError(
      "shaders",
      `the stages do not fit: ${pusher.name} has push constants, which the translated stage needs for itself`,
    );
  }

  const placement = new Placement(), shown: Shown[] = [];
  const fillers = outlines.map((outline, n) =>
    "descriptors" in outline
      ? bindDeclared(placement, scene, outline)
      : bindPlanned(placement, scene, shaders[n], shaders[n].reflection!, shapeOf(scene, outline))
  );
  const work = scene.grid
    ? planDispatch(facts, scene, shaders[0], outlines[0])
    : planRaster(placement, scene, outlines, shown);
  shown.push(...shownResources(placement, scene));
  const [width, height] = extentOf(shown);
  if (width * height > pixelLimit) {
    throw new LaunchError("$", `the picture would be ${width}x${height}, past the limit of ${pixelLimit} pixels`);
  }
  return {
    bytes: placement.bytes,
    at(address) {
      const start = { memory: placement.memory(), pushConstants: new Uint8Array(pushBytes) };
      for (const fill of fillers) fill(start, address);
      return { ...start, images: placement.images, descriptors: placement.descriptors, work };
    },
    picture: (memory) =>
      compose(shown.map((panel) => ({ ...panel, bytes: memory.subarray(panel.at, panel.at + panel.length) }))),
  };
}
