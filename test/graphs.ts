/** Seeded random control-flow graphs. */
export { addGraph, type Graph, randomGraph } from "../testing/graphs.ts";
