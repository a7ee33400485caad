/** The invariant that every access names the memory that it is in. */
import { accessesTo } from "../../ir/accesses.ts";
import { Space } from "../../ir/memory.ts";
import { defineInvariant } from "../plugin.ts";

/** No load, store or atomic has a generic address. */
export const noGeneric = defineInvariant({
  name: "no-generic",
  summary: "No access has a generic address.",
  check: (fn) => accessesTo(fn, Space.generic).map((inst) => ({ message: "has a generic address", inst })),
});
