/** The models as a judge of the whole way to a driver, for the instructions that depend most on a host's floats. */
import { expect, test } from "vitest";
import { compile } from "../../../../driver/compile.ts";
import { describeWith } from "../../../judges.ts";
import { expectValid, useLavapipe } from "../../../vulkan.ts";
import { batchOf, computeMode, flushingMode, vectorOpcodes } from "./batch.ts";

describeWith(["llvm-mc-22", "spirv-val", "lavapipe"], "on lavapipe, which flushes denormals", () => {
  const lavapipe = useLavapipe(8);

  test.each([
    ["classes and exponents still see them", /^v_(cmp_class|frexp)/, computeMode],
    ["the hard floats are exact", /^v_(div_.*_f32|med3_f32|fract_f32|cvt_(pk.*|rpi.*)_f32)/, {
      ...flushingMode,
      ieee: 1,
    }],
  ])("%s", async (_, names, mode) => {
    const forms = vectorOpcodes.filter(({ name }) => names.test(name)).map((opcode) => ({ opcode }));
    const { bytes, launch, check } = batchOf(forms, { mode, lanes: 256 });
    const [kernel] = compile({ name: "batch.o", bytes }, { host: lavapipe.device.host });
    if (!kernel.ok) throw kernel.error;
    expectValid(kernel.code);
    expect(check(await lavapipe.device.run(kernel.code, kernel.reflection, launch))).toEqual([]);
  });
});
