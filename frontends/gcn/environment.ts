/** Raw code says nothing about itself. Its environment gives what an emulator knows from the command stream. */
import * as Schema from "effect/Schema";
import { dispatchPacket, packetBytes } from "../../ir/formulas/dispatch_packet.ts";
import { alignUp } from "../../isa/elf.ts";
import { nggMessage } from "../../ir/graphics/amd/exports.ts";
import type { StageSetup } from "../../ir/graphics/amd/stage_setup.ts";
import type { Guest } from "../../ir/graphics/guest.ts";
import { type ArgumentField, kernel } from "../../ir/kernel.ts";
import { parseRsrc1, parseRsrc2, type Rsrc2 } from "../../isa/amd/kernel_descriptor.ts";
import {
  between,
  decodeKeys,
  dword,
  guestFrom,
  guestSchema,
  maxUserSgprs,
  refuseKey,
  stageKeys,
  stageOf,
  stageSetupOf,
} from "../../pipeline/amd_environment.ts";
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

const argumentBytes = 4096;
/** 256 vector registers, rounding to nearest, denormals kept, and the DX10 clamp and IEEE modes: as clang sets them. */
const defaultRsrc1 = 0xaf003f;
/** The same as drivers set them for a stage: f32 denormals flushed, no IEEE mode, and all four of a vertex's inputs. */
const defaultStageRsrc1 = 0x32c003f;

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
  Schema.Struct({ holds: Schema.Literal("guest"), dwords: Schema.optionalKey(between(1, maxUserSgprs)) }),
  Schema.Struct({ holds: Schema.Literal("code"), offset: between(0, 2 ** 31).check(Schema.isMultipleOf(4)) }),
  Schema.Struct({ holds: Schema.Literals(["baseVertex", "baseInstance", "drawIndex", "viewIndex"]) }),
]);

const environmentSchema = Schema.Struct({
  arch: Schema.optionalKey(Schema.String),
  stage: Schema.optionalKey(Schema.Literals(["compute", "vertex", "fragment"])),
  kernel: Schema.optionalKey(Schema.NonEmptyString),
  entry: Schema.optionalKey(between(0, 2 ** 31).check(Schema.isMultipleOf(4))),
  waveSize: Schema.optionalKey(Schema.Literals([32, 64])),
  block: Schema.optionalKey(Schema.Array(extent).check(Schema.isMinLength(1), Schema.isMaxLength(3))),
  sharedBytes: Schema.optionalKey(between(0, maxSharedBytes)),
  localBytes: Schema.optionalKey(between(0, maxPrivateBytes)),
  rsrc1: Schema.optionalKey(dword),
  rsrc2: Schema.optionalKey(dword),
  userData: Schema.optionalKey(Schema.Array(userDataSchema)),
  guest: Schema.optionalKey(guestSchema),
  ...stageKeys.both,
  ...stageKeys.vertex,
  ...stageKeys.fragment,
});

/** The environment of raw AMD code, as its JSON file holds it. */
export type GcnEnvironment = typeof environmentSchema.Type;

/** Checks an environment, or throws a `Refusal` that names the key at fault. */
export function decodeEnvironment(value: unknown): GcnEnvironment {
  return decodeKeys(environmentSchema, value);
}

/** The guest that an environment describes, or one that knows nothing. Undefined if the code's addresses are the host's. */
export function guestOf({ guest }: GcnEnvironment, entry: EntryPoint): Guest | undefined {
  if (guest === undefined) return entry.stage || entry.userData.some(({ holds }) => holds === "guest") ? {} : undefined;
  return guestFrom(guest);
}

/** Refuses the keys that belong to another kind of code. */
function checkKeys(environment: GcnEnvironment): void {
  const { stage: kind = "compute" } = environment;
  const { both, ...each } = stageKeys, owned = { ...each, compute: { block: 0, sharedBytes: 0 } };
  for (const [owner, keys] of Object.entries(owned)) {
    const stray = owner === kind ? undefined : Object.keys(keys).find((key) => key in environment);
    if (stray !== undefined) refuseKey(stray, `it is for the ${owner} stage, and \`stage\` is "${kind}"`);
  }
  const stray = kind === "compute" ? Object.keys(both).find((key) => key in environment) : undefined;
  if (stray !== undefined) refuseKey(stray, 'it is for the stages of a draw, and `stage` is "compute"');
}

