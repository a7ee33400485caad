import process from "node:process";
import { describe, it, vi } from "vitest";
import { describeWith, lavapipe } from "../../../judges.ts";
import { Random } from "../../../random.ts";
import { casesOf, check } from "./bench.ts";
import { floatModels, halfModels } from "./float_models.ts";
import { integerModels } from "./integer_models.ts";
import { videoModels } from "./video_models.ts";

const thorough = process.env.CROSSLANE_THOROUGH === "1";
const models = [...integerModels, ...videoModels, ...floatModels, ...halfModels];

describe("a Maxwell instruction does what its model does", () => {
  it.each(models.map((model, seed) => [model.name, model, seed] as const))("%s", async (_, model, seed) => {
    const random = new Random(seed), forms = Object.keys(model.forms).length;
    for (let round = 0; round < (thorough ? 8 : 1); round++) {
      await check(casesOf(model, Math.ceil(18 / forms), random), random, { passes: [], verify: "ends" });
      await check(casesOf(model, Math.ceil(3 / forms), random), random, { verify: "ends" }, true);
      if (thorough) await check(casesOf(model, 4, random), random, {});
    }
  }, 120_000);
});

describeWith(["lavapipe"], "Maxwell's instructions on lavapipe", () => {
  const families = { integerModels, videoModels, floatModels, halfModels };
  it.each(Object.entries(families))("agree with the %s", async (_, family) => {
    const random = new Random(family.length);
    vi.stubEnv("VK_DRIVER_FILES", lavapipe);
    try {
      for (let round = 0; round < (thorough ? 6 : 1); round++) {
        const cases = family.map((model) => random.pick(casesOf(model, 1, random))).filter(() =>
          thorough || random.chance(0.4)
        );
        await check(cases, random, { on: "vulkan", denormals: "exact" });
      }
    } finally {
      vi.unstubAllEnvs();
    }
  }, 300_000);
});
