/** What a shader in LLVM IR cannot say about itself. Every key is optional, and has the meaning that it has for machine code. */
import * as Schema from "effect/Schema";
import type { Fn } from "../../ir/function.ts";
import { shapeOf } from "../../ir/general/types.ts";
import type { AmdSource } from "../../ir/graphics/amd/source.ts";
import { formatsOf } from "../../isa/amd/formats.ts";
import { generationOf } from "../../isa/amd/generation.ts";
import {
  between,
  decodeKeys,
  guestFrom,
  guestSchema,
  maxUserSgprs,
  stageKeys,
  stageSetupOf,
} from "../../pipeline/amd_environment.ts";
import type { Source } from "../../pipeline/plugin.ts";

const optional = Schema.optionalKey;
const systemValues = [
  "baseVertex",
  "baseInstance",
  "drawIndex",
  "viewIndex",
  "groupId.x",
  "groupId.y",
  "groupId.z",
] as const;

const environmentSchema = Schema.Struct({
  arch: optional(Schema.String),
  block: optional(Schema.Array(between(1, 1024)).check(Schema.isMinLength(1), Schema.isMaxLength(3))),
  userData: optional(
    Schema.Array(Schema.Union([
      Schema.Struct({ holds: Schema.Literal("guest"), dwords: optional(between(1, maxUserSgprs)) }),
      Schema.Struct({ holds: Schema.Literals(systemValues) }),
    ])).check(Schema.isMaxLength(2 * maxUserSgprs)),
  ),
  guest: optional(guestSchema),
  ...stageKeys.both,
  ...stageKeys.vertex,
  ...stageKeys.fragment,
});

/** The environment of a shader in LLVM IR, as its JSON file holds it. */
export type LlvmEnvironment = typeof environmentSchema.Type;

/** Checks an environment, or throws a `Refusal` that names the key at fault. */
export function decodeEnvironment(value: unknown): LlvmEnvironment {
  return value === undefined ? {} : decodeKeys(environmentSchema, value);
}

/** Mesa names no processor. It gives the size of a wave from gfx10, and interpolates in registers from gfx11. */
function guessProcessor(features: string, mentions: (start: string) => boolean): string {
  if (mentions("llvm.amdgcn.lds.param.load") || mentions("llvm.amdgcn.interp.inreg")) return "gfx1100";
  return features.includes("wavefrontsize") ? "gfx1030" : "gfx900";
}

const kindsOfWeights = 7;

function listsWeights({ params }: Fn): boolean {
  const vectors = params.filter(({ detail }) => !/\binreg\b/.test(detail?.attributes?.text ?? ""));
  const shape = vectors.length >= kindsOfWeights ? shapeOf(vectors[0].type) : undefined;
  return shape?.kind === "vector" && shape.count === 2;
}

/**
 * What the lowering of a module's shaders needs.
 *
 * @param mentions Whether the module has a symbol that starts so.
 */
export function amdSourceOf(
  functions: readonly Fn[],
  environment: LlvmEnvironment,
  { arch, guest }: Pick<Source, "arch" | "guest">,
  mentions: (start: string) => boolean,
): AmdSource {
  const kernels = functions.filter(({ kernel }) => kernel);
  const attributes = new Map(kernels.map(({ name, detail }) => [name, detail!.attributes]));
  const listing = new Set(kernels.filter(listsWeights).map(({ name }) => name));
  const { block, userData } = environment;
  return {
    guest: guest ?? (environment.guest && guestFrom(environment.guest)),
    systemValues: userData?.flatMap((data) =>
      data.holds === "guest" ? new Array(data.dwords ?? 1).fill(undefined) : [data.holds]
    ),
    block: block === undefined ? null : [block[0], block[1] ?? 1, block[2] ?? 1],
    processorOf(name) {
      const own = attributes.get(name), named = generationOf(own?.get("target-cpu") ?? "") ?? generationOf(arch ?? "");
      const generation = named ?? generationOf(guessProcessor(own?.get("target-features") ?? "", mentions))!;
      return { generation, formats: formatsOf(generation), isNamed: named !== undefined };
    },
    listsPixelInputs: (name) => listing.has(name),
    gives: (key) => key in environment,
    setupOf: (kind, shown) => stageSetupOf(kind, { ...shown, ...environment }, 3),
  };
}
