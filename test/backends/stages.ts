/** Stages that between them have every built-in and every use of an image, as IR text. */
import { updates } from "../../ir/atomics.ts";
import { hasLevels, imageShapes, imageUsages, isCube } from "../../ir/graphics/plan.ts";
import { builtInInputs, builtInOutputs, numberTypes } from "../../ir/graphics/stage.ts";
import { parseModule } from "../../ir/text/mod.ts";
import { typeNames } from "../../ir/types.ts";
import { verify } from "../../ir/verify.ts";

const lines = (text: string) => text.replaceAll("; ", "\n");

/** A kernel from its fields, its body and the lines of its plan, in which `; ` ends a line. */
export const kernel = (fields: string, body: string, plan?: string, name = "k") =>
  lines(`kernel @${name} ${fields} {; ${plan === undefined ? "" : `resources {; ${plan}; }`}; ${body}; return; }\n`);

function isWellFormed(text: string): boolean {
  const module = parseModule(text);
  return verify(module.functions[0], module).length === 0;
}

/** Everything that one might ask of an image. `%f` and `%n` are a float and an integer. */
function attemptsOn(shape: string, texel: string, usage: string): string[] {
  const { axes, layers, samples } = imageShapes[shape], type = texel === "float" ? "f32" : "i32";
  const each = (prefix: string, value: string) =>
    [..."xyz"].slice(0, axes).map((axis) => `${prefix}${axis}=${value}`).join(" ");
  const sampled = `${each("", "%f")} ${layers ? "layer=%f" : ""} ${usage === "compared" ? "compare=%f" : ""}`;
  const place = `${each("", "%n")} ${layers ? "layer=%n" : ""} ${samples ? "sample=%n" : ""}`;
  const level = hasLevels({ shape, usage }) ? "level=%n" : "", value = type === "f32" ? "%f" : "%n";
  const offset = isCube({ shape }) ? "" : each("offset.", "-2"),
    gradients = `${each("dx.", "%f")} ${each("dy.", "%f")}`;
  return [
    ...["", `bias=%f minLevel=%f ${offset}`].map((rest) => `%r: ${type} = sample ${sampled} ${rest}`),
    ...[`level=%f ${offset}`, `${gradients} minLevel=%f`].map((rest) => `%r: ${type} = sampleAt ${sampled} ${rest}`),
    ...[offset, each("offset.", "%n")].map((rest) => `%r: ${type} = gather channel=2 component=3 ${sampled} ${rest}`),
    `%r: ${type} = fetch component=1 ${place} ${level}`,
    ...[0, 1, 2, 3].map((component) => `%r: i32 = imageSize component=${component} ${level}`),
    `%r: f32 = imageLevel component=1 ${each("", "%f")}`,
    `imageStore ${place} r=${value} g=${value} b=${value} a=${value} if %c`,
    ...updates.map(({ name, op }) =>
      `%r = imageAtomic ${name} ${place} r=%n ${op.name === "atomic2" ? "expected=7" : ""} if %c`
    ),
  ];
}

/** Defines a float `%f`, an integer `%n` and a condition `%c`. */
export const operands = "%f = input 0.x perspective; %n: i32 = bitcast %f; %c = ult %n, 9";

/** Stages that do all that the verifier allows to an image of this shape, but for the lines that `except` matches. */
export function everyUseOf(shape: string, except = /^$/): string[] {
  const kernels: string[] = [];
  for (const texel of numberTypes) {
    for (const usage of imageUsages) {
      const plan = `image 0 ${shape} ${texel} ${usage}; sampler 0`;
      const usable = attemptsOn(shape, texel, usage)
        .filter((line) => !except.test(line) && isWellFormed(kernel("stage=fragment", `${operands}; ${line}`, plan)))
        .map((line, i) => line.replace("%r", `%r${i}`) + kept(line, i));
      // An image that has atomics is declared with its format.
      for (
        const body of new Set(
          [usable, usable.filter((line) => !line.includes("Atomic"))].map((all) => all.join("; ")),
        )
      ) {
        if (body !== "") kernels.push(kernel("stage=fragment", `${operands}; ${body}`, plan, `k${kernels.length}`));
      }
    }
  }
  return kernels;
}

/** Stores the result of a line, if it has one. */
const kept = (line: string, i: number) => line.startsWith("%r") ? `; store global ${4 * i}, %r${i}` : "";

/** A body that reads and writes each built-in of a kind of stage whose name `except` does not match, and their names. */
export function everyBuiltIn(kind: string, except = /^$/) {
  const own = (table) =>
    Object.entries(table).filter(([name, [, owner]]) => !except.test(name) && [kind, "both"].includes(owner));
  const reads = own(builtInInputs).map(([name, [type]], i) =>
    `%b${i}: ${typeNames[type]} = builtIn ${name}; store global ${4 * i}, ${
      typeNames[type] === "i1" ? "1 if" : ""
    } %b${i}`
  );
  const writes = own(builtInOutputs).map(([name, [type]]) => `setBuiltIn ${name} 1:${typeNames[type]}`);
  const [inputs, outputs] = [builtInInputs, builtInOutputs].map((table) => own(table).map(([name]) => name));
  return { body: [...reads, ...writes].join("; "), inputs, outputs };
}
