/** A module's data as plain JSON, for the reflection of a back end whose host program places it. */
import type { Data, Relocation } from "./module.ts";

/** The module's data, to be placed at a multiple of 256. Bytes in no segment are zero. */
export interface ReflectedData {
  readonly size: number;
  /** `hex` is a segment's first contents; zeros follow up to `size`. */
  readonly segments: readonly {
    readonly offset: number;
    readonly size: number;
    readonly hex: string;
    readonly writable: boolean;
  }[];
  readonly relocations: readonly Relocation[];
}

const digits = new TextEncoder().encode("0123456789abcdef"), decoder = new TextDecoder();

function hex(bytes: Uint8Array): string {
  const text = new Uint8Array(bytes.length * 2);
  for (let i = 0; i < bytes.length; i++) {
    text[2 * i] = digits[bytes[i] >> 4];
    text[2 * i + 1] = digits[bytes[i] & 15];
  }
  return decoder.decode(text);
}

/** The module's data as JSON. */
export function reflectData({ size, segments, relocations }: Data): ReflectedData {
  return {
    size,
    segments: segments.map(({ offset, size, bytes, writable }) => ({ offset, size, hex: hex(bytes), writable })),
    relocations,
  };
}

function unhex(text: string): Uint8Array {
  const nibble = (at: number): number => (text.charCodeAt(at) & 15) + 9 * (text.charCodeAt(at) >> 6);
  return new Uint8Array(text.length / 2).map((_, i) => nibble(2 * i) << 4 | nibble(2 * i + 1));
}

/** The data that {@link reflectData} was given. */
export function dataOf({ size, segments, relocations }: ReflectedData): Data {
  return { size, relocations, segments: segments.map(({ hex, ...rest }) => ({ ...rest, bytes: unhex(hex) })) };
}
