/** Raw code says nothing about itself. Its environment gives what an emulator knows from the command stream. */
import * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";
import { dispatchPacket, packetBytes } from "../../ir/formulas/dispatch_packet.ts";
import { type ArgumentField, kernel } from "../../ir/kernel.ts";
import { parseRsrc1, parseRsrc2 } from "../../isa/amd/kernel_descriptor.ts";
import { alignUp } from "../../isa/elf.ts";
import { Refusal } from "../../pipeline/refusal.ts";
import {
  type Chip,
  constants,
  type EntryPoint,
  flatScratchInit,
  modeOf,
  registersOf,
  type UserData,
  vgprCountOf,
} from "./entry_point.ts";
import { maxPrivateBytes, maxSharedBytes } from "./hsa.ts";
import { scratchDescriptor } from "./memory/buffer.ts";

const argumentBytes = 4096, maxUserSgprs = 32;
/** 256 vector registers, rounding to nearest, denormals kept, and the DX10 clamp and IEEE modes: as clang sets them. */
const defaultRsrc1 = 0xaf003f;

const between = (minimum: number, maximum: number) => Schema.Int.check(Schema.isBetween({ minimum, maximum }));
const dword = Schema.Union([between(0, 2 ** 32 - 1), Schema.String.check(Schema.isPattern(/^0x[0-9a-fA-F]{1,8}$/))]);
const extent = between(1, 1024);

const userDataSchema = Schema.Union([
  dword,
  Schema.Struct({
    holds: Schema.Literal("argument"),
    offset: between(0, argumentBytes - 4).check(Schema.isMultipleOf(4)),
    dwords: Schema.optionalKey(between(1, maxUserSgprs)),
  }),
  Schema.Struct({
    holds: Schema.Literal("buffer"),
    offset: between(0, argumentBytes - 8).check(Schema.isMultipleOf(4)),
    stride: Schema.optionalKey(between(0, 0x3fff)),
    records: dword,
    flags: dword,
  }),
  Schema.Struct({ holds: Schema.Literals(["argumentsAddress", "dispatchPacket", "scratchBuffer", "flatScratch"]) }),
]);

const environmentSchema = Schema.Struct({
  arch: Schema.optionalKey(Schema.String),
  stage: Schema.optionalKey(Schema.Literal("compute")),
  kernel: Schema.optionalKey(Schema.NonEmptyString),
  entry: Schema.optionalKey(between(0, 2 ** 31).check(Schema.isMultipleOf(4))),
  waveSize: Schema.optionalKey(Schema.Literals([32, 64])),
  block: Schema.optionalKey(Schema.Array(extent).check(Schema.isMinLength(1), Schema.isMaxLength(3))),
  sharedBytes: Schema.optionalKey(between(0, maxSharedBytes)),
  localBytes: Schema.optionalKey(between(0, maxPrivateBytes)),
  rsrc1: Schema.optionalKey(dword),
  rsrc2: Schema.optionalKey(dword),
  userData: Schema.Array(userDataSchema),
});

/** The environment of raw AMD code, as its JSON file holds it. */
export type GcnEnvironment = typeof environmentSchema.Type;

function refuse(where: string, message: string): never {
  throw new Refusal({
    message: `the environment is wrong at \`${where}\`: ${message}`,
    inEnvironment: true,
    help: "see docs/gcn.md for its keys",
  });
}

/** Checks an environment, or throws a `Refusal` that names the key at fault. */
export function decodeEnvironment(value: unknown): GcnEnvironment {
  const decoded = Schema.decodeUnknownResult(environmentSchema)(value, { onExcessProperty: "error" });
  if (decoded._tag === "Success") return decoded.success;
  const [{ path = [], message }] = SchemaIssue.makeFormatterStandardSchemaV1()(decoded.failure.issue).issues;
  return refuse(path.map(String).join(".") || "$", message);
}

