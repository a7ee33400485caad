/** The runner as a user meets it: devices, limits, and drivers that are missing, crash or hang. */
import { expect, test } from "vitest";
import { decodeLaunch } from "../../../executors/launch.ts";
import { openVulkan, type VulkanDevice } from "../../../executors/vulkan/mod.ts";
import { parseModule } from "../../../ir/text/mod.ts";
import { describeWith } from "../../judges.ts";
import { emit, openLavapipe, useLavapipe, wordsOf } from "../../vulkan.ts";

const kernel = (body: string) =>
  `kernel @k {\n argument buffer\n^entry:\n %args = arguments\n %out: i64 = load constant %args\n${body}\n return\n}`;
const storesSeven = kernel("store global %out, 7");
const waitsForever = kernel(
  "jump ^loop\n^loop:\n %x = atomic or global %out, 0\n %again = eq %x, 0\n branch %again, ^loop, ^done\n^done:",
);
const launchOf = (more = {}) => decodeLaunch({ grid: [1], block: [1], args: [{ type: "u32[]", length: 1 }], ...more });

async function run(device: VulkanDevice, text: string, more = {}, reflected = {}): Promise<number[]> {
  const { code, reflection } = emit(text, device.host);
  return wordsOf(await device.run(code, { ...reflection[0], ...reflected }, launchOf(more)), 0);
}

test.each([
  [
    "driver",
    { VK_DRIVER_FILES: "no_such_driver.json", VK_ICD_FILENAMES: "no_such_driver.json" },
    /Vulkan (driver|loader)/,
  ],
  ["loader", { CROSSLANE_VULKAN_LOADER: "no_such_loader.so" }, /cannot load no_such_loader.so, the Vulkan loader/],
])("a missing %s gets a message that says what to install", async (_, environment, message) => {
  await expect(openVulkan({ environment })).rejects.toMatchObject({
    name: "VulkanError",
    message: expect.stringMatching(message),
    help: expect.stringContaining("apt install libvulkan1 mesa-vulkan-drivers"),
  });
});

test("a time limit must be a positive number", async () => {
  await expect(openVulkan({ timeLimitSeconds: NaN })).rejects.toThrow(/positive number of seconds/);
});

describeWith(["lavapipe"], "the Vulkan runner", () => {
  const lavapipe = useLavapipe(4);

  test("asks the device what to compile for", () => {
    expect(lavapipe.device).toMatchObject({
      name: expect.stringContaining("llvmpipe"),
      warnings: [],
      host: { subgroupSize: 4, fusedMultiplyAdd: true, f32Denormals: "flushed", f64Denormals: "flushed" },
    });
  });

  test("chooses a device by index or name, and lists them for a wrong choice", async () => {
    for (const choice of ["0", "LLVMpipe"]) {
      const device = await openLavapipe(8, { device: choice });
      expect(device.host.subgroupSize).toBe(8);
      await device.close();
    }
    await expect(openLavapipe(8, { device: "voodoo" })).rejects.toMatchObject({
      help: expect.stringMatching(/0: llvmpipe/),
    });
  });

  test("refuses the widths that lavapipe gets wrong", async () => {
    await expect(openLavapipe(32)).rejects.toThrow(/subgroups of 32/);
  });

  test("places the module's data, and applies its relocations", async () => {
    const module = parseModule(
      kernel("%d = data\n %p: i64 = load constant %d + 8\n %x: i32 = load constant %p\n store global %out, %x"),
    );
    const segments = [{ offset: 4, size: 12, bytes: Uint8Array.of(0x78, 0x56, 0x34, 0x12), writable: false }];
    module.data = { size: 16, segments, relocations: [{ offset: 8, target: 4 }] };
    const { code, reflection } = emit(module, lavapipe.device.host);
    const buffers = await lavapipe.device.run(code, JSON.parse(JSON.stringify(reflection[0])), launchOf());
    expect(wordsOf(buffers, 0)).toEqual([0x12345678]);
  });

  test.each([
    [{ sharedBytes: 60000 }, {}, /60000 bytes of shared memory, and llvmpipe.* allows/],
    [{ grid: [1, 70000] }, {}, /70000 workgroups along y/],
    [{ block: [1024] }, { threadsPerLane: 0.5 }, /2048 invocations/],
    [{ args: [] }, {}, /takes 1 argument/],
    [{}, { subgroupSize: 32 }, /subgroups of 32, and llvmpipe.* has 4/],
    [{}, { nesting: 81 }, /81 levels/],
    [{}, { requires: { features: ["shaderInt4"] } }, /needs shaderInt4/],
    [{}, { version: 2 }, /not version 1/],
  ])("refuses the launch %j of a kernel with %j", async (launch, reflected, message) => {
    await expect(run(lavapipe.device, storesSeven, launch, reflected)).rejects.toThrow(message);
  });

  test("a crash fails that launch alone, and launches wait their turn", async () => {
    const texts = [storesSeven, kernel("store global 16, 7"), storesSeven];
    expect(await Promise.allSettled(texts.map((text) => run(lavapipe.device, text)))).toMatchObject([
      { value: [7] },
      { reason: { message: expect.stringMatching(/driver crashed/) } },
      { value: [7] },
    ]);
  });

  test("a hang fails that launch alone", async () => {
    const device = await openLavapipe(4, { timeLimitSeconds: 3 });
    await expect(run(device, waitsForever)).rejects.toThrow(/did not finish within 3 s/);
    expect(await run(device, storesSeven)).toEqual([7]);
    await device.close();
  });

  test("an abort ends the launch and the device", async () => {
    const controller = new AbortController(), device = await openLavapipe(4, { signal: controller.signal });
    setTimeout(() => controller.abort(new Error("enough")), 200);
    await expect(run(device, waitsForever)).rejects.toThrow("enough");
    await expect(run(device, storesSeven)).rejects.toThrow("enough");
    await device.close();
  });
});
