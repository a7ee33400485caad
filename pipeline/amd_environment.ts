/** The keys of an environment that AMD's shaders share, whether they come as machine code or as LLVM IR. */
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { copiesOf, type StageSetup, targetTypes } from "../ir/graphics/amd/stage_setup.ts";
import type { Guest } from "../ir/graphics/guest.ts";
import { locationCount, numberTypes, type Stage, stage } from "../ir/graphics/stage.ts";
import { Refusal } from "./refusal.ts";

/** The most registers that user data fills. */
export const maxUserSgprs = 32;

/** An integer in a range. */
export const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
/** A register, as a number or in hexadecimal. */
export const dword = Schema.Union([
  between(0, 2 ** 32 - 1),
  Schema.String.check(Schema.isPattern(/^0x[0-9a-fA-F]{1,8}$/)),
]);
const address = Schema.Union([between(0, 2 ** 48 - 1), Schema.String.check(Schema.isPattern(/^0x[0-9a-fA-F]{1,12}$/))]);
const upTo = <Item extends Schema.Top>(count: number, item: Item) =>
  Schema.Array(item).check(Schema.isMaxLength(count));

/** A guest's user data and memory. */
export const guestSchema = Schema.Struct({
  userData: Schema.optionalKey(upTo(maxUserSgprs, dword)),
  memory: Schema.optionalKey(upTo(4096, Schema.Struct({ address, words: Schema.Array(dword) }))),
});

/** The keys that only stages have. */
export const stageKeys = {
  both: {
    psInputEna: Schema.optionalKey(dword),
    psInputCntl: Schema.optionalKey(upTo(32, dword)),
    locations: Schema.optionalKey(between(1, locationCount)),
  },
  vertex: { vsOutCntl: Schema.optionalKey(dword), stepRates: Schema.optionalKey(upTo(2, dword)) },
  fragment: {
    psInputAddr: Schema.optionalKey(dword),
    barycCntl: Schema.optionalKey(dword),
    perSample: Schema.optionalKey(Schema.Boolean),
    colFormat: Schema.optionalKey(dword),
    cbShaderMask: Schema.optionalKey(dword),
    zFormat: Schema.optionalKey(dword),
    dbShaderControl: Schema.optionalKey(dword),
    targets: Schema.optionalKey(upTo(8, Schema.Literals(numberTypes))),
    dualSource: Schema.optionalKey(Schema.Boolean),
  },
};

type StageKeys = Schema.Struct.Type<typeof stageKeys.both & typeof stageKeys.vertex & typeof stageKeys.fragment>;

/** Throws a `Refusal` that names a key. */
export function refuseKey(where: string, message: string): never {
  throw new Refusal({
    message: `the environment is wrong at \`${where}\`: ${message}`,
    inEnvironment: true,
    help: "see docs/gcn.md for its keys",
  });
}

/** Checks an environment, or throws a `Refusal` that names the key at fault. */
export function decodeKeys<Keys>(schema: Schema.Decoder<Keys>, value: unknown): Keys {
  const decoded = Schema.decodeUnknownResult(schema)(value, { onExcessProperty: "error" });
  if (decoded._tag === "Success") return decoded.success;
  const [{ path = [], message }] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues;
  return refuseKey(path.map(String).join(".") || "$", message);
}

/** The guest that the key `guest` describes. */
export function guestFrom(guest: typeof guestSchema.Type): Guest {
  const words = new Map<number, number>();
  for (const range of guest.memory ?? []) range.words.forEach((word, k) => words.set(+range.address + 4 * k, +word));
  return { userData: guest.userData?.map(Number), load: (address) => words.get(address) };
}

/** The bits of SPI_BARYC_CNTL and DB_SHADER_CONTROL that are looked at here. */
const positionLocation = 3 << 16, atSample = 2 << 16, depthBeforeShader = 1 << 12;

/** The set-up that the keys of a stage describe. */
export function stageSetupOf(kind: StageSetup["kind"], environment: StageKeys, lastVertexInput: number): StageSetup {
  const optional = (value?: number | string): number | undefined => value === undefined ? undefined : Number(value);
  const { locations, psInputEna = environment.psInputAddr } = environment,
    psInputCntl = environment.psInputCntl?.map(Number);
  if (locations !== undefined && psInputCntl === undefined) refuseKey("locations", "it needs `psInputCntl`");
  const setup: StageSetup = {
    kind,
    lastVertexInput,
    stepRates: environment.stepRates?.map(Number) ?? [],
    vsOutCntl: Number(environment.vsOutCntl ?? 0),
    psInputEna: Number(psInputEna ?? 0),
    psInputAddr: Number(environment.psInputAddr ?? psInputEna ?? 0),
    psInputCntl,
    copies: locations === undefined ? null : copiesOf(psInputCntl!, locations, Number(psInputEna ?? -1)),
    barycCntl: Number(environment.barycCntl ?? 0),
    perSample: environment.perSample ?? false,
    colFormat: optional(environment.colFormat),
    cbShaderMask: optional(environment.cbShaderMask),
    zFormat: optional(environment.zFormat),
    dbShaderControl: optional(environment.dbShaderControl),
    targets: environment.targets ?? [],
    dualSource: environment.dualSource ?? false,
  };
  if (setup.psInputEna & ~setup.psInputAddr) refuseKey("psInputAddr", "it lacks an input that `psInputEna` enables");
  const location = setup.barycCntl & positionLocation;
  if (location !== 0 && location !== atSample) refuseKey("barycCntl", "a position at the centroid is not supported");
  return setup;
}

/** The record of a stage that is set up so. */
export function stageOf(setup: StageSetup): Stage {
  const earlyTests = ((setup.dbShaderControl ?? 0) & depthBeforeShader) !== 0;
  return stage(setup.kind, { types: targetTypes(setup), earlyTests, dualSource: setup.dualSource });
}
