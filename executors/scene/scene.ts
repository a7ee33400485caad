/** Scene files: one JSON object that describes a draw, or a dispatch that has images. */
import { decodeBy, type Dimensions, LaunchError, padded } from "../launch.ts";
import { Elements, type ElementType } from "../launch_elements.ts";
import type { Format } from "./formats.ts";
import { type Budget, formatAt, type Image, makeImage, putListed } from "./images.ts";
import type { Picture } from "./picture.ts";
import { type Sampler, sceneLimits, sceneSchema, type WrittenContents, type WrittenScene } from "./schema.ts";

/** Something that a shader binds: a buffer, an image, a sampler, or an image with its sampler. */
export interface Resource {
  readonly name: string;
  /** Its place in the file, for messages. */
  readonly where: string;
  readonly slot?: readonly [set: number, binding: number];
  readonly buffer?: Uint8Array;
  readonly image?: Image;
  readonly sampler?: Sampler;
  /** Whether the picture shows what it holds afterwards. */
  readonly show?: boolean;
}

/** Rows of interleaved attributes. */
export interface VertexBuffer extends Resource {
  readonly buffer: Uint8Array;
  readonly perInstance: boolean;
  readonly stride: number;
  readonly attributes: readonly { readonly location: number; readonly format: Format; readonly offset: number }[];
}

/** A colour target. */
export interface Target {
  readonly format: Format;
  readonly clear: readonly number[];
  readonly blend?: "alpha" | "add";
}

const drawDefaults = { samples: 1, topology: "triangles", cull: "none", instances: 1, baseVertex: 0, baseInstance: 0 };
const drawKeys = [...Object.keys(drawDefaults), "vertices", "indices", "count", "targets", "depth"];

/** A scene, with its defaults filled in and its numbers turned into bytes. */
export interface Scene extends Required<Pick<WrittenScene, "size" | "shaders" | "count" | keyof typeof drawDefaults>> {
  readonly vertices: readonly VertexBuffer[];
  readonly indices: readonly number[] | null;
  readonly targets: readonly Target[];
  readonly depth: Required<NonNullable<WrittenScene["depth"]>> | null;
  /** The workgroups of a dispatch; null for a draw. */
  readonly grid: Dimensions | null;
  /** Their size, for a kernel that does not fix it. */
  readonly block: Dimensions | null;
  /** The push constants, as a buffer named `constants`. */
  readonly constants: Resource & { readonly buffer: Uint8Array };
  readonly resources: readonly Resource[];
}

