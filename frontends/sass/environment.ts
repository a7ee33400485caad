/** Raw code says nothing about itself. Its environment gives what an emulator knows from the command stream. */
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { type ImageShape, imageShapes } from "../../ir/graphics/plan.ts";
import { locationCount, numberTypes } from "../../ir/graphics/stage.ts";
import { Refusal } from "../../pipeline/refusal.ts";

/** The size of a constant bank. */
const bankBytes = 0x10000;
/** The most that the arguments take if the environment does not say, as in CUDA. */
const usualArgumentBytes = 4096;

const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
const bytesInHex = Schema.String.check(Schema.isPattern(/^[0-9a-fA-F]*$/, { expected: "hexadecimal digits" }));
const bank = between(0, 31), offset = between(0, bankBytes - 1), bytes = between(1, bankBytes);
const binding = {
  set: Schema.optionalKey(between(0, 2 ** 31)),
  binding: Schema.optionalKey(between(0, 2 ** 31)),
  index: Schema.optionalKey(between(0, 2 ** 31)),
  shape: Schema.optionalKey(Schema.Literals(Object.keys(imageShapes) as ImageShape[])),
  texel: Schema.optionalKey(Schema.Literals(numberTypes)),
  normalized: Schema.optionalKey(Schema.Boolean),
};
const resources = ["uniforms", "texture", "buffer", "bankHandle"] as const;

/** The size of each fact that has only one. */
const factBytes = {
  baseGroup: 12,
  gridSize: 12,
  blockSize: 12,
  argumentsAddress: 8,
  sharedWindow: 8,
  localWindow: 8,
  baseVertex: 4,
  baseInstance: 4,
  drawIndex: 4,
  viewIndex: 4,
  sampleLocations: 8,
  sampleMasks: 16,
} as const;

/** The least that a resource's descriptor takes. */
const descriptorBytes: Readonly<Record<string, number | undefined>> = {
  texture: 4,
  buffer: 8,
  bankHandle: 8,
  table: 8,
};

/** The keys that only some stages have. */
const stageKeys = {
  block: ["compute"],
  sharedBytes: ["compute"],
  header: ["vertex", "fragment"],
  types: ["vertex", "fragment"],
  yDirection: ["vertex", "fragment"],
  clipDistances: ["vertex"],
  earlyTests: ["fragment"],
  dualSource: ["fragment"],
  samples: ["fragment"],
  sampleShading: ["fragment"],
};

const slotSchema = Schema.Struct({
  bank,
  offset,
  bytes,
  holds: Schema.Literals([...Object.keys(factBytes) as (keyof typeof factBytes)[], "data", "table", ...resources]),
  hex: Schema.optionalKey(bytesInHex),
  ...binding,
  slots: Schema.optionalKey(
    Schema.Array(Schema.Struct({ offset: between(0, 2 ** 31), bytes, holds: Schema.Literals(resources), ...binding })),
  ),
});

const environmentSchema = Schema.Struct({
  arch: Schema.optionalKey(Schema.String),
  stage: Schema.optionalKey(Schema.Literals(["compute", "vertex", "fragment"])),
  kernel: Schema.optionalKey(Schema.NonEmptyString),
  entry: Schema.optionalKey(between(0, 2 ** 31).check(Schema.isMultipleOf(8))),
  block: Schema.optionalKey(Schema.Array(between(1, 1024)).check(Schema.isMinLength(1), Schema.isMaxLength(3))),
  sharedBytes: Schema.optionalKey(between(0, 164 * 1024)),
  header: Schema.optionalKey(bytesInHex),
  localBytes: Schema.optionalKey(between(0, 512 * 1024)),
  registers: Schema.optionalKey(between(0, 256)),
  args: Schema.optionalKey(
    Schema.Struct({ bank, offset: offset.check(Schema.isMultipleOf(4)), bytes: Schema.optionalKey(bytes) }),
  ),
  constants: Schema.optionalKey(Schema.Array(slotSchema)),
  textureBank: Schema.optionalKey(bank),
  types: Schema.optionalKey(Schema.Array(Schema.Literals(numberTypes)).check(Schema.isMaxLength(locationCount))),
  yDirection: Schema.optionalKey(Schema.Literals([1, -1])),
  clipDistances: Schema.optionalKey(between(0, 8)),
  earlyTests: Schema.optionalKey(Schema.Boolean),
  dualSource: Schema.optionalKey(Schema.Boolean),
  samples: Schema.optionalKey(Schema.Literals([1, 2, 4, 8])),
  sampleShading: Schema.optionalKey(Schema.Boolean),
});

/** The environment of raw NVIDIA code, as its JSON file holds it. */
export type SassEnvironment = typeof environmentSchema.Type;

