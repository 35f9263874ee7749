import { auditTools } from "toolwire/testing";
import { expect, it } from "vitest";
import { hasData, realServers } from "../support/shared-data.js";

it.skipIf(!hasData)("auditTools tries all but a few of the real optional properties", () => {
  const audits = Object.values(realServers()).map((tools) => auditTools(tools));
  const [tried, untested] = [audits.flatMap((a) => a.outcomes).length / 3, audits.flatMap((a) => a.untested)];
  expect(untested.length).toBeLessThan(tried / 100);
});
