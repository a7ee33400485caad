/** What Maxwell's memory instructions have beyond the shared meanings. */
import { Scope } from "../../../ir/memory.ts";
import { Op } from "../../../ir/ops.ts";
import type { Semantics } from "../dialect.ts";
import { memoryMeanings } from "../shared/memory.ts";

const generic = (semantics: Semantics): Semantics => (m, i) => {
  if (!i.s.isTrue) m.refuse("what a predicate does to a generic address is not known");
  semantics(m, i);
};

/** A prefetch changes nothing that a program can see. Writing a line back, or dropping it, is at most a fence. */
const cacheControl: Semantics = (m, i) => {
  const action = i.get("action");
  if (action === "QRY1") m.refuse("the state of a cache cannot be read");
  if (!action.startsWith("PF")) m.b.nullary(Op.fence, Scope.device);
};

/** The meanings of this family. */
export const accessMeanings = {
  LD: generic(memoryMeanings.LD),
  ST: generic(memoryMeanings.ST),
  CCTL: cacheControl,
  CCTLL: cacheControl,
  CCTLT: cacheControl,
  /** It waits for results to arrive, and in the IR they are there at once. */
  DEPBAR() {},
} satisfies Record<string, Semantics>;