function bytesOf(contents: WrittenContents, where: string, spend: Budget): Uint8Array {
  const parts = contents.map((part, index) => {
    const [[type, written] = [], another] = Object.entries(part), path = `${where}[${index}]`;
    if (written === undefined || another !== undefined) {
      throw new LaunchError(path, 'expected one key, as in {"f32": [1, 2]} or {"zeros": 64}');
    }
    spend(typeof written === "number" ? written : 4 * written.length, path);
    if (typeof written === "number") return new Uint8Array(written);
    const elements = new Elements(type as ElementType, written.length);
    written.forEach((value, n) => {
      const fault = elements.set(n, value);
      if (fault !== null) throw new LaunchError(`${path}.${type}[${n}]`, fault);
    });
    return elements.bytes;
  });
  const bytes = new Uint8Array(Math.ceil(parts.reduce((sum, { length }) => sum + length, 0) / 4) * 4);
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

function vertexBuffers({ vertices = [] }: WrittenScene, spend: Budget): VertexBuffer[] {
  const taken = new Set<number>();
  return vertices.map(({ name, perInstance = false, attributes: written, rows }, index) => {
    const where = `vertices[${index}]`;
    let stride = 0, numbers = 0;
    const attributes = written.map(({ location, format: formatName }, n) => {
      const path = `${where}.attributes[${n}]`, format = formatAt(`${path}.format`, formatName);
      if (taken.has(location)) throw new LaunchError(`${path}.location`, `another attribute has location ${location}`);
      taken.add(location);
      const attribute = { location, format, offset: stride, first: numbers };
      stride += Math.ceil(format.bytes / 4) * 4;
      numbers += format.channels.length;
      return attribute;
    });
    spend(rows.length * stride, where);
    const buffer = new Uint8Array(rows.length * stride);
    rows.forEach((row, n) => {
      const path = `${where}.rows[${n}]`;
      if (row.length !== numbers) {
        throw new LaunchError(path, `has ${row.length} numbers, but the attributes take ${numbers}`);
      }
      for (const { format, offset, first } of attributes) {
        putListed(format, [buffer, n * stride + offset], [row, first], path);
      }
    });
    return { name, where, buffer, perInstance, stride, attributes };
  });
}

function resourcesOf({ resources = [] }: WrittenScene, readPng: (path: string) => Picture, spend: Budget): Resource[] {
  return resources.map(({ buffer, image, ...rest }, index) => {
    const where = `resources[${index}]`, { sampler, show } = rest;
    if ((buffer === undefined) === (image === undefined && sampler === undefined)) {
      throw new LaunchError(where, "a resource is a `buffer`, or else an `image`, a `sampler` or both");
    }
    if (show && !buffer && !image) throw new LaunchError(`${where}.show`, "a sampler has nothing to show");
    const bytes = buffer && bytesOf(buffer, `${where}.buffer`, spend);
    if (bytes?.length === 0) throw new LaunchError(`${where}.buffer`, "a buffer cannot be empty");
    const picture = image?.png === undefined ? undefined : readPng(image.png);
    const made = image && makeImage(image, { where: `${where}.image`, seed: index, picture, spend });
    return { ...rest, where, buffer: bytes, image: made };
  });
}

function targetsOf({ targets = [{}] }: WrittenScene): Target[] {
  return targets.map(({ format: name, clear, blend }, index) => {
    const where = `targets[${index}]`, format = formatAt(`${where}.format`, name);
    if (format.isDepth) throw new LaunchError(`${where}.format`, "a depth buffer is asked for by the key `depth`");
    if (blend && format.type !== "float") throw new LaunchError(`${where}.blend`, "integers cannot be blended");
    if (clear) putListed(format, [new Uint8Array(format.bytes), 0], [clear, 0], `${where}.clear`);
    return { format, clear: clear ?? [0, 0, 0, Number(format.type === "float")], blend };
  });
}

function checkShaders(written: WrittenScene): void {
  const sets = Object.entries(written.shaders), isDispatch = written.grid !== undefined;
  if (sets.length === 0) throw new LaunchError("shaders", "a scene needs at least one set of shaders");
  for (const [name, set] of sets) {
    if (Object.keys(set).sort().join() === (isDispatch ? "compute" : "fragment,vertex")) continue;
    const reason = isDispatch
      ? "with a `grid` needs `compute` alone"
      : "with no `grid` needs `vertex` and `fragment` alone";
    throw new LaunchError(`shaders[${JSON.stringify(name)}]`, `a scene ${reason}`);
  }
  const stray = (isDispatch ? drawKeys : ["block"]).find((key) => key in written);
  if (stray) throw new LaunchError(stray, `a scene with ${isDispatch ? "a" : "no"} \`grid\` does not take this key`);
}

function checkNames({ constants, vertices, resources }: Scene): void {
  const seen = new Map<string, string>();
  for (const { name, slot, where } of [constants, ...vertices, ...resources] as Resource[]) {
    for (const [key, value] of Object.entries({ name, ...slot && { slot } })) {
      const what = `${key} ${JSON.stringify(value)}`;
      if (seen.has(what)) throw new LaunchError(`${where}.${key}`, `\`${seen.get(what)}\` has the ${what} already`);
      seen.set(what, where);
    }
  }
}

/** The count that takes in every index, or else every row. */
function wholeCount({ indices, vertices = [], baseVertex = 0 }: WrittenScene): number {
  const whole = indices?.length ?? vertices.find(({ perInstance }) => !perInstance)?.rows.length;
  if (whole === undefined) throw new LaunchError("count", "a scene with no vertices or indices must give this key");
  return indices ? whole : Math.max(whole - baseVertex, 0);
}

function checkReach({ vertices, indices, count, instances, baseVertex, baseInstance }: Scene): void {
  if (indices !== null && count > indices.length) {
    throw new LaunchError("count", `there are only ${indices.length} indices`);
  }
  const lastVertex = baseVertex + (indices?.slice(0, count).reduce((x, y) => Math.max(x, y), 0) ?? count - 1);
  for (const { where, buffer, stride, perInstance } of vertices) {
    const last = perInstance ? baseInstance + instances - 1 : lastVertex, rows = buffer.length / stride;
    if (last < rows) continue;
    const what = perInstance ? "instance" : "vertex";
    throw new LaunchError(`${where}.rows`, `the draw reads ${what} ${last}, but the last row is ${rows - 1}`);
  }
}

/** Reads a scene from the object that its file holds. `readPng` gives its textures. Throws a `LaunchError`. */
export function decodeScene(value: unknown, readPng: (path: string) => Picture): Scene {
  const written = decodeBy(sceneSchema, value), { size = [256, 256], grid, block, depth, samples = 1 } = written;
  checkShaders(written);
  let spent = 0;
  const spend: Budget = (bytes, where) => {
    spent += bytes;
    if (spent > sceneLimits.bytes) {
      throw new LaunchError(where, `the scene passes the limit of ${sceneLimits.bytes} bytes`);
    }
  };
  const targets = grid ? [] : targetsOf(written);
  spend(size[0] * size[1] * samples * targets.reduce((sum, { format }) => sum + format.bytes, depth ? 4 : 0), "size");
  const scene = {
    ...drawDefaults,
    ...written,
    size,
    vertices: vertexBuffers(written, spend),
    indices: written.indices ?? null,
    count: grid ? 0 : written.count ?? wholeCount(written),
    targets,
    depth: depth ? { compare: "less", clear: 1, show: false, ...depth } : null,
    grid: grid ? padded(grid) : null,
    block: block ? padded(block) : null,
    constants: { name: "constants", where: "constants", buffer: bytesOf(written.constants ?? [], "constants", spend) },
    resources: resourcesOf(written, readPng, spend),
  } as Scene;
  checkNames(scene);
  checkReach(scene);
  if (depth?.show && samples > 1) throw new LaunchError("depth.show", "the depth of several samples cannot be shown");
  if (targets.length === 0 && !depth?.show && !scene.resources.some(({ show }) => show)) {
    throw new LaunchError("$", "the scene shows nothing: it has no target, and nothing has `show`");
  }
  return scene;
}