function stageSetup(environment: GcnEnvironment, major: number): StageSetup | undefined {
  const { stage: kind = "compute", psInputEna = environment.psInputAddr } = environment;
  if (kind === "compute") return undefined;
  if (major > 11) refuseKey("stage", "the stages of gfx12 are not supported");
  if (major === 11 && kind === "vertex") refuseKey("stage", `${nggMessage}: gfx11 has no other`);
  if (kind === "fragment" && psInputEna === undefined) refuseKey("psInputEna", "a fragment stage needs it");
  return stageSetupOf(kind, environment, Number(environment.rsrc1 ?? defaultStageRsrc1) >> 24 & 3);
}

/** A stage's RSRC2 has the scratch enable and the count of user SGPRs where a kernel's has, and the rest elsewhere. */
function stageRsrc2({ kind }: StageSetup, major: number, word: number): Rsrc2 {
  if (kind === "vertex" && word & 0x1f80) {
    refuseKey("rsrc2", "it enables stream-out or tessellation, which are not supported");
  }
  const common = parseRsrc2(word & 0x3f), extra = major < 9 ? 0 : word >> (major === 9 ? 28 : 27) & 1;
  const exceptions = word >> (kind === "vertex" ? 13 : 16) & 0x1ff;
  return { ...common, userSgprCount: common.userSgprCount + 32 * extra, exceptions };
}

