/** Reads the msgpack note in which a code object describes its kernels and their arguments. */
import { Unpackr } from "msgpackr/unpack";
import { ContainerError, type Note } from "../elf.ts";

/** One argument of a kernel, explicit or hidden. */
export interface KernelArgument {
  readonly name: string | undefined;
  /** Its place in the kernarg segment, in bytes. */
  readonly offset: number;
  readonly size: number;
  /** `by_value`, `global_buffer`, `dynamic_shared_pointer`, `hidden_block_count_x` and so on. */
  readonly valueKind: string;
  readonly addressSpace: string | undefined;
  readonly pointeeAlign: number | undefined;
}

/** What the note says of one kernel. */
export interface KernelMetadata {
  /** The kernel's name in its source. */
  readonly name: string;
  /** The symbol of its descriptor. */
  readonly symbol: string;
  readonly args: readonly KernelArgument[];
  readonly kernargSize: number;
  readonly kernargAlign: number;
  readonly maxFlatWorkgroupSize: number | undefined;
  readonly requiredWorkgroupSize: readonly [number, number, number] | undefined;
}

const NT_AMDGPU_METADATA = 32;

/** Whether this is the note that `readMetadata` reads. */
export function isMetadataNote(note: Note): boolean {
  return note.owner === "AMDGPU" && note.type === NT_AMDGPU_METADATA;
}

/** The kernels that a metadata note describes. Throws `ContainerError` if it is damaged. */
export function readMetadata(note: Note): KernelMetadata[] {
  let document: unknown;
  try {
    document = new Unpackr({ useRecords: false, mapsAsObjects: true, int64AsType: "number" }).unpack(note.bytes);
  } catch {
    throw new ContainerError("the metadata note is not valid msgpack", note.offset);
  }
  const root = new Fields(document, "the top level", note.offset);
  return root.required("amdhsa.kernels", LIST).map((kernel, index) =>
    readKernel(new Fields(kernel, `kernel ${index}`, note.offset))
  );
}

function readKernel(kernel: Fields): KernelMetadata {
  const kernargSize = kernel.required(".kernarg_segment_size", SIZE);
  const args = (kernel.optional(".args", LIST) ?? []).map((value, index) => {
    const argument = kernel.nested(value, `argument ${index}`);
    const offset = argument.required(".offset", SIZE);
    const size = argument.required(".size", SIZE);
    if (offset + size > kernargSize) throw argument.error(`lies outside the ${kernargSize} bytes of arguments`);
    return {
      name: argument.optional(".name", TEXT),
      offset,
      size,
      valueKind: argument.required(".value_kind", TEXT),
      addressSpace: argument.optional(".address_space", TEXT),
      pointeeAlign: argument.optional(".pointee_align", SIZE),
    };
  });
  return {
    name: kernel.required(".name", TEXT),
    symbol: kernel.required(".symbol", TEXT),
    args,
    kernargSize,
    kernargAlign: kernel.required(".kernarg_segment_align", SIZE),
    maxFlatWorkgroupSize: kernel.optional(".max_flat_workgroup_size", SIZE),
    requiredWorkgroupSize: kernel.optional(".reqd_workgroup_size", DIMENSIONS),
  };
}

interface Shape<T> {
  readonly description: string;
  readonly matches: (value: unknown) => value is T;
}

const TEXT: Shape<string> = { description: "a string", matches: (value) => typeof value === "string" };
const LIST: Shape<unknown[]> = { description: "a list", matches: Array.isArray };
const SIZE: Shape<number> = {
  description: "a 32-bit size",
  matches: (value): value is number => typeof value === "number" && value >>> 0 === value,
};
const DIMENSIONS: Shape<[number, number, number]> = {
  description: "three sizes",
  matches: (value): value is [number, number, number] =>
    Array.isArray(value) && value.length === 3 && value.every(SIZE.matches),
};

/** A map of the document, whose errors say where in the document it is. */
class Fields {
  readonly #map: Readonly<Record<string, unknown>>;
  readonly #where: string;
  readonly #offset: number;

  constructor(value: unknown, where: string, offset: number) {
    this.#where = where;
    this.#offset = offset;
    if (typeof value !== "object" || value === null) throw this.error("is not a map");
    this.#map = value as Record<string, unknown>;
  }

  nested(value: unknown, what: string): Fields {
    return new Fields(value, `${what} of ${this.#where}`, this.#offset);
  }

  optional<T>(key: string, shape: Shape<T>): T | undefined {
    const value = this.#map[key];
    if (value === undefined || shape.matches(value)) return value;
    throw this.error(`has a \`${key}\` that is not ${shape.description}`);
  }

  required<T>(key: string, shape: Shape<T>): T {
    const value = this.optional(key, shape);
    if (value === undefined) throw this.error(`lacks \`${key}\``);
    return value;
  }

  error(fault: string): ContainerError {
    return new ContainerError(`the metadata note is damaged: ${this.#where} ${fault}`, this.#offset);
  }
}
