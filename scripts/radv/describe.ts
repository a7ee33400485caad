/** Turns what RADV did for a draw into a shader's environment and its guest file. */
import type { GcnEnvironment } from "../../frontends/gcn/mod.ts";
import { Marker, type RecordedSet, type Recording } from "./recording.ts";

/** A stage of a draw, or a kernel. */
export type Stage = "vertex" | "fragment" | "compute";

/** One draw on one chip. */
export interface Capture extends Recording {
  readonly arch: string;
  readonly major: number;
  readonly code: Readonly<Partial<Record<Stage, Uint32Array>>>;
  /** By name, what the command stream last wrote. */
  readonly registers: ReadonlyMap<string, number>;
}

/** The parts of a guest file, as docs/draw.md describes them. */
interface GuestFile {
  userData: (string | { constants: number })[];
  memory: { address: string; words?: string[]; holds?: string }[];
  descriptors: { words: string[]; holds: string }[];
}

const hex = (value: number): string => `0x${value.toString(16)}`;
/** Where the vertex buffers are said to be. */
const vertexBase = 0x7000 * 2 ** 32;
/** The bit of an S# that RADV clears for a gather. */
const truncatesCoordinates = 1 << 27;

function addSet(guest: GuestFile, { address, words, bindings }: RecordedSet, major: number): void {
  // Before gfx11 a sampled image is followed by the descriptor of its map of samples.
  const sampled = major < 11 ? 16 : 8;
  const sizes: Record<string, number> = {
    SAMPLED_IMAGE: sampled,
    COMBINED_IMAGE_SAMPLER: sampled + 8,
    STORAGE_IMAGE: 8,
  };
  const describe = (found: readonly number[], holds: string): number =>
    guest.descriptors.push({ words: found.map(hex), holds });
  // Descriptors are grouped by alignment, and the group of the last binding comes last.
  const isWide = ({ type }: { type: string }): boolean => type in sizes;
  const isLate = (binding: { type: string }): number => Number(isWide(binding) === isWide(bindings.at(-1)!));
  let at = 0;
  for (const { type, name } of bindings.toSorted((x, y) => isLate(x) - isLate(y))) {
    const size = sizes[type] ?? 4;
    if (size > 4) at += at % 8;
    const own = words.slice(at, at += size);
    if (type.includes("BUFFER")) guest.memory.push({ address: hex(own[0] + (own[1] & 0xffff) * 2 ** 32), holds: name });
    if (type.includes("IMAGE")) describe(own.slice(0, 8), name);
    if (!type.includes("SAMPLER")) continue;
    const sampler = own.slice(-4);
    describe(sampler, name);
    if (sampler[0] & truncatesCoordinates) describe(sampler.with(0, (sampler[0] ^ truncatesCoordinates) >>> 0), name);
  }
  if (at + at % 8 !== words.length) throw new Error("a descriptor set is not laid out as Mesa 26.1 has it");
  guest.memory.push({ address: hex(address), words: words.map(hex) });
}

/** The descriptors of the vertex buffers, which the driver keeps where nothing can read them. */
function addVertices(guest: GuestFile, address: number, { vertices, major }: Capture): void {
  const format = major < 10 ? 0x24000 : 0x14000 | 1 << 24 | 1 << 28, inOrder = 0xfac;
  const words = vertices.flatMap(({ name, stride, bytes }, index) => {
    guest.memory.push({ address: hex(vertexBase + (index << 24)), holds: name });
    return [index << 24, vertexBase / 2 ** 32 | stride << 16, major === 8 ? bytes : bytes / stride, format | inOrder];
  });
  guest.memory.push({ address: hex(address), words: words.map(hex) });
}

