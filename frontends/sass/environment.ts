/** Raw code says nothing about itself. Its environment gives what an emulator knows from the command stream. */
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { Refusal } from "../../pipeline/refusal.ts";

/** The size of a constant bank. */
export const bankBytes = 0x10000;
/** The most that the arguments take if the environment does not say, as in CUDA. */
const usualArgumentBytes = 4096;

const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
const bytesInHex = Schema.String.check(Schema.isPattern(/^[0-9a-fA-F]*$/, { expected: "hexadecimal digits" }));
const bank = between(0, 31), offset = between(0, bankBytes - 1), bytes = between(1, bankBytes);
const binding = {
  set: Schema.optionalKey(between(0, 2 ** 31)),
  binding: Schema.optionalKey(between(0, 2 ** 31)),
  index: Schema.optionalKey(between(0, 2 ** 31)),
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
});

/** The environment of raw NVIDIA code, as its JSON file holds it. */
export type SassEnvironment = typeof environmentSchema.Type;

/** A stretch of a constant bank: one of the environment's `constants`, or the arguments. */
export interface ConstantSlot extends Omit<typeof slotSchema.Type, "holds"> {
  readonly holds: typeof slotSchema.Type["holds"] | "arguments";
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
  if (slot.offset + size > bankBytes) refuseKey(`${where}.bytes`, `a bank ends at byte ${bankBytes}`);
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
  named.sort(([x], [y]) => x.bank - y.bank || x.offset - y.offset);
  return named.map(([slot, where], n) => {
    checkSlot(slot, where);
    const [before, name] = named[n - 1] ?? [];
    if (before?.bank === slot.bank && before.offset + before.bytes > slot.offset) {
      refuseKey(where, `it overlaps \`${name}\``);
    }
    return slot;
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
  for (const key of stage === "compute" ? ["header"] : ["block", "sharedBytes"]) {
    if (key in environment) refuseKey(key, `a ${stage} shader has none`);
  }
  slotsOf(environment);
  return environment;
}
