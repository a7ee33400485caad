/** The encoding of Maxwell and Pascal, sm_50 to sm_62: 64-bit words, of which every fourth schedules the next three. */
import type { Encoding } from "../decoder.ts";
import { condition, type Row } from "../row.ts";
import { controlRows, waveRows } from "./control.ts";
import { conversionRows, floatRows, halfRows } from "./float.ts";
import { opcodeStart } from "./forms.ts";
import { graphicsRows } from "./graphics.ts";
import { arithmeticRows, bitRows, moveRows } from "./integer.ts";
import { memoryRows } from "./memory.ts";
import { videoRows } from "./video.ts";

const families = [
  arithmeticRows,
  bitRows,
  moveRows,
  floatRows,
  conversionRows,
  halfRows,
  videoRows,
  memoryRows,
  controlRows,
  waveRows,
  graphicsRows,
];

let rows: readonly Row[] | undefined;

/** The encoding. Its rows are made on first use. */
export const sm50: Encoding = {
  bytes: 8,
  bundleBytes: 32,
  key: [opcodeStart, 64 - opcodeStart],
  guard: condition(16),
  ignored: [],
  rows: () => rows ??= families.flatMap((family) => family()),
};
