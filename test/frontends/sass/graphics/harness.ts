/** Lifts SASS text as a stage, and says what each of its effects is as a formula. */
import { sass } from "../../../../frontends/sass/mod.ts";
import type { Fn } from "../../../../ir/function.ts";
import type { Guest } from "../../../../ir/graphics/guest.ts";
import { componentOf, imageAccessOf, imageOperands, imageUpdateOf } from "../../../../ir/graphics/images.ts";
import { firstChoice, secondChoice } from "../../../../ir/graphics/ports.ts";
import type { Inst } from "../../../../ir/instruction.ts";
import { Op } from "../../../../ir/ops.ts";
import { Type } from "../../../../ir/types.ts";
import { sm50 } from "../../../../isa/sass/sm50/mod.ts";
import { sm70 } from "../../../../isa/sass/sm70/mod.ts";
import { defaultHost } from "../../../../pipeline/host.ts";
import { dominance } from "../../../../pipeline/invariants/dominance.ts";
import { wellFormed } from "../../../../pipeline/invariants/well_formed.ts";
import { assemble, decoderOf } from "../assemble.ts";

/** A header with these fields, each a position and a value. */
export function headerOf(stage: "vertex" | "fragment", ...fields: [number, number | bigint][]): string {
  const type: [number, number][] = stage === "vertex" ? [[10, 1]] : [[10, 5]];
  const bits = [...type, ...fields].reduce((all, [at, value]) => all | BigInt(value) << BigInt(at), 0n);
  return bits.toString(16).padStart(160, "0").match(/../g)!.reverse().join("");
}

/** One target, from R0 to R3. Location 2 is perspective, and location 3 linear. */
const plainHeader = headerOf("fragment", [14, 1], [576, 15], [208, 0xaa], [216, 0xff]);

/** The environment's keys, and a guest. */
export type Setup = { arch?: string; stage?: string; guest?: Guest; [key: string]: unknown };

/** A handle at `c[0x1][0x0]`, whose binding is 5. */
export const texture = { bank: 1, offset: 0, bytes: 4, holds: "texture", set: 0, binding: 5 };

/** Code as an input. In a fragment stage, R8 to R15 start as flat varyings, whose formulas are those names. */
export function sourceOf(text: string, { arch = "sm_53", stage = "fragment", guest, ...keys }: Setup = {}) {
  const sm = Number(arch.slice(3)), isFragment = stage === "fragment";
  const start = Array.from(
    { length: 8 },
    (_, n) => `IPA.CONSTANT R${8 + n}, a[${0x80 + 4 * n}]${sm < 70 ? ", RZ" : ""}`,
  );
  const { bytes } = assemble(
    decoderOf(sm < 70 ? sm50 : sm70, sm),
    [...isFragment ? start : [], text, "EXIT"].join(";"),
  );
  const environment = { arch, stage, ...isFragment && { header: plainHeader }, constants: [texture], ...keys };
  return { name: "test.bin", bytes, environment, guest };
}

/** The function, which has passed the verifier, and the warnings. */
export function lift(source: { name: string; bytes: Uint8Array }): { fn: Fn; warnings: string[] } {
  const warnings: string[] = [], context = { host: defaultHost, warn: ({ message }) => void warnings.push(message) };
  const module = sass().open(source).load(["main"], context), [fn] = module.functions;
  const [broken] = [wellFormed, dominance].flatMap((invariant) => invariant.check(fn, { ...context, module }));
  if (broken !== undefined) throw new Error(broken.message);
  return { fn, warnings };
}

function formulaOf(fn: Fn, x: Inst): string {
  const { op } = x, of = (value: Inst) => formulaOf(fn, value);
  if (op === Op.bitcast) return of(x.a);
  if (op === Op.undef || op === Op.phi) return op.name;
  if (x.isConstant) return String(x.type === Type.f32 ? new Float32Array(Int32Array.of(x.imm).buffer)[0] : x.imm);
  if (op === Op.input && x.imm < 8 && fn.kernel!.stage!.kind === "fragment") return `R${8 + x.imm}`;
  if (op === Op.builtIn) return op.choices[0][x.imm];
  if (op.attribute === "image") {
    const access = imageAccessOf(x), { shape, texel } = fn.kernel!.resources!.images[access.image];
    const given = imageOperands.flatMap((key) => access[key] ? `${key}=${[access[key]].flat().map(of)}` : []);
    const name = op === Op.imageAtomic ? imageUpdateOf(x).name : op === Op.gather ? `gather${access.channel}` : op.name;
    const image = texel === "float" ? shape : `${shape} ${texel}`;
    return `${name}(${[image, ...given].join(" ")})${op.writes ? "" : `.${"xyzw"[componentOf(x)]}`}`;
  }
  const chosen = op.choices.map((names, n) => names[n === 0 ? firstChoice(x) : secondChoice(x)]);
  const operands = Array.from({ length: x.operandCount }, (_, n) => x.operand(n));
  const offset = op === Op.load ? [`+${x.imm}`] : [];
  return `${op.name}(${[...chosen, ...operands.slice(+(op.guarded && x.a.isAllOnes)).map(of), ...offset].join(", ")})`;
}

/** The effects of some code, in order, but for outputs that nothing has set. */
export function effectsOf(text: string, setup?: Setup): string[] {
  const { fn } = lift(sourceOf(text, setup)), effects: string[] = [];
  fn.forEach((x) => {
    if (x.op.guarded && x.op !== Op.load && !(x.op === Op.output && x.b.op === Op.undef)) {
      effects.push(formulaOf(fn, x));
    }
  });
  return effects;
}

/** What a fragment shader leaves in R0 to R3, as far as it sets them. */
export function resultsOf(text: string, setup?: Setup): string[] {
  return effectsOf(text, setup).flatMap((effect) => /^output\(0\.\w, (.*)\)$/.exec(effect)?.[1] ?? []);
}
