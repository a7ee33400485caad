/**
 * Rewrites gfx1030 assembly for another processor, so that a test is written once for all generations. What is already
 * in the processor's own spelling passes through.
 */
import { tableFor } from "../../../isa/amd/table.ts";

/** One processor of each generation that has a table of its own. */
// deno-fmt-ignore
export const processors = [
  "gfx700", "gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx1010", "gfx1030", "gfx1100", "gfx1150", "gfx1200",
];

/** 7 to 12. */
export const majorOf = (processor: string): number => Number(/^gfx(1\d|\d)/.exec(processor)![1]);

/** The wave sizes that a processor has, its usual one first. */
export const waveSizesOf = (processor: string): (32 | 64)[] => majorOf(processor) < 10 ? [64] : [32, 64];

/** Before gfx9, a vector sum always has a carry. */
function addWithCarry(major: number, operation: string, dst: string, x: string, y: string): string {
  return `v_mov_b32 v252, ${x}\nv_${operation}_${major === 7 ? "i32" : "u32"}_e64 ${dst}, s[90:91], v252, ${y}`;
}

/** Before gfx9, there is only `flat`, and it has no offset. */
function flatAccess(major: number, name: string, operands: string[], base: number, offset = "0"): string {
  const at = name.startsWith("load") ? 1 : 0, carryIn = "v_addc_u32_e64 v253, s[90:91], 0, v253, s[90:91]";
  return [
    addWithCarry(major, "add", "v253", offset, operands[at]),
    `v_add_${major === 7 ? "i32" : "u32"}_e64 v252, s[90:91], s${base}, v253\nv_mov_b32 v253, s${base + 1}\n${carryIn}`,
    `flat_${name} ${operands.with(at, "v[252:253]").join(", ")}`,
  ].join("\n");
}

/**
 * Mnemonics become the processor's names for their meanings. Before gfx10, s96 to s105 move down by four, and the
 * stand-ins for `v_add_nc_u32` and `global_` accesses use s[90:91] and v[252:253].
 */
export function respell(text: string, processor: string): string {
  const major = majorOf(processor), table = tableFor(processor)!;
  if (processor === "gfx1030") return text;
  if (major < 10) {
    const lower = (number: string) => Number(number) < 96 ? number : Number(number) - 4;
    text = text.replace(/\bs(\d+)\b/g, (_, n) => `s${lower(n)}`)
      .replace(/\bs\[(\d+):(\d+)\]/g, (_, first, last) => `s[${lower(first)}:${lower(last)}]`);
  }
  if (major < 9) {
    text = text
      .replace(
        /\bv_(add|sub|subrev)_nc_u32 (v\d+), (\S+), (v\d+)/g,
        (_, ...m) => addWithCarry(major, m[0], m[1], m[2], m[3]),
      )
      .replace(
        /\bglobal_((?:load|store)_\w+) (\S+), (\S+), s\[(\d+):\d+\](?: offset:(\S+))?/g,
        (_, name, x, y, base, offset) => flatAccess(major, name, [x, y], Number(base), offset),
      );
  }
  if (major === 7) text = text.replace(/\b(s_(?:buffer_)?load_\w+ \S+, \S+,) (\d+)$/gm, (_, s, n) => `${s} ${n >> 2}`);
  if (major === 12) text = text.replace(/\bs_barrier\b/g, "s_barrier_signal -1\ns_barrier_wait -1");
  if (major === 12) {
    text = text.replace(/\bs_cmpk_/g, "s_cmp_").replace(/(\bbuffer_\w+ .*\],) 0\b/g, "$1 null")
      .replace(/(_atomic_.*) glc\b/g, "$1 th:TH_ATOMIC_RETURN");
  }
  if (table.generation.name === "gfx942") text = text.replace(/^(\s*[^s\s].*) glc\b/gm, "$1 sc0");
  const names = new Map(table.opcodes.toReversed().map(({ meaning, name }) => [meaning, name]));
  return text.replace(
    /^(\s*)([a-z]\w+?)(?=(_e32|_e64|_sdwa|_dpp)?(\s|$))/gm,
    (all, space, name) => table.byName.has(name) ? all : space + (names.get(name) ?? name),
  );
}
