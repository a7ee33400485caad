/** Register allocation. Each step is in a file of its own, in the order in which they are made here. */
import type { Program } from "../mir/program.ts";
import { Assignment } from "./assign.ts";
import { Groups } from "./coalesce.ts";
import { Liveness } from "./liveness.ts";
import { Points } from "./points.ts";
import { Rewriter } from "./rewrite.ts";

/** Replaces every virtual register by a physical one, and every phi and join by the moves that remain. */
export function allocateRegisters(program: Program): void {
  const points = new Points(program), liveness = new Liveness(points);
  const rewriter = new Rewriter(points, liveness, new Assignment(points, liveness, new Groups(points, liveness)));
  rewriter.run();
  program.allocation = rewriter.allocation;
}
