/** Finds which functions are kernels or shaders, and what they say of their waves and workgroups. */
import type { Name } from "../../ir/general/detail.ts";
import { type Kernel, kernel } from "../../ir/kernel.ts";
import { registersFor } from "../../pipeline/invariants/entry_points.ts";
import type { WrittenFunction } from "./functions.ts";
import type { TupleOperand } from "./metadata.ts";
import type { Reader } from "./reader.ts";

type Size = readonly [number, number, number];

/** The most threads in a workgroup, on every AMD and NVIDIA GPU. */
const mostThreads = 1024;

/** The intrinsics that AMD's processors have only in waves of 32, or only since they have such waves. */
const ofNarrowWaves = /^llvm\.amdgcn\.(?:(?:inverse\.)?ballot\.i32|[if]cmp\.i32|permlanex?16|mov\.dpp8)\b/;

/** What shows how wide a wave is. */
const ofAnyWave =
  /^__ockl_|^llvm\.read_|^llvm\.amdgcn\..*(?:ballot|cmp\.|mbcnt|lane|dpp|swizzle|permute|wave|inactive|w[wq]m)/;

/** The processors whose waves have 32 lanes unless they are asked for 64. */
const narrowByDefault = /^gfx1\d(?:[\da-f]{2}|-)/;

const lastWaveFeature = /^(?:.*,)?\+wavefrontsize(32|64)(?:,|$)/s;

/** The number in an operand of metadata. */
export function integerIn(operand: TupleOperand | undefined): number | undefined {
  if (typeof operand !== "object" || operand === null) return undefined;
  return operand.kind === "bits" ? Number(operand.bits) : operand.kind === "zero" ? 0 : undefined;
}

/** A workgroup's size from up to three numbers; null if there is none, or they are no size. */
function sizeOf(numbers: readonly (number | undefined)[]): Size | null {
  const [x = 1, y = 1, z = 1] = numbers;
  const valid = [x, y, z].every((count) => Number.isInteger(count) && count > 0) && x * y * z < 2 ** 31;
  return valid && numbers.some((count) => count !== undefined) ? [x, y, z] : null;
}

/** What a whole module says about its kernels. */
export class KernelFinder {
  private readonly reader: Reader;
  private readonly triple: string;
  private readonly arch: string;
  /** What `nvvm.annotations` says of each function. */
  private readonly annotations = new Map<Name, Map<string, number | undefined>>();
  private readonly suggestsNarrowWaves: boolean;
  private readonly seesWaves: boolean;

  /** `arch` is the processor to assume for a function that names none; it may be empty. */
  constructor(reader: Reader, triple: string, arch: string) {
    const { metadata, symbols } = reader;
    this.reader = reader;
    this.triple = triple;
    this.arch = arch;
    for (const node of new Set(metadata.namedTuple("nvvm.annotations"))) this.annotate(metadata.tuple(node));
    const names = symbols.all.map(({ name }) => String(name));
    this.seesWaves = names.some((name) => ofAnyWave.test(name));
    this.suggestsNarrowWaves = names.some((name) => ofNarrowWaves.test(name)) &&
      !names.includes("llvm.amdgcn.ballot.i64");
  }

  private annotate([subject, ...pairs]: readonly TupleOperand[]): void {
    if (typeof subject !== "object" || subject?.kind !== "global") return;
    const known = this.annotations.get(subject.name) ?? new Map();
    this.annotations.set(subject.name, known);
    for (let i = 0; i < pairs.length; i += 2) known.set(pairs[i], integerIn(pairs[i + 1]));
  }

  /** A function's kernel record, if it is a kernel. Its arguments and memory are for the lowering to fill in. */
  kernelOf(written: WrittenFunction, attributes: ReadonlyMap<string, string>, target = ""): Kernel | null {
    const { fn, symbol, convention, attachments } = written, annotations = this.annotations.get(symbol.name);
    const registers = registersFor(convention), isShader = registers.convention === "shader";
    const forAmd = isShader || convention === "amdgpu_kernel";
    if (fn.blocks.length === 0 || !(forAmd || convention === "ptx_kernel" || annotations?.get("kernel") === 1)) {
      return null;
    }
    const nvvmSize = (key: string): Size | null => {
      const stated = attributes.get(`nvvm.${key}`)?.split(",").map(Number);
      return stated || annotations ? sizeOf(stated ?? [..."xyz"].map((axis) => annotations!.get(key + axis))) : null;
    };
    const required = attachments.find(({ kind }) => kind === "reqd_work_group_size");
    const block = required ? sizeOf(this.reader.metadata.tuple(required.node).map(integerIn)) : nvvmSize("reqntid");
    const flat = attributes.get("amdgpu-flat-work-group-size")?.split(",").slice(1).map(Number) ?? [];
    const [x, y, z] = block ?? sizeOf(flat) ?? nvvmSize("maxntid") ?? [mostThreads, 1, 1];
    const waveSize = forAmd && !this.triple.startsWith("nvptx") ? this.amdWaveSize(attributes, target) : 32;
    const maxThreads = x * y * z;
    return kernel(isShader ? { waveSize, maxThreads, block, registers } : { waveSize, maxThreads, block });
  }

  /**
   * As in LLVM, the features decide, then the processor, and with neither a wave has 64 lanes, unless
   * nothing could tell: it then has the size that is usual for the processor being compiled for.
   */
  private amdWaveSize(attributes: ReadonlyMap<string, string>, target: string): number {
    const features = attributes.get("target-features") ?? "", chosen = lastWaveFeature.exec(features);
    if (chosen !== null) return Number(chosen[1]);
    const named = attributes.get("target-cpu") ?? "", processor = /^(?:generic.*)?$/.test(named) ? this.arch : named;
    if (processor === "") {
      return this.suggestsNarrowWaves || (!this.seesWaves && narrowByDefault.test(target)) ? 32 : 64;
    }
    return narrowByDefault.test(processor) && !/(?:^|,)-wavefrontsize32(?:,|$)/.test(features) ? 32 : 64;
  }
}
