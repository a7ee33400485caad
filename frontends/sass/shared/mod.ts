/** The meanings that both encodings have. They read an instruction by its slots and the names of its modifiers. */
import { attributeMeanings } from "../graphics/attributes.ts";
import { surfaceMeanings } from "../graphics/surfaces.ts";
import { barrier, barrierResult } from "./barrier.ts";
import { convertMeanings } from "./convert.ts";
import { floatMeanings } from "./float.ts";
import { halfMeanings } from "./half.ts";
import { integerMeanings } from "./integer.ts";
import { laneMeanings } from "./lanes.ts";
import { memoryMeanings } from "./memory.ts";

/** By name. A dialect spreads them into its own, and may wrap or replace any. */
export const sharedMeanings = {
  ...integerMeanings,
  ...floatMeanings,
  ...halfMeanings,
  ...convertMeanings,
  ...laneMeanings,
  ...memoryMeanings,
  ...attributeMeanings,
  ...surfaceMeanings,
  BAR: barrier,
  B2R: barrierResult,
};
