import { createToolset } from "toolwire";
import { expect, it } from "vitest";
import { damage } from "../fuzz/mutate.js";
import { responseWith } from "../support/profiles.js";
import { createRandom } from "../support/random.js";
import { apis } from "./apis.js";
import { page, tools } from "./step-support.js";

it.each(apis)(
  "a damaged response on $label gives a step or invalid-response, and no invalid call runs",
  async ({ profile, target }) => {
    const toolset = createToolset(tools, profile);
    const random = createRandom(1);
    const ran = [];
    for (let round = 0; round < 40; round++) {
      const response = damage(responseWith(target, [page(1), page(2, { id: "call_0" })], undefined, "Well"), random);
      await toolset
        .step(response, (call) => void ran.push(call.arguments.page))
        .catch((error) => expect(error.code, `${error.stack}\n${JSON.stringify(response)}`).toBe("invalid-response"));
    }
    expect(ran.length).toBeGreaterThan(5);
    expect(ran.filter((number) => !Number.isInteger(number))).toEqual([]);
  },
);
