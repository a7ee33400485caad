/** The encoding of Volta, Turing, Ampere and Ada, sm_70 to sm_89: 128-bit words, whose highest bits schedule them. */
import type { Encoding } from "../decoder.ts";
import { condition, type Row } from "../row.ts";
import { controlRows } from "./control.ts";
import { floatRows } from "./float.ts";
import { graphicsRows } from "./graphics.ts";
import { integerRows } from "./integer.ts";
import { memoryRows } from "./memory.ts";

let rows: readonly Row[] | undefined;

/** The encoding. Its rows are made on first use. */
export const sm70: Encoding = {
  bytes: 16,
  bundleBytes: 0,
  key: [0, 12],
  guard: condition(12),
  ignored: [105, 21],
  rows: () => rows ??= [integerRows, floatRows, memoryRows, controlRows, graphicsRows].flatMap((family) => family()),
};
