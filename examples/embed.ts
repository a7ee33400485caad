/**
 * The compiler inside an emulator: it meets raw machine code in the guest's memory, and needs SPIR-V for it. Nothing here
 * touches a file or a process, so it also runs in a browser.
 */
import { compile, formatBriefly, formatBuffer, type KernelResult, run, type Source } from "crosslane";

/** What the guest's command stream says about a dispatch. */
const environment = { arch: "gfx1030", waveSize: 64, userData: [{ holds: "argument", offset: 0, dwords: 2 }] };
const compiled = new Map<string, KernelResult>();

function sourceOf(code: Uint32Array): Source {
  return { name: "guest shader", bytes: new Uint8Array(code.buffer, code.byteOffset, code.byteLength), environment };
}

/** A shader is compiled when it is first met. A failure is kept too, so that it is not tried again on every frame. */
function translate(code: Uint32Array): KernelResult {
  const key = code.join();
  if (!compiled.has(key)) {
    const [result] = compile(sourceOf(code), { to: "spirv", subgroupSize: 32 });
    for (const warning of result.warnings) console.warn(formatBriefly(warning));
    compiled.set(key, result);
  }
  return compiled.get(key)!;
}

const squares = Uint32Array.of(
  0x34020082, // v_lshlrev_b32 v1, 2, v0
  0x16040100, // v_mul_u32_u24 v2, v0, v0
  0xdc708000, // global_store_dword v1, v2, s[0:1]
  0x00000201,
  0xbf810000, // s_endpgm
);
const damaged = squares.with(1, 0xbfff0000);

for (const code of [squares, damaged, squares]) {
  const result = translate(code);
  console.log(result.ok ? `${result.code.length} bytes of SPIR-V` : `skipping the dispatch: ${result.error.message}`);
}

// The interpreter says what a shader should give, with no GPU.
const content = { grid: [1], block: [8], args: [{ type: "u32[]", length: 8 }] };
const [{ buffers: [output] }] = await run(sourceOf(squares), [{ name: "dispatch", content }]);
console.log(formatBuffer(output.type, output.bytes).join(" "));
