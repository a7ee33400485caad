/** Gathers, for each opcode of a generation, what it does, where control goes next, and what it writes unnamed. */
import type { Opcode } from "../../isa/amd/instruction.ts";
import type { Table } from "../../isa/amd/table.ts";
import { notingDirection } from "./graphics/cubes.ts";
import { graphicsSemantics, inWholeQuads } from "./graphics/mod.ts";
import type { Semantics } from "./machine.ts";
import { bufferSemantics } from "./memory/buffer.ts";
import { cacheControl } from "./memory/caches.ts";
import { directLoad } from "./memory/direct.ts";
import { flatSemantics } from "./memory/flat.ts";
import { ldsSemantics } from "./memory/lds.ts";
import { scalarMemorySemantics } from "./memory/scalar.ts";
import { scalarAlu } from "./scalar/alu.ts";
import { scalarControl } from "./scalar/control.ts";
import { scalarFloatSemantics } from "./scalar/float.ts";
import { indexingControl } from "./scalar/indexing.ts";
import { scalarLogic } from "./scalar/logic.ts";
import { vectorSemantics } from "./vector/mod.ts";

/** Where control goes after an instruction. */
export const Flow = { next: 0, end: 1, jump: 2, branch: 3, call: 4, indirectJump: 5, indirectCall: 6 } as const;
/** One of the members of {@link Flow}. */
export type Flow = typeof Flow[keyof typeof Flow];

/** The registers that an instruction may write besides SCC, `dst` and `sdst`. */
export const Writes = { nothing: 0, exec: 1, anyScalar: 2, anyVector: 3, indexing: 4 } as const;

const flows: readonly [RegExp, Flow][] = [
  [/^s_(endpgm|code_end|rfe|trap)/, Flow.end],
  [/^s_branch$/, Flow.jump],
  [/^s_(cbranch|subvector_loop)_/, Flow.branch],
  [/^s_call_/, Flow.call],
  [/^s_setpc_/, Flow.indirectJump],
  [/^s_swappc_/, Flow.indirectCall],
];

const hiddenWrites: readonly [RegExp, number][] = [
  [/^v_cmps?x_|_(save|wr)exec_|^s_subvector_loop_/, Writes.exec],
  [/^s_movrel(d|sd)_/, Writes.anyScalar],
  [/^v_(movrel(d|sd)_|swap)/, Writes.anyVector],
  [/^s_set_gpr_idx_/, Writes.indexing],
];

const namedRows = new Map<string, Semantics>(
  Object.entries({
    ...scalarAlu,
    ...scalarLogic,
    ...scalarControl,
    ...indexingControl,
    ...cacheControl,
    lds_direct_load: directLoad,
    s_wqm_b32: inWholeQuads(scalarAlu.s_wqm_b32),
    s_wqm_b64: inWholeQuads(scalarAlu.s_wqm_b64),
  }),
);

function semanticsOf(opcode: Opcode): Semantics | undefined {
  const { format, meaning } = opcode;
  if (namedRows.has(meaning)) return namedRows.get(meaning);
  if (format === "smem") return scalarMemorySemantics(opcode);
  if (format === "ds") return ldsSemantics(opcode);
  if (format === "mubuf") return bufferSemantics(opcode) ?? graphicsSemantics(opcode);
  if (/^(mtbuf|mimg|exp|vintrp|vinterp|ldsdir)$/.test(format)) return graphicsSemantics(opcode);
  if (format === "flat" || format === "global" || format === "scratch") return flatSemantics(opcode);
  if (meaning.startsWith("v_cube")) return notingDirection(opcode, vectorSemantics(opcode)!);
  return format.startsWith("vop") ? vectorSemantics(opcode) : scalarFloatSemantics(opcode);
}

function firstMatch<T>(rows: readonly [RegExp, T][], { meaning }: Opcode): T | undefined {
  return rows.find(([pattern]) => pattern.test(meaning))?.[1];
}

/** What the front end knows about one opcode. Each fact is worked out when it is first asked for. */
export class Meaning {
  private foundFlow: Flow | undefined;
  private foundWrites: number | undefined;
  private found: Semantics | undefined | null = null;

  constructor(private readonly opcode: Opcode) {}

  get flow(): Flow {
    return this.foundFlow ??= firstMatch(flows, this.opcode) ?? Flow.next;
  }

  /** A member of {@link Writes}. */
  get writes(): number {
    return this.foundWrites ??= firstMatch(hiddenWrites, this.opcode) ?? Writes.nothing;
  }

  /** What it does, if that is known. */
  get semantics(): Semantics | undefined {
    return this.found === null ? this.found = semanticsOf(this.opcode) : this.found;
  }
}

const byTable = new WeakMap<Table, readonly Meaning[]>();

/** The meanings of a generation's opcodes, by their `id`. */
export function meaningsOf(table: Table): readonly Meaning[] {
  if (!byTable.has(table)) byTable.set(table, table.opcodes.map((opcode) => new Meaning(opcode)));
  return byTable.get(table)!;
}
