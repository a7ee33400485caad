import { expect, test } from "vitest";
import { structure } from "../../../ir/analyses/structure.ts";
import { functionOf, type Graph } from "./graphs.ts";

const structureOf = (graph: Graph) => structure(functionOf(graph));

test("an if with a loop on one side is read off the graph", () => {
  const { fault, order, join, latch, depth } = structureOf([[2, 1], [6], [3], [4], [3, 5], [6], []]);
  expect(fault).toBeNull();
  expect(order.map((block) => block.id)).toEqual([0, 2, 3, 4, 5, 1, 6]);
  expect([join[0]!.id, latch[3]!.id]).toEqual([6, 4]);
  expect([...depth]).toEqual([0, 1, 1, 2, 2, 1, 0]);
});

test.each([
  ["two returns", [[1, 2], [], []]],
  ["a join shared by two ifs", [[1, 3], [2, 3], [3], []]],
  ["crossing sides", [[1, 2], [2, 3], [3], []]],
  ["a loop that is left in the middle", [[1], [2, 3], [1], []]],
  ["a loop with two latches", [[1], [1, 2], [1, 3], []]],
  ["a loop with no exit", [[1], [1]]],
  ["a loop that is entered by a branch", [[1, 3], [1, 2], [3], []]],
  ["a loop with two entries", [[1, 2], [2], [1, 3], []]],
  ["an unreachable block", [[], []]],
])("a graph with %s is not structured", (_name, successors) => expect(structureOf(successors).fault).not.toBeNull());
