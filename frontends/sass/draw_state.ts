/** Adds to an environment what NVIDIA's code leaves to the state of a draw. */
import * as Predicate from "effect/Predicate";
import type { ImageShape } from "../../ir/graphics/plan.ts";
import type { NumberType } from "../../ir/graphics/stage.ts";

/** What a host knows about a draw, as one stage sees it. */
export interface DrawState {
  /** By location, the types of a vertex stage's attributes or a fragment stage's targets. */
  readonly types?: readonly NumberType[];
  /** Samples in a pixel. */
  readonly samples?: number;
  /** The image at a binding, if there is one. */
  imageAt?(set: number, binding: number): { readonly shape: ImageShape; readonly texel: NumberType } | undefined;
}

function withImages(slots: unknown, state: DrawState): unknown {
  if (!Array.isArray(slots)) return slots;
  return slots.map((slot: unknown) => {
    if (!Predicate.isObject(slot)) return slot;
    const { holds, set, binding } = slot;
    if ("slots" in slot) return { ...slot, slots: withImages(slot.slots, state) };
    const isNamed = holds === "texture" && typeof set === "number" && typeof binding === "number";
    const image = isNamed ? state.imageAt?.(set, binding) : undefined;
    return image === undefined ? slot : { shape: image.shape, texel: image.texel, ...slot };
  });
}

/** An environment with these facts, where it does not have its own. One that is not NVIDIA's is given back as it is. */
export function withDrawState(environment: unknown, state: DrawState): unknown {
  if (!Predicate.isObject(environment) || !String(environment.arch).startsWith("sm_")) return environment;
  const { types, samples } = state, { stage = "compute", constants } = environment;
  return {
    ...types !== undefined && stage !== "compute" && { types: Array.from(types, (type) => type ?? "float") },
    ...samples !== undefined && stage === "fragment" && { samples },
    ...environment,
    ...constants !== undefined && { constants: withImages(constants, state) },
  };
}
