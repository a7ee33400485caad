/** Finds in a scene what each shader asks for: by its declarations, or by its resource plan. */
import { Buffer } from "node:buffer";
import type { SpirvReflection } from "../../backends/spirv/reflection.ts";
import { evaluatePlan } from "../../ir/graphics/guest.ts";
import type { Descriptor, ResourcePlan } from "../../ir/graphics/plan.ts";
import { dataOf } from "../../ir/reflected_data.ts";
import { type Launch, LaunchError } from "../launch.ts";
import { argumentBlock, argumentBlockBytes, dataImage } from "../launch_binding.ts";
import { memoryOf } from "../scene/guest.ts";
import type { Resource, Scene } from "../scene/scene.ts";
import type { Declarations } from "./declarations.ts";
import type { Placement } from "./placement.ts";
import type { Start } from "./protocol.ts";
import type { Shader, Wanted } from "./shader.ts";

/** The push constants that every device has. */
export const pushBytes = 128;

/** Writes a shader's part of the push constants and of the arena, once that has an address. */
export type Filler = (start: Start, address: bigint) => void;

const noPlan: ResourcePlan = { values: [], images: [], samplers: [], buffers: [], fields: [], assumptions: [] };

function atSlot({ resources }: Scene, wanted: Descriptor["slot"]): Resource | undefined {
  return resources.find(({ slot }) => slot !== undefined && slot.join() === wanted?.join());
}

function lacksSlot(shader: string, what: string, slot: readonly number[]): LaunchError {
  return new LaunchError(
    "resources",
    `${shader} takes ${what} at slot [${slot.join(", ")}], and no resource has that slot`,
  );
}

/** Binds a module by what it declares. Throws a `LaunchError`. */
export function bindDeclared(placement: Placement, scene: Scene, declared: Declarations): Filler {
  const { name, descriptors, lastConstant } = declared, constants = scene.constants.buffer;
  for (const wanted of descriptors) {
    const slot = [wanted.set, wanted.binding] as const, resource = atSlot(scene, slot);
    if (!resource) throw lacksSlot(name, `a ${wanted.type.toLowerCase().replaceAll("_", " ")}`, slot);
    placement.bind(name, wanted, resource);
  }
  if (lastConstant === null) return () => {};
  if (lastConstant >= constants.length) {
    throw new LaunchError(
      "constants",
      `${name} has a constant at byte ${lastConstant}, and the scene gives ${constants.length} bytes`,
    );
  }
  if (constants.length > pushBytes) {
    throw new LaunchError("constants", `${name} can be pushed ${pushBytes} bytes at most`);
  }
  return ({ pushConstants }) => pushConstants.set(constants);
}

/** The argument block but for the plan's fields. Whatever a launch would give comes from the scene's constants. */
function blockOf(scene: Scene, reflection: SpirvReflection, shape: Omit<Launch, "args">, address: bigint): Uint8Array {
  const given = reflection.arguments.filter(({ holds }) => holds === "packed" || holds === "value");
  const others = {
    ...reflection,
    resources: undefined,
    arguments: reflection.arguments.filter((field) => !given.includes(field)),
  };
  const block = argumentBlock(others, { ...shape, args: [] }, { block: address, buffer: () => 0n });
  for (const { offset, bytes } of given) {
    const from = offset - given[0].offset;
    block.set(scene.constants.buffer.subarray(from, from + bytes), offset);
  }
  return block;
}

/** Binds crosslane's own output by its plan. `shape` is that of its launch, if it is a kernel. Throws a `LaunchError`. */
export function bindPlanned(
  placement: Placement,
  scene: Scene,
  { name, guest }: Shader,
  reflection: SpirvReflection,
  shape: Omit<Launch, "args">,
): Filler {
  const { resources: plan = noPlan, bindings = [] } = reflection, evaluated = evaluatePlan(plan, guest ?? {});
  if (guest && !evaluated.holds) {
    throw new LaunchError("shaders", `${name} was compiled for another guest's descriptors`);
  }
  if (reflection.arguments.some(({ holds }) => holds === "buffer")) {
    throw new LaunchError(
      "shaders",
      `${name} takes a buffer as an argument, which a launch can give but a scene cannot`,
    );
  }
  function find(what: string, { slot }: Descriptor, words: readonly number[] | null): Resource {
    const found = atSlot(scene, slot) ?? (words ? guest?.describedBy(words) : undefined);
    if (found) return found;
    if (slot) throw lacksSlot(name, what, slot);
    const reason = !guest
      ? "it has no guest"
      : !words
      ? "its guest lacks the user data or memory that leads to it"
      : `its guest's \`descriptors\` do not have [${words.map((word) => `"0x${word.toString(16)}"`).join(", ")}]`;
    throw new LaunchError("shaders", `${name} takes ${what} by a descriptor, and ${reason}`);
  }

  for (const { set, binding, descriptorType, of, index } of bindings) {
    const type = descriptorType.replace("VK_DESCRIPTOR_TYPE_", "") as Wanted["type"], item = plan[of][index];
    const more = "shape" in item ? { image: item, compares: item.usage === "compared" } : { compares: item.compares };
    const resource = find("shape" in item ? `a ${item.shape} image` : "a sampler", item, evaluated[of][index]);
    // gfx9 has no 1D images: its descriptors and its code take one for 2D.
    const isRow = "shape" in item && item.shape.startsWith("2d") && !item.slot;
    placement.bind(name, { set, binding, type, ...more }, isRow ? placement.asRow(resource) : resource);
  }
  const buffers = plan.buffers.map((item, index) => {
    const { address, words } = evaluated.buffers[index], byAddress = address !== null && !atSlot(scene, item.slot);
    const found = byAddress ? guest?.bufferAt(address) : undefined;
    if (byAddress && !found && !item.slot) {
      throw new LaunchError(
        "shaders",
        `${name} takes a buffer at 0x${address.toString(16)}, where its guest has no memory`,
      );
    }
    const { resource, offset } = found ?? { resource: find("a buffer", item, words), offset: 0 };
    const bytes = memoryOf(resource);
    if (!bytes) {
      throw new LaunchError(resource.where, `${name} takes a buffer, and ${JSON.stringify(resource.name)} is not one`);
    }
    return { at: placement.place(bytes) + offset, bytes: bytes.length - offset };
  });

  const places = {
    arguments: placement.reserve(argumentBlockBytes(reflection)),
    data: placement.reserve(reflection.data?.size ?? 0),
  };
  return ({ memory, pushConstants }, address) => {
    const block = blockOf(scene, reflection, shape, address + BigInt(places.arguments));
    evaluated.fill(block, buffers.map(({ at, bytes }) => ({ address: address + BigInt(at), bytes })));
    memory.set(block, places.arguments);
    if (reflection.data) memory.set(dataImage(dataOf(reflection.data), address + BigInt(places.data)), places.data);
    for (const { offset, holds } of reflection.pushConstants) {
      Buffer.from(pushConstants.buffer).writeBigUInt64LE(address + BigInt(places[holds]), offset);
    }
  };
}
