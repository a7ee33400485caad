/** Runs MSL on the CPU, with clang and a strict stand-in for Metal's library. */
export { type MslCpu, type MslCpuOptions, openMslCpu } from "./device.ts";
export { MslError } from "./error.ts";
