/**
 * Prints every table of compile time, in a few minutes. Each can also be had from its own script.
 *
 *     deno run -A bench/compile_time.ts
 */
import { execFileSync } from "node:child_process";
import process from "node:process";
import { root } from "./inputs.ts";

const tables = {
  "AMD machine code to SPIR-V, warm": "gcn_time",
  "LLVM IR to AMDGPU, warm": "amdgpu_time",
  "SASS to SPIR-V, warm": "sass_time",
  "Stages against kernels, warm": "gcn_stage_time",
  "MSL against SPIR-V, warm": "msl_time",
  "Whole processes": "process_time",
};

execFileSync("npm", ["run", "build"], { cwd: root, stdio: "ignore" });
for (const [title, script] of Object.entries(tables)) {
  console.log(`\n## ${title}\n`);
  execFileSync(process.execPath, ["run", "-A", `bench/${script}.ts`], { cwd: root, stdio: "inherit" });
}
