/** What a scene file may say. docs/draw.md describes each key. */
import * as Schema from "effect/Schema";
import { locationCount } from "../../ir/graphics/stage.ts";
import { choices } from "./choices.ts";

/** The most that a scene may ask for. `bytes` counts all of its buffers, images and targets together. */
export const sceneLimits = { side: 4096, layers: 256, targets: 8, resources: 256, bytes: 2 ** 28 } as const;

const Struct = Schema.Struct, Literals = Schema.Literals, optional = Schema.optionalKey;

/** A whole number in a range. */
export function between(minimum: number, maximum: number): Schema.Int {
  return Schema.Int.check(Schema.isBetween({ minimum, maximum }));
}

function list<Item extends Schema.Top>(item: Item, least: number, most: number): Schema.$Array<Item> {
  return Schema.Array(item).check(Schema.isMinLength(least), Schema.isMaxLength(most));
}

const name = Schema.NonEmptyString, side = between(1, sceneLimits.side), count = between(0, 2 ** 31 - 1);
const numbers = Schema.Array(Schema.Finite);
const elements = optional(Schema.Array(Schema.Union([Schema.Number, Schema.String])));

const contents = Schema.Array(Struct({
  f32: elements,
  i32: elements,
  u32: elements,
  f16: elements,
  u16: elements,
  u8: elements,
  zeros: optional(between(0, sceneLimits.bytes)),
}));

const shader = optional(Schema.Union([
  name,
  Struct({ code: name, env: optional(name), guest: optional(name), arch: optional(name), kernel: optional(name) }),
]));

const image = Struct({
  shape: optional(Literals(choices.shape)),
  format: optional(name),
  size: optional(list(side, 1, 3)),
  layers: optional(between(1, sceneLimits.layers)),
  levels: optional(between(1, 13)),
  png: optional(name),
  texels: optional(numbers),
  pattern: optional(Literals(["waves", "noise"])),
});

const sampler = Struct({
  filter: optional(Literals(choices.filter)),
  mipmaps: optional(Literals(choices.filter)),
  wrap: optional(Literals(choices.wrap)),
  compare: optional(Literals(choices.compare)),
});

const resource = Struct({
  name,
  slot: optional(Schema.Tuple([count, count])),
  buffer: optional(contents),
  image: optional(image),
  sampler: optional(sampler),
  show: optional(Schema.Boolean),
});

const vertexBuffer = Struct({
  name,
  perInstance: optional(Schema.Boolean),
  attributes: list(Struct({ location: between(0, locationCount - 1), format: name }), 1, locationCount),
  rows: Schema.NonEmptyArray(numbers),
});

const target = Struct({
  format: optional(name),
  clear: optional(list(Schema.Finite, 4, 4)),
  blend: optional(Literals(["alpha", "add"])),
});

/** A scene file. */
export const sceneSchema = Struct({
  size: optional(Schema.Tuple([side, side])),
  shaders: Schema.Record(Schema.String, Struct({ vertex: shader, fragment: shader, compute: shader })),
  samples: optional(Literals([1, 2, 4, 8])),
  topology: optional(Literals(choices.topology)),
  cull: optional(Literals(choices.cull)),
  vertices: optional(list(vertexBuffer, 0, 16)),
  indices: optional(Schema.NonEmptyArray(count)),
  count: optional(count),
  instances: optional(count),
  baseVertex: optional(count),
  baseInstance: optional(count),
  targets: optional(list(target, 0, sceneLimits.targets)),
  depth: optional(Struct({
    compare: optional(Literals(choices.compare)),
    clear: optional(Schema.Finite.check(Schema.isBetween({ minimum: 0, maximum: 1 }))),
    show: optional(Schema.Boolean),
  })),
  grid: optional(list(between(1, 2 ** 31 - 1), 1, 3)),
  block: optional(list(between(1, 1024), 1, 3)),
  constants: optional(contents),
  resources: optional(list(resource, 0, sceneLimits.resources)),
});

/** A scene as its file has it. */
export type WrittenScene = typeof sceneSchema.Type;
/** An image as its scene's file has it. */
export type WrittenImage = typeof image.Type;
/** Bytes as a scene's file has them. */
export type WrittenContents = typeof contents.Type;
/** How a sampler filters, wraps and compares. */
export type Sampler = typeof sampler.Type;
