import { expect, it } from "vitest";
import { reportApi } from "./api-report.js";

it("the public API is as reported (if the change is meant: npm run api-report)", async () => {
  await expect(await reportApi()).toMatchFileSnapshot("../../api-report.txt");
});
