/** `crosslane/testing`: tests for passes. Each throws an `Error` when it fails, so it suits any test runner, or none. */
export { type ProgramOptions, type RandomProgram, randomProgram } from "./programs.ts";
export { assertKeepsContract, assertKeepsResult, type PropertyOptions } from "./properties.ts";
export { applyPasses, assertRewrites } from "./text.ts";
export type { Passes, TestOptions } from "./trial.ts";
