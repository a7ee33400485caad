/** Whether the stages of a draw fit each other, and the scene's vertices and targets. */
import type { NumberType } from "../../ir/graphics/stage.ts";
import { LaunchError } from "../launch.ts";
import type { Scene } from "../scene/scene.ts";
import type { Outline } from "./shader.ts";

/** The words for each type of number. */
export const numberNames: Readonly<Record<NumberType, string>> = {
  float: "floats",
  sint: "signed integers",
  uint: "unsigned integers",
};

function swizzle(components: number): string {
  return [..."xyzw"].filter((_, n) => components >> n & 1).join("");
}

function checkAttributes({ vertices }: Scene, { name, inputs }: Outline): void {
  const given = vertices.flatMap(({ attributes, where }) =>
    attributes.map((attribute, n) => ({ ...attribute, where: `${where}.attributes[${n}].format` }))
  );
  for (const { location, type } of inputs) {
    const found = given.find((attribute) => attribute.location === location);
    if (!found) throw new LaunchError("vertices", `${name} reads location ${location}, which no attribute has`);
    if (found.format.type === type) continue;
    const reason = `${name} reads ${
      numberNames[type]
    } at location ${location}, which ${found.format.name} does not hold`;
    throw new LaunchError(found.where, reason);
  }
}

function checkVaryings(vertex: Outline, fragment: Outline): void {
  for (const { location, components, type } of fragment.inputs) {
    const written = vertex.outputs.find((output) => output.location === location);
    const missing = components & ~(written?.components ?? 0);
    if (missing === 0 && written!.type === type) continue;
    const misfit = missing === 0
      ? `${numberNames[type]} at location ${location}, where ${vertex.name} writes ${numberNames[written!.type]}`
      : `.${swizzle(missing)} of location ${location}, which ${vertex.name} does not write`;
    throw new LaunchError("shaders", `the stages do not fit: ${fragment.name} reads ${misfit}`);
  }
}

function checkTargets({ targets }: Scene, { name, outputs }: Outline): void {
  for (const { location, type } of outputs) {
    const format = targets[location]?.format;
    if (format === undefined || format.type === type) continue;
    const reason = `${name} writes ${numberNames[type]} to target ${location}, which ${format.name} does not hold`;
    throw new LaunchError(`targets[${location}].format`, reason);
  }
}

/** Throws a `LaunchError` unless these are the shaders that the scene takes, in order, and all that they read is there. */
export function checkStages(scene: Scene, outlines: readonly Outline[]): void {
  const kinds = scene.grid ? ["compute"] : ["vertex", "fragment"];
  if (outlines.length !== kinds.length) {
    throw new LaunchError("shaders", `the scene takes a ${kinds.join(" and a ")} shader`);
  }
  for (const [n, { name, kind }] of outlines.entries()) {
    if (kind !== kinds[n]) throw new LaunchError("shaders", `${name} is a ${kind} shader, not a ${kinds[n]} shader`);
  }
  if (scene.grid) return;
  const [vertex, fragment] = outlines;
  if (!vertex.writesPosition) throw new LaunchError("shaders", `${vertex.name} writes no position`);
  checkAttributes(scene, vertex);
  checkVaryings(vertex, fragment);
  checkTargets(scene, fragment);
}
