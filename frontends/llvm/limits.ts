/** The sizes past which LLVM IR is refused, so that no input exhausts the stack, the heap or the user's patience. */
import { maxTextInstructions } from "../../ir/limits.ts";

/** The size of a file. */
export const maxBytes = 256 << 20;

/** How deep types, constants and metadata may nest. A type counts the named types in it. */
export const maxNesting = 200;

/** The width of an integer, which is LLVM's own limit. */
export const maxIntegerBits = 1 << 23;

/** The attributes in one list or group. */
export const maxAttributes = 1000;

/** The characters in one attribute's arguments. */
export const maxArgumentLength = 100_000;

/** How many of each thing a module may have. A wide constant counts as one item for every 512 bits. */
export const maxCounts = {
  "instructions": maxTextInstructions,
  "distinct names": 4_000_000,
  "functions and globals": 500_000,
  "distinct types": 500_000,
  "metadata nodes": 8_000_000,
  "items in lists": 16_000_000,
} as const;

/** What {@link maxCounts} limits. */
export type Counted = keyof typeof maxCounts;
