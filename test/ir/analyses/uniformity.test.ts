import { describe, expect, test } from "vitest";
import { interpret } from "../../../executors/interpreter/mod.ts";
import { dominators } from "../../../ir/analyses/dominators.ts";
import { uniformity } from "../../../ir/analyses/uniformity.ts";
import { dependsOnWave, hasUnevenBarrier } from "../../../ir/analyses/wave_dependence.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Fn } from "../../../ir/function.ts";
import type { Inst } from "../../../ir/instruction.ts";
import { Op } from "../../../ir/ops.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { bitWidth, intType, Type } from "../../../ir/types.ts";
import { randomProgram } from "../../programs.ts";

/** Parses a kernel in which `%lane`, `%d` (divergent) and `%u` (uniform) are given, and names its values and blocks. */
function analyse(body: string, fields = "") {
  const text = `kernel @k ${fields} {
    ^entry:
      %lane = laneId
      %d = ult %lane, 5
      %group = groupId x
      %u = ult %group, 5
      ${body}
    }`;
  const [fn] = parseModule(text).functions, values: Inst[] = [];
  fn.forEach((inst) => inst.type !== Type.void && values.push(inst));
  const valueNames = [...text.matchAll(/%(\w+)(?:: \w+)? =/g)].map((match) => match[1]);
  const blockNames = [...text.matchAll(/\^(\w+):/g)].map((match) => match[1]), facts = uniformity(fn);
  return {
    fn,
    facts,
    value: (name: string) => values[valueNames.indexOf(name)],
    block: (name: string) => fn.blocks[blockNames.indexOf(name)],
    uniform: valueNames.filter((_, i) => facts.isUniform(values[i])).slice(2),
    whole: blockNames.filter((_, i) => facts.wholeWave(fn.blocks[i])),
  };
}

