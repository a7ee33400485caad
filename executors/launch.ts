/** Launch files: one JSON object that describes a kernel launch and, optionally, its right result. */
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { findSyntaxError } from "./json_syntax.ts";
import { elementBytes, Elements, type ElementType, elementTypes } from "./launch_elements.ts";

/** Sizes in x, y and z. */
export type Dimensions = readonly [number, number, number];

/** What a buffer should hold after the launch. */
export interface Expectation {
  readonly bytes: Uint8Array;
  /** By element, a member of {@link Match}. */
  readonly matches: Uint8Array;
  /** An element may be this many units in the last place off. */
  readonly ulp: number;
  /** Or it may be off by this much. */
  readonly abs: number;
}

/** How an element is compared: with its expected value, not at all, or with any NaN. */
export const Match = { value: 0, anything: 1, nan: 2 } as const;

/** One of a kernel's explicit arguments. */
export interface Argument {
  readonly type: ElementType;
  /** Whether the kernel gets the address of `bytes` rather than the bytes themselves. */
  readonly buffer: boolean;
  /** The value, or the buffer's first contents. An executor works on a copy. */
  readonly bytes: Uint8Array;
  readonly expect: Expectation | null;
}

/** A launch, with its defaults filled in and its elements turned into bytes. */
export interface Launch {
  /** The entry point; it may be left out when the input has one kernel. */
  readonly kernel?: string;
  readonly grid: Dimensions;
  readonly block: Dimensions;
  /** Dynamic shared memory. */
  readonly sharedBytes: number;
  readonly args: readonly Argument[];
}

/** What an executor gives back: the final bytes of each buffer, by argument index. */
export type Buffers = ReadonlyMap<number, Uint8Array>;

/** A launch or a scene that is malformed, or does not fit its code. */
export class LaunchError extends Error {
  override readonly name = "LaunchError";
  /** A JSON path such as `args[2].data[7]`, `$` for the whole launch, or `line:column`. The message starts with it. */
  readonly where: string;
  /** The message without the place. */
  readonly reason: string;

  constructor(where: string, reason: string) {
    super(`${where}: ${reason}`);
    this.where = where;
    this.reason = reason;
  }
}

/** The most that a launch may ask for. `bufferBytes` counts all buffers together; `threads` is along one axis. */
const launchLimits = { args: 1024, bufferBytes: 2 ** 30, sharedBytes: 2 ** 20, threads: 2 ** 32 - 1 } as const;

const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
const element = Schema.Union([Schema.Number, Schema.String]);
const dimensions = Schema.Array(between(1, launchLimits.threads)).check(Schema.isMaxLength(3));

const argumentSchema = Schema.Struct({
  type: Schema.Literals(elementTypes.flatMap((type) => [type, `${type}[]`])),
  value: Schema.optionalKey(Schema.Union([element, Schema.NonEmptyArray(element)])),
  data: Schema.optionalKey(Schema.Array(element)),
  length: Schema.optionalKey(between(0, launchLimits.bufferBytes)),
  fill: Schema.optionalKey(element),
  expect: Schema.optionalKey(Schema.Array(Schema.NullOr(element))),
  ulp: Schema.optionalKey(Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))),
  abs: Schema.optionalKey(Schema.Finite.check(Schema.isGreaterThanOrEqualTo(0))),
});

const launchSchema = Schema.Struct({
  kernel: Schema.optionalKey(Schema.String),
  grid: dimensions,
  block: dimensions,
  sharedBytes: Schema.optionalKey(between(0, launchLimits.sharedBytes)),
  args: Schema.Array(argumentSchema).check(Schema.isMaxLength(launchLimits.args)),
});

type WrittenArgument = typeof argumentSchema.Type;

/** Reads the text of a launch file. Throws a {@link LaunchError}. */
export function parseLaunch(text: string): Launch {
  return decodeLaunch(parseJson(text));
}

/** What a JSON file holds. Throws a {@link LaunchError} at its first mistake. */
export function parseJson(text: string): unknown {
  const json = text.replace(/^\uFEFF/, "");
  try {
    return JSON.parse(json);
  } catch {
    const { line, column, expected } = findSyntaxError(json);
    throw new LaunchError(`${line}:${column}`, `not valid JSON: expected ${expected}`);
  }
}

/** A value that fits a schema, and has no other keys. Throws a {@link LaunchError} at the first key that does not. */
export function decodeBy<Value>(schema: Schema.Codec<Value, unknown>, value: unknown): Value {
  const decoded = Schema.decodeUnknownResult(schema)(value, { onExcessProperty: "error" });
  if (decoded._tag === "Failure") throw schemaError(decoded.failure.issue);
  return decoded.success;
}