/** How raw code of `size` bytes starts. Its launch's arguments lie packed at the start of the argument block. */
export function rawEntryPoint(chip: Chip, environment: GcnEnvironment, size: number): EntryPoint {
  const { entry = 0, block } = environment, privateBytes = alignUp(environment.localBytes ?? 0, 4);
  const { generation } = chip, { waveSizes } = generation, waveSize = environment.waveSize ?? 64;
  if (environment.waveSize === undefined ? waveSizes.length > 1 : !waveSizes.includes(waveSize)) {
    refuseKey("waveSize", `it must be ${waveSizes.join(" or ")} for ${generation.name}`);
  }
  if (entry + 4 > size) refuseKey("entry", `the code has only ${size} bytes`);
  const threads = block?.reduce((x, y) => x * y) ?? 1024;
  if (threads > 1024) refuseKey("block", "a workgroup has at most 1024 threads");

  checkKeys(environment);
  const setup = stageSetup(environment, generation.major), kind = setup?.kind;
  // Without RSRC2, all three ids of both kinds arrive, and the scratch offset if there is scratch.
  const rsrc2Word = Number(environment.rsrc2 ?? (setup ? 0 : 2 << 11 | 7 << 7) | +(privateBytes > 0));
  const rsrc2 = setup ? stageRsrc2(setup, generation.major, rsrc2Word) : parseRsrc2(rsrc2Word);
  if (environment.userData === undefined && environment.rsrc2 === undefined) {
    refuseKey("userData", "it is required, unless `rsrc2` says how many registers the guest fills");
  }
  if (setup && rsrc2.systemSgprs.privateSegmentWaveOffset && privateBytes === 0) {
    refuseKey("localBytes", "`rsrc2` enables scratch memory, so its size is required");
  }

  const listed = environment.userData ?? [{ holds: "guest", dwords: rsrc2.userSgprCount }];
  const entries = listed.flatMap((data): UserData[] => {
    if (typeof data !== "object") return constants([Number(data)]);
    if (data.holds === "argument") {
      const dwords = data.dwords ?? 1;
      if (data.offset + 4 * dwords > argumentBytes) refuseKey("userData", `arguments end at byte ${argumentBytes}`);
      return Array.from({ length: dwords }, (_, i) => ({ holds: "argument", offset: data.offset + 4 * i }));
    }
    if (data.holds === "buffer") {
      const { offset, stride = 0, records, flags } = data, rest = constants([Number(records), Number(flags)]);
      return [{ holds: "argument", offset }, { holds: "argument", offset: offset + 4, highHalf: stride }, ...rest];
    }
    if (data.holds === "guest") return new Array(data.dwords ?? 1).fill({ holds: "guest", index: 0 });
    if (data.holds === "code") {
      return data.offset < size ? [data] : refuseKey("userData", `the code has only ${size} bytes`);
    }
    if (
      data.holds === "baseVertex" || data.holds === "baseInstance" || data.holds === "drawIndex" ||
      data.holds === "viewIndex"
    ) {
      if (kind !== "vertex" && !(setup && data.holds === "viewIndex")) {
        refuseKey("userData", `this stage has no ${data.holds}`);
      }
      return [{ holds: "builtIn", name: data.holds }];
    }
    if (data.holds === "dispatchPacket" && setup) refuseKey("userData", "a stage has no dispatch packet");
    if (data.holds === "scratchBuffer") return constants(scratchDescriptor(waveSize));
    if (data.holds === "flatScratch") return flatScratchInit(generation, privateBytes);
    return [{ holds: "address", offset: data.holds === "dispatchPacket" ? argumentBytes : 0 }];
  });
  const registers = registersOf(entries);
  if (registers > maxUserSgprs) refuseKey("userData", `it fills ${registers} registers, and there are ${maxUserSgprs}`);
  // A register has the word of the guest's user data that has its own number.
  const userData = entries.map((data, k): UserData =>
    data.holds === "guest" ? { ...data, index: registersOf(entries.slice(0, k)) } : data
  );
  const userSgprCount = environment.rsrc2 === undefined ? registers : rsrc2.userSgprCount;
  if (userSgprCount !== registers) {
    refuseKey("userData", `it fills ${registers} registers, and rsrc2 says ${userSgprCount}`);
  }
  if (rsrc2.exceptions !== 0) refuseKey("rsrc2", "it enables exceptions, which are not supported");
  const rsrc1Word = Number(environment.rsrc1 ?? (setup ? defaultStageRsrc1 : defaultRsrc1));
  const rsrc1 = parseRsrc1(rsrc1Word);
  const fp16Overflow = setup
    ? generation.major > 8 && (rsrc1Word >>> (kind === "vertex" ? 31 : 29) & 1) === 1
    : rsrc1.fp16Overflow;

  // A draw fills its block many times over, so a stage has only as much of it as user data names.
  const packedBytes = setup === undefined ? argumentBytes : Math.max(
    0,
    ...userData.map((data) =>
      data.holds === "address" ? argumentBytes : data.holds === "argument" ? data.offset + 4 : 0
    ),
  );
  const fields: ArgumentField[] = packedBytes === 0 ? [] : [{ offset: 0, bytes: packedBytes, holds: "packed" }];
  const hasPacket = userData.some((data) => data.holds === "address" && data.offset > 0);
  return {
    ...chip,
    name: environment.kernel ?? "main",
    address: entry,
    skipped: 0,
    size: size - entry,
    waveSize,
    mode: modeOf(generation, { ...rsrc1, fp16Overflow }),
    vgprCount: vgprCountOf(generation, rsrc1, waveSize),
    userData,
    userSgprCount,
    systemSgprs: rsrc2.systemSgprs,
    workitemIds: rsrc2.workitemIds,
    stage: setup,
    missingFields: [],
    guessedStackBytes: 0,
    kernel: kernel({
      waveSize,
      padding: waveSize,
      lockstep: setup === undefined,
      ...setup && { stage: stageOf(setup) },
      sharedBytes: environment.sharedBytes ?? Math.min(rsrc2.granulatedLdsSize * 512, maxSharedBytes),
      privateBytes,
      maxThreads: threads,
      block: block === undefined ? null : [block[0], block[1] ?? 1, block[2] ?? 1],
      argumentBytes: packedBytes + (hasPacket ? packetBytes : 0),
      arguments: hasPacket ? [...fields, ...dispatchPacket(argumentBytes, privateBytes)] : fields,
    }),
  };
}