/** How raw code of `size` bytes starts. Its launch's arguments lie packed at the start of the argument block. */
export function rawEntryPoint(chip: Chip, environment: GcnEnvironment, size: number): EntryPoint {
  const { entry = 0, block } = environment, privateBytes = alignUp(environment.localBytes ?? 0, 4);
  const { generation } = chip, { waveSizes } = generation, waveSize = environment.waveSize ?? 64;
  if (environment.waveSize === undefined ? waveSizes.length > 1 : !waveSizes.includes(waveSize)) {
    refuse("waveSize", `it must be ${waveSizes.join(" or ")} for ${generation.name}`);
  }
  if (entry + 4 > size) refuse("entry", `the code has only ${size} bytes`);
  const threads = block?.reduce((x, y) => x * y) ?? 1024;
  if (threads > 1024) refuse("block", "a workgroup has at most 1024 threads");

  const userData = environment.userData.flatMap((data): UserData[] => {
    if (typeof data !== "object") return constants([Number(data)]);
    if (data.holds === "argument") {
      const dwords = data.dwords ?? 1;
      if (data.offset + 4 * dwords > argumentBytes) refuse("userData", `arguments end at byte ${argumentBytes}`);
      return Array.from({ length: dwords }, (_, i) => ({ holds: "argument", offset: data.offset + 4 * i }));
    }
    if (data.holds === "buffer") {
      const { offset, stride = 0, records, flags } = data, rest = constants([Number(records), Number(flags)]);
      return [{ holds: "argument", offset }, { holds: "argument", offset: offset + 4, highHalf: stride }, ...rest];
    }
    if (data.holds === "scratchBuffer") return constants(scratchDescriptor(waveSize));
    if (data.holds === "flatScratch") return flatScratchInit(generation, privateBytes);
    return [{ holds: "address", offset: data.holds === "dispatchPacket" ? argumentBytes : 0 }];
  });
  const registers = registersOf(userData);
  if (registers > maxUserSgprs) refuse("userData", `it fills ${registers} registers, and there are ${maxUserSgprs}`);

  // Without RSRC2, all three ids of both kinds arrive, and the scratch offset if there is scratch.
  const rsrc2 = parseRsrc2(Number(environment.rsrc2 ?? 2 << 11 | 7 << 7 | +(privateBytes > 0)));
  const userSgprCount = environment.rsrc2 === undefined ? registers : rsrc2.userSgprCount;
  if (userSgprCount !== registers) {
    refuse("userData", `it fills ${registers} registers, and rsrc2 says ${userSgprCount}`);
  }
  if (rsrc2.exceptions !== 0) refuse("rsrc2", "it enables exceptions, which are not supported");
  const rsrc1 = parseRsrc1(Number(environment.rsrc1 ?? defaultRsrc1));

  const fields: ArgumentField[] = [{ offset: 0, bytes: argumentBytes, holds: "packed" }];
  const hasPacket = userData.some((data) => data.holds === "address" && data.offset > 0);
  return {
    ...chip,
    name: environment.kernel ?? "main",
    address: entry,
    skipped: 0,
    size: size - entry,
    waveSize,
    mode: modeOf(generation, rsrc1),
    vgprCount: vgprCountOf(generation, rsrc1, waveSize),
    userData,
    userSgprCount,
    systemSgprs: rsrc2.systemSgprs,
    workitemIds: rsrc2.workitemIds,
    missingFields: [],
    guessedStackBytes: 0,
    kernel: kernel({
      waveSize,
      padding: waveSize,
      lockstep: true,
      sharedBytes: environment.sharedBytes ?? Math.min(rsrc2.granulatedLdsSize * 512, maxSharedBytes),
      privateBytes,
      maxThreads: threads,
      block: block === undefined ? null : [block[0], block[1] ?? 1, block[2] ?? 1],
      argumentBytes: argumentBytes + (hasPacket ? packetBytes : 0),
      arguments: hasPacket ? [...fields, ...dispatchPacket(argumentBytes, privateBytes)] : fields,
    }),
  };
}
