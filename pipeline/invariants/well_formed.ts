/** The invariant that every other one takes for granted. */
import { verify } from "../../ir/verify.ts";
import { defineInvariant, type Invariant } from "../plugin.ts";

/** Blocks, edges, types and attributes are as the op table says. */
export const wellFormed: Invariant<"well-formed"> = defineInvariant({
  name: "well-formed",
  summary: "Blocks and edges are consistent, and each instruction has the operands, types and attributes of its op.",
  check: (fn, { module }) => verify(fn, module),
});
