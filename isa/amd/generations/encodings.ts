/** Gathers a generation's encodings. */
import type { Encodings } from "../encoding.ts";
import type { Generation } from "../generation.ts";
import { memoryEncodings } from "./memory_encodings.ts";
import { scalarEncodings } from "./scalar_encodings.ts";
import { vectorEncodings } from "./vector_encodings.ts";

/** The encodings by name, the shorter ones of an opcode first. */
export function encodingsOf(generation: Generation): Encodings {
  return { ...scalarEncodings(generation), ...vectorEncodings(generation), ...memoryEncodings(generation) };
}