/** The environment of a stage, and its guest if it has user data that a plan could read. */
export function describeStage(stage: Stage, capture: Capture): { environment: GcnEnvironment; guest?: GuestFile } {
  const { arch, major, registers, sets, targets } = capture, suffix = stage === "vertex" ? "VS" : "PS";
  const read = (name: string): number => registers.get(name) ?? 0, written = (name: string): string => hex(read(name));
  const own = (name: string, k = ""): string =>
    stage === "compute" ? `COMPUTE_${name}${k}` : `SPI_SHADER_${name}_${suffix}${k}`;
  const rsrc2 = read(own("PGM_RSRC2")), count = rsrc2 >> 1 & 31;
  const guest: GuestFile = { userData: [], memory: [], descriptors: [] }, userData: object[] = [];
  // RADV's pointers in user data have 32 bits.
  const pointerBase = major < 9 ? 0 : 0x8000 * 2 ** 32;
  let needsVertices = stage === "vertex" && capture.vertices.length > 0;
  for (let k = 0; k < count; k++) {
    // The first two point at the driver's rings, which these shaders do not use.
    const word = k < 2 ? 0 : read(own("USER_DATA", `_${k}`)), constants = word - Marker.constants;
    const base = word === Marker.baseVertex ? "baseVertex" : word === Marker.baseInstance ? "baseInstance" : undefined;
    const isConstant = constants >= 0 && constants < 128,
      set = sets.find(({ address }) => address === pointerBase + word);
    guest.userData.push(isConstant ? { constants } : hex(base ? 0 : word));
    const last = userData.at(-1);
    if (base) userData.push({ holds: base });
    else if (last && "dwords" in last) (last.dwords as number)++;
    else userData.push({ holds: "guest", dwords: 1 });
    if (k < 2 || base || isConstant) continue;
    if (set !== undefined) addSet(guest, set, major);
    else if (needsVertices) addVertices(guest, pointerBase + word, capture);
    else if (word !== 0) guest.memory.push({ address: hex(pointerBase + word), holds: "constants" });
    needsVertices &&= set !== undefined;
  }

  const inputs = read("SPI_PS_IN_CONTROL"),
    waveBits = {
      vertex: read("VGT_SHADER_STAGES_EN") >> 23,
      fragment: inputs >> 15,
      compute: read("COMPUTE_DISPATCH_INITIATOR") >> 15,
    };
  const waveSize = major >= 10 && waveBits[stage] & 1 ? 32 : 64;
  const scratchUnits = read(stage === "compute" ? "COMPUTE_TMPRING_SIZE" : "SPI_TMPRING_SIZE") >> 12 & 0x1fff;
  const common = {
    arch,
    stage,
    waveSize,
    ...rsrc2 & 1 && { localBytes: scratchUnits * (major < 11 ? 1024 : 256) / waveSize },
    rsrc1: written(own("PGM_RSRC1")),
    rsrc2: hex(rsrc2),
    ...userData.length > 1 && { userData },
  };
  const shared = {
    psInputEna: written("SPI_PS_INPUT_ENA"),
    psInputCntl: Array.from({ length: inputs & 63 }, (_, k) => written(`SPI_PS_INPUT_CNTL_${k}`)),
    locations: 16,
  };
  const block = [..."XYZ"].map((axis) => read(`COMPUTE_NUM_THREAD_${axis}`) & 0xffff);
  const rest = stage === "compute"
    ? { block }
    : stage === "vertex"
    ? { ...shared, vsOutCntl: written("PA_CL_VS_OUT_CNTL") }
    : {
      ...shared,
      psInputAddr: written("SPI_PS_INPUT_ADDR"),
      barycCntl: written("SPI_BARYC_CNTL"),
      colFormat: written("SPI_SHADER_COL_FORMAT"),
      cbShaderMask: written("CB_SHADER_MASK"),
      zFormat: written("SPI_SHADER_Z_FORMAT"),
      dbShaderControl: written("DB_SHADER_CONTROL"),
      ...(read("DB_EQAA") >> 4 & 7) > 0 && { perSample: true },
      ...targets.some((type) => type !== "float") && { targets },
    };
  const isNeeded = guest.memory.length > 0 || guest.userData.some((word) => typeof word === "object");
  return { environment: { ...common, ...rest } as GcnEnvironment, guest: isNeeded ? guest : undefined };
}
