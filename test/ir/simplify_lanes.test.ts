/** The rewrites of cross-lane ops, which must allow for lanes that left a loop at different times. */
import { expect, test } from "vitest";
import { interpret } from "../../executors/interpreter/mod.ts";
import { decodeLaunch } from "../../executors/launch.ts";
import { Builder } from "../../ir/builder.ts";
import { Op } from "../../ir/ops.ts";
import { parseModule } from "../../ir/text/mod.ts";

/** Lane `n` leaves the loop in round `n`, so `%inner` is `n` there and `%vote` is true only in lane 2. */
const text = `kernel @k {
  argument buffer
^entry:
  %arguments = arguments
  %out: i64 = load constant %arguments
  %lane = laneId
  jump ^loop
^loop:
  %round = phi [0, ^entry], [%next, ^loop]
  %next = add %round, 1
  %inner = first %round
  %second = eq %round, 2
  %vote = any %second
  %again = ult %round, %lane
  branch %again, ^loop, ^exit
^exit:
  %outer = first %inner
  %anyVote = any %vote
  %value = select %anyVote, %outer, 9
  %wide: i64 = zext %lane
  %address = add %out, %wide
  %byte: i8 = trunc %value
  store global %address, %byte
  return
}`;

test("a value that was uniform in a loop is not uniform after it", () => {
  const module = parseModule(text), [fn] = module.functions, b = new Builder(fn);
  fn.forEach((inst) => {
    if (inst.op === Op.first || inst.op === Op.any) fn.replace(inst, b.before(inst).unary(inst.op, inst.a));
  });
  const launch = decodeLaunch({ grid: [1], block: [4], args: [{ type: "u32[]", data: [0xffffffff] }] });
  expect([...interpret(module, launch).get(0)!]).toEqual([0, 0, 0, 0]);
});

test.each([Op.first, Op.any])("$name of itself in one block is itself", (op) => {
  const [fn] = parseModule("function @f(%x: i32, %p: i1) {\nreturn\n}").functions, b = new Builder(fn).atEnd(fn.entry);
  const inner = b.unary(op, fn.params[op === Op.any ? 1 : 0]);
  expect(b.unary(op, inner)).toBe(inner);
});