describe("uniformity", () => {
  const ops = `
    %ballot = ballot %d
    %any = any %d
    %first = first %lane
    %readlane = shuffle %lane, %group
    %gather = shuffle %group, %lane
    %address = arguments
    %global: i32 = load global %address
    %guarded: i32 = load global %address if %d
    %volatile: i32 = load global %address volatile
    %private: i32 = load private 0
    %generic: i32 = load generic %address
    %atomic = atomic add shared 0, %group
    return`;

  test("follows the op table and its special cases", () => {
    expect(analyse(ops).uniform).toEqual(["ballot", "any", "first", "readlane", "address", "global"]);
    expect(analyse(ops, "waveSize=128").uniform).not.toContain("ballot");
  });

  test("a uniform if stays uniform inside a divergent one, and the other way round", () => {
    const { uniform, whole } = analyse(`
        branch %u, ^outer, ^end
      ^outer:
        branch %d, ^middle, ^rejoin
      ^middle:
        branch %u, ^inner, ^innerJoin
      ^inner:
        jump ^innerJoin
      ^innerJoin:
        %inside = phi [1, ^middle], [2, ^inner]
        jump ^rejoin
      ^rejoin:
        %parted = phi [1, ^outer], [2, ^innerJoin]
        %same = phi [%group, ^outer], [%group, ^innerJoin]
        jump ^end
      ^end:
        %outside = phi [1, ^entry], [2, ^rejoin]
        return`);
    expect(uniform).toEqual(["inside", "same", "outside"]);
    expect(whole).toEqual(["entry", "outer", "rejoin", "end"]);
  });

  test("a counter is uniform in a loop that lanes leave at different times, and not after it", () => {
    const { facts, value, block, uniform, whole } = analyse(`
        jump ^loop
      ^loop:
        %i = phi [0, ^entry], [%next, ^loop]
        %next = add %i, 1
        %more = ult %next, %lane
        branch %more, ^loop, ^done
      ^done:
        %after = add %next, 1
        return`);
    expect(uniform).toEqual(["i", "next"]);
    expect(facts.isUniformAt(value("next"), block("loop"))).toBe(true);
    expect(facts.isUniformAt(value("next"), block("done"))).toBe(false);
    expect(whole).toEqual(["entry", "done"]);
  });

  test("lanes that return do not make the joins of the others divergent", () => {
    const { uniform, whole } = analyse(`
        branch %d, ^leave, ^stay
      ^leave:
        return
      ^stay:
        branch %u, ^side, ^join
      ^side:
        jump ^join
      ^join:
        %x = phi [1, ^stay], [2, ^side]
        return`);
    expect(uniform).toEqual(["x"]);
    expect(whole).toEqual(["entry"]);
  });

  test.each([["%u", ["a", "b", "go"]], ["%d", []]])("an irreducible loop entered on %s", (condition, expected) => {
    expect(
      analyse(`
        branch ${condition}, ^one, ^two
      ^one:
        %a = phi [1, ^entry], [%b, ^two]
        jump ^two
      ^two:
        %b = phi [2, ^entry], [%a, ^one]
        %go = ult %b, %group
        branch %go, ^one, ^done
      ^done:
        return`).uniform,
    ).toEqual(expected);
  });

  test("the wave is not whole once a lane may have been demoted", () => {
    expect(analyse("jump ^kill\n^kill:\ndemote if %d\njump ^after\n^after:\nreturn").whole).toEqual(["entry"]);
  });

  /** Makes the program trap wherever a claim of the analysis is untrue, and gives the number of claims. */
  function assertClaims(fn: Fn): number {
    const facts = uniformity(fn), tree = dominators(fn), values: Inst[] = [];
    fn.forEach((inst) => inst.type !== Type.void && facts.isUniform(inst) && values.push(inst));
    const claims = tree.preorder.map((block) => ({
      block,
      whole: facts.wholeWave(block),
      uniform: [
        ...values.filter((value) => tree.dominates(value.block!, block) && facts.isUniformAt(value, block)),
        ...block.successors.length > 1 && !facts.isDivergent(block) ? [block.last!.a] : [],
      ],
    }));
    const b = new Builder(fn).before(fn.entry.first!), started = b.ballot(fn.true, 32);
    const trapUnlessEqual = (x: Inst, y: Inst) => b.create(Op.trap, Type.void, b.ne(x, y));
    for (const { block, whole, uniform } of claims) {
      b.atEnd(block);
      if (whole) trapUnlessEqual(b.ballot(fn.true, 32), started);
      for (const value of uniform) {
        const bits = b.resize(b.bitcast(value, intType(bitWidth(value.type))), Type.i64);
        const word = b.xor(b.low(bits), b.high(bits));
        trapUnlessEqual(word, b.unary(Op.first, word));
      }
    }
    return claims.flatMap(({ uniform }) => uniform).length;
  }

  test("every claim holds when random programs run", () => {
    let claims = 0;
    for (let seed = 0; seed < 300; seed++) {
      const options = { divergence: [0.1, 0.25, 0.5][seed % 3], crossLane: true, memory: false, block: 20, groups: 1 };
      const { module, launch } = randomProgram(seed, { ...options, blocks: 20, irreducible: seed % 2 === 0 });
      claims += assertClaims(module.functions[0]);
      expect(() => interpret(module, launch), `seed ${seed}`).not.toThrow();
    }
    expect(claims).toBeGreaterThan(10_000);
  });
});

describe("dependence on the wave", () => {
  test("comes from convergent ops other than a barrier", () => {
    expect(dependsOnWave(analyse("barrier\nreturn").fn)).toBe(false);
    expect(dependsOnWave(analyse("waveSync\nreturn").fn)).toBe(true);
    expect(dependsOnWave(analyse("%x = any %d\nreturn").fn)).toBe(true);
  });

  test.each([
    ["all threads agree", "%u", "store shared 0, 1", false],
    ["the threads that pass it by just end", "%d", "", false],
    ["the threads that pass it by go on", "%d", "store shared 0, 1", true],
    ["each wave decides for itself", "%vote", "barrier", true],
  ])("a barrier where %s", (_, condition, after, uneven) => {
    const body = `%vote = any %d\nbranch ${condition}, ^wait, ^on\n^wait:\nbarrier\njump ^on\n^on:\n${after}\nreturn`;
    expect(hasUnevenBarrier(analyse(body).fn)).toBe(uneven);
  });
});
