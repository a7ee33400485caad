import { expect, test } from "vitest";
import { meaningsOf } from "../../../frontends/gcn/meanings.ts";
import { generations } from "../../../isa/amd/generation.ts";
import { tableFor } from "../../../isa/amd/table.ts";
import { testedMeanings } from "./scalar_and_memory.ts";
import { opcodesOf } from "./settings.ts";

const formats = "sop1 sop2 sopk sopc sopp smem ds flat global scratch mubuf ldsdir".split(" ");
/** Formats and interpolation, which `coverage.test.ts` counts, and GDS, rays and matrices. */
const setAside = /_format_|^lds_param|^ds_(gws_|ordered_count|bvh_)|_gs_reg_|_load_tr_/;
const refused = [
  /^s_(rfe_|sethalt|setkill|endpgm_|code_end|sendmsg(halt|_rtn)|mem(real)?time|setvskip|cbranch_(._fork|join))/,
  /^s_(alloc_vgpr|get_barrier_state|barrier_(init|join|leave))$/,
  /^(buffer_store_lds_dword|global_atomic_ordered_add_b64)$/,
];

test.each(generations.map(({ name }) => name))("%s lifts what is tested, which is nearly all", (name) => {
  const meanings = meaningsOf(tableFor(name)),
    all = opcodesOf(name, ...formats)
      .filter(({ meaning }) => !setAside.test(meaning));
  const namesOf = (opcodes) => opcodes.map(({ meaning }) => meaning);
  const lifted = all.filter(({ id, meaning }) => meanings[id].semantics !== undefined && meaning !== "s_code_end");
  const counted = namesOf(all);
  expect(namesOf(lifted)).toEqual(namesOf(all).filter((meaning) => testedMeanings.has(meaning)));
  expect(namesOf(lifted)).toEqual(counted.filter((meaning) => !refused.some((pattern) => pattern.test(meaning))));
  expect(lifted.length / counted.length).toBeGreaterThan(0.95);
});