/** Reads a launch from the object that its file would hold. Throws a {@link LaunchError}. */
export function decodeLaunch(value: unknown): Launch {
  const decoded = decodeBy(launchSchema, value), { kernel, sharedBytes = 0, args } = decoded;
  const grid = padded(decoded.grid), block = padded(decoded.block);
  const crowded = grid.findIndex((groups, axis) => groups * block[axis] > launchLimits.threads);
  if (crowded >= 0) {
    throw new LaunchError(`grid[${crowded}]`, `more than ${launchLimits.threads} threads along one axis`);
  }
  let total = 0;
  for (const [index, written] of args.entries()) {
    total += (written.data?.length ?? written.length ?? 0) * elementBytes(elementTypeOf(written));
    if (total > launchLimits.bufferBytes) {
      throw new LaunchError(
        `args[${index}]`,
        `the buffers together pass the limit of ${launchLimits.bufferBytes} bytes`,
      );
    }
  }
  return { kernel, grid, block, sharedBytes, args: args.map((written, i) => readArgument(written, `args[${i}]`)) };
}

function schemaError(issue: SchemaIssue.Issue): LaunchError {
  const leafHook: SchemaIssue.LeafHook = (leaf) =>
    leaf._tag === "UnexpectedKey" ? "unknown key" : SchemaIssue.defaultLeafHook(leaf);
  const [{ path = [], message }] = SchemaIssue.makeFormatterStandardSchemaV1({ leafHook })(issue).issues;
  const steps = path.map((key) => /^[a-z]\w*$/i.test(String(key)) ? `.${String(key)}` : `[${JSON.stringify(key)}]`);
  return new LaunchError(steps.join("").replace(/^\./, "") || "$", message[0].toLowerCase() + message.slice(1));
}

/** Sizes in x, y and z, from those that were given. */
export function padded([x = 1, y = 1, z = 1]: readonly number[]): Dimensions {
  return [x, y, z];
}

function elementTypeOf(written: WrittenArgument): ElementType {
  return written.type.replace("[]", "") as ElementType;
}

function readArgument(written: WrittenArgument, path: string): Argument {
  const type = elementTypeOf(written), buffer = written.type !== type;
  const forbid = (keys: readonly (keyof WrittenArgument)[], reason: string): void => {
    const key = keys.find((key) => written[key] !== undefined);
    if (key !== undefined) throw new LaunchError(`${path}.${key}`, reason);
  };
  const { value, data, length, fill = 0, expect, ulp = 0, abs = 0 } = written;
  if (!buffer) {
    forbid(
      ["data", "length", "fill", "expect", "ulp", "abs"],
      `only a buffer has this key; its type would be "${type}[]"`,
    );
    if (value === undefined) throw new LaunchError(`${path}.value`, "missing key");
    return { type, buffer, bytes: encode(type, value, `${path}.value`), expect: null };
  }
  forbid(["value"], "a buffer has `data` or `length`, not `value`");
  if (data !== undefined) forbid(["length", "fill"], "a buffer with `data` has no `length` or `fill`");
  else if (length === undefined) throw new LaunchError(path, "a buffer needs `data` or `length`");
  const bytes = data === undefined ? filled(type, length!, fill, `${path}.fill`) : encode(type, data, `${path}.data`);
  if (expect === undefined) {
    forbid(["ulp", "abs"], "a tolerance needs `expect`");
    return { type, buffer, bytes, expect: null };
  }
  const count = data?.length ?? length;
  if (expect.length !== count) {
    throw new LaunchError(`${path}.expect`, `has ${expect.length} elements, but the buffer has ${count}`);
  }
  const matches = Uint8Array.from(expect, (e) => e === null ? Match.anything : e === "nan" ? Match.nan : Match.value);
  return { type, buffer, bytes, expect: { bytes: encode(type, expect, `${path}.expect`), matches, ulp, abs } };
}

/** The bytes of one element or of a list. A null leaves zeros. */
function encode(
  type: ElementType,
  written: number | string | readonly (number | string | null)[],
  path: string,
): Uint8Array {
  const list = typeof written === "object" ? written : [written], elements = new Elements(type, list.length);
  list.forEach((value, index) => {
    const fault = value === null ? null : elements.set(index, value);
    if (fault !== null) throw new LaunchError(list === written ? `${path}[${index}]` : path, fault);
  });
  return elements.bytes;
}

function filled(type: ElementType, length: number, fill: number | string, path: string): Uint8Array {
  const elements = new Elements(type, length), { bytes } = elements;
  if (fill === "iota") {
    for (let index = 0; index < length; index++) elements.setNumber(index, index);
    return bytes;
  }
  const first = encode(type, fill, path);
  if (length > 0) bytes.set(first);
  for (let done = first.length; done < bytes.length; done *= 2) bytes.copyWithin(done, 0, done);
  return bytes;
}