/** A stretch of a constant bank or a table: one of the environment's `constants`, or the arguments. */
export interface ConstantSlot extends Omit<typeof slotSchema.Type, "holds"> {
  readonly holds: typeof slotSchema.Type["holds"] | "arguments";
  /** The table that it lies in, from whose start its offset counts. */
  readonly table?: ConstantSlot;
  /** A table's slots, in order of offset. */
  readonly entries?: readonly ConstantSlot[];
}

/** Throws the `Refusal` for a key of the environment. */
export function refuseKey(where: string, message: string): never {
  throw new Refusal({
    message: `the environment is wrong at \`${where}\`: ${message}`,
    inEnvironment: true,
    help: "see docs/sass.md for its keys",
  });
}

function checkSlot(slot: ConstantSlot, where: string): void {
  const { holds, hex } = slot, size = factBytes[holds as keyof typeof factBytes] ?? slot.bytes;
  if (slot.bytes !== size) refuseKey(`${where}.bytes`, `\`${holds}\` takes ${size} bytes`);
  if (size < (descriptorBytes[holds] ?? 0)) {
    refuseKey(`${where}.bytes`, `\`${holds}\` takes ${descriptorBytes[holds]} or more`);
  }
  if (slot.table === undefined && slot.offset + size > bankBytes) {
    refuseKey(`${where}.bytes`, `a bank ends at byte ${bankBytes}`);
  }
  for (const key of holds === "texture" ? [] : ["shape", "texel", "normalized"]) {
    if (key in slot) refuseKey(`${where}.${key}`, "only a `texture` has it");
  }
  if (holds !== "table" && slot.slots !== undefined) refuseKey(`${where}.slots`, "only a `table` has them");
  if (holds === "uniforms" && slot.table !== undefined) {
    refuseKey(`${where}.holds`, "a table holds descriptors, not `uniforms`");
  }
  if (slot.offset % 4 !== 0) refuseKey(`${where}.offset`, "it must be a multiple of 4");
  if (holds === "data" ? hex?.length !== 2 * size : hex !== undefined) {
    refuseKey(`${where}.hex`, holds === "data" ? `it must have ${2 * size} digits` : "only `data` has it");
  }
}

/** The slots of an environment in order of bank and offset, the arguments among them. */
export function slotsOf({ args, constants = [] }: SassEnvironment): ConstantSlot[] {
  const named = constants.map((slot, n): [ConstantSlot, string] => [slot, `constants.${n}`]);
  if (args !== undefined) {
    const end = constants.reduce(
      (least, { bank, offset }) => bank === args.bank && offset > args.offset ? Math.min(least, offset) : least,
      Math.min(args.offset + usualArgumentBytes, bankBytes),
    );
    named.push([{ ...args, bytes: args.bytes ?? end - args.offset, holds: "arguments" }, "args"]);
  }
  return arranged(named);
}

function withEntries(slot: ConstantSlot, where: string): ConstantSlot {
  const entries: ConstantSlot[] = [], table = { ...slot, entries };
  const named = (slot.slots ?? []).map((
    entry,
    n,
  ): [ConstantSlot, string] => [{ ...entry, bank: slot.bank, table }, `${where}.slots.${n}`]);
  for (const entry of arranged(named)) entries.push(entry);
  return table;
}

/** Sorts and checks slots, each of which comes with its place in the environment. */
function arranged(named: [ConstantSlot, string][]): ConstantSlot[] {
  named.sort(([x], [y]) => x.bank - y.bank || x.offset - y.offset);
  return named.map(([slot, where], n) => {
    checkSlot(slot, where);
    const [before, name] = named[n - 1] ?? [];
    if (before?.bank === slot.bank && before.offset + before.bytes > slot.offset) {
      refuseKey(where, `it overlaps \`${name}\``);
    }
    return slot.holds === "table" ? withEntries(slot, where) : slot;
  });
}

/** Checks an environment, or throws a `Refusal` that names the key at fault. */
export function decodeEnvironment(value: unknown): SassEnvironment {
  const decoded = Schema.decodeUnknownResult(environmentSchema)(value, { onExcessProperty: "error" });
  if (decoded._tag !== "Success") {
    const [{ path = [], message }] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues;
    refuseKey(path.map(String).join(".") || "$", message);
  }
  const environment = decoded.success, { stage = "compute", block = [] } = environment;
  if (block.reduce((x, y) => x * y, 1) > 1024) refuseKey("block", "a workgroup has at most 1024 threads");
  for (const [key, stages] of Object.entries(stageKeys)) {
    if (key in environment && !stages.includes(stage)) refuseKey(key, `a ${stage} shader has none`);
  }
  if (stage === "fragment" && (environment.types?.length ?? 0) > 8) refuseKey("types", "there are at most 8 targets");
  slotsOf(environment);
  return environment;
}
