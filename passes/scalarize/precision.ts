/** What a function's attributes and an instruction's metadata allow its float arithmetic to get wrong. */
import { Flush } from "../../ir/evaluate/float.ts";
import type { FunctionDetail, ModuleDetail } from "../../ir/general/detail.ts";
import { Type } from "../../ir/types.ts";

/** The member of `Flush` for a float type. The attributes give the mode of results, then that of operands. */
export function flushMode({ attributes }: FunctionDetail, type: Type): number {
  if (type === Type.f32 && attributes.get("nvptx-f32ftz") === "true") return Flush.both;
  const own = type === Type.f32 ? attributes.get("denormal-fp-math-f32") : undefined;
  const modes = (own ?? attributes.get("denormal-fp-math") ?? "ieee").split(",");
  const [result, operands = result] = modes.map((mode) => mode === "preserve-sign" || mode === "positive-zero");
  return (result ? Flush.result : 0) | (operands ? Flush.operands : 0);
}

/** Gives a reader of attachments: the error that their `!fpmath` allows, in units in the last place, or else 0. */
export function allowedErrors(module: ModuleDetail): (attachments: string) => number {
  let nodes: Map<string, string> | undefined;
  return (attachments) => {
    const [, node, inline] = /!fpmath\s+(?:(!\d+)|!\{\s*float\s+([^\s}]+))/.exec(attachments) ?? [];
    if (node === undefined) return inline === undefined ? 0 : readFloat(inline);
    nodes ??= new Map(module.trailer.flatMap((line) => {
      const match = /^(!\d+)\s*=\s*!\{\s*float\s+([^\s}]+)\s*\}/.exec(line);
      return match === null ? [] : [[match[1], match[2]] as const];
    }));
    return readFloat(nodes.get(node) ?? "0");
  };
}

/** LLVM writes a float in decimal, or as the bits of a double. */
function readFloat(text: string): number {
  if (!/^0x[0-9a-f]{1,16}$/i.test(text)) return Number(text);
  return new Float64Array(BigUint64Array.of(BigInt(text)).buffer)[0];
}
