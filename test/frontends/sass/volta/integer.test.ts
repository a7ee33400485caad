/** Each integer instruction, in each operand form and on the uniform side, against its model. */
import { describe, expect, test } from "vitest";
import { sm70 } from "../../../../isa/sass/sm70/mod.ts";
import { Random } from "../../../random.ts";
import { decoderOf, encode } from "../assemble.ts";
import { runPieces } from "./harness.ts";
import { models, Thread } from "./models.ts";

const edges = [0, 0, 1, 8, 31, 32, 33, 63, 64, 0x80, 0xffff, 0x7fffffff, 0x80000000, 0xffffffff, 0xffffffff];
const word = (random: Random) => random.chance(0.4) ? random.word() : random.pick(edges);

function inputsOf(random: Random): number[] {
  const inputs = [...Array.from({ length: 8 }, () => word(random)), random.below(128)];
  return random.chance(0.2) ? inputs.with(4, inputs[2]) : inputs;
}

/** An instruction of a pattern for each form of each of its sources. */
function instancesOf(pattern: string, random: Random): string[] {
  const others = () => ["RZ", `0x${word(random).toString(16)}`, "c[0x0][0x20]", "UR4"];
  const forms = [
    ["R4", "R6"],
    ["R4", "R6"],
    ...others().map((b) => [b, "R6"]),
    ...pattern.includes("$c") ? others().map((c) => ["R4", c]) : [],
  ];
  return forms.map(([b, c]) =>
    pattern.replace(/\{(.*?)\}/g, (_, list) => random.pick(list.split("|"))).replace("$b", b).replace("$c", c).replace(
      /[-~]0x/,
      "0x",
    )
  );
}

/** The same on uniform registers and predicates, with moves in and out; null if it has no such form. */
function onUniformSide(text: string): string | null {
  const twin = `U${text.replace(/(?<=[ !~-])([RP][\dZT])/g, "U$1")}`;
  try {
    if (text.includes("UR")) return null;
    encode(decoderOf(sm70, 86), twin);
  } catch {
    return null;
  }
  const before = [
    ...[0, 1, 2, 3, 4, 5, 6, 7].map((n) => `R2UR UR${n}, R${n}`),
    ...[0, 1, 3, 4, 5].map((n) => `VOTEU.ANY UP${n}, P${n}`),
  ];
  const after = [0, 1].map((n) => `MOV R${n}, UR${n}; PLOP3.LUT P${n}, PT, PT, PT, UP${n}, 0xaa, 0x0`);
  return [...before, twin, ...after].join(";");
}

function expected(model: (t: Thread) => void, text: string, inputs: number[], runs = true): number[] {
  const t = new Thread(text, inputs);
  if (runs) model(t);
  return [...t.registers.slice(0, 4).map(Number), t.predicates];
}

describe.each(Object.entries(models))("%s", (pattern, model) => {
  const random = new Random(pattern.length), texts = [0, 1].flatMap(() => instancesOf(pattern, random));

  test("with loaded operands, and under a guard", async () => {
    const inputs = Array.from({ length: 32 }, () => inputsOf(random));
    const guards = texts.map((_, n) => ["", "@P2 ", "", "@!P0 "][n % 4]);
    const results = await runPieces(
      texts.map((text, n) => ({ text: guards[n] + text, inputs: (lane) => inputs[lane] })),
    );
    texts.forEach((text, n) => {
      const runs = (predicates: number) => n % 4 === 1 ? (predicates & 4) !== 0 : n % 4 !== 3 || (predicates & 1) === 0;
      expect(results[n], guards[n] + text).toEqual(inputs.map((own) => expected(model, text, own, runs(own[8]))));
    });
  });

  test("with constant operands, and on the uniform side", async () => {
    const cases = texts.map((text) => ({ text, inputs: inputsOf(random), plain: text }));
    for (const { text, inputs } of cases.slice(0, texts.length / 2)) {
      const twin = onUniformSide(text);
      if (twin !== null) cases.push({ text: twin, inputs, plain: text });
    }
    const results = await runPieces(cases, { constant: true, threads: 1, options: { passes: [] } });
    cases.forEach(({ text, plain, inputs }, n) =>
      expect(results[n][0], `${text} on ${inputs}`).toEqual(expected(model, plain, inputs))
    );
  });
});
