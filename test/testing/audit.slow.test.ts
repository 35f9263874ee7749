import { auditTools } from "toolwire/testing";
import { expect, it } from "vitest";
import { hasData, realServers } from "../support/shared-data.js";
import { overridesFor } from "./support.js";

it.skipIf(!hasData)("auditTools tries all but a few of the real optional properties", () => {
  const audits = Object.values(realServers()).map((tools) => auditTools(tools));
  const [tried, untested] = [audits.flatMap((a) => a.outcomes).length / 3, audits.flatMap((a) => a.untested)];
  expect(untested.length).toBeLessThan(tried / 100);
});

it.skipIf(!hasData)("the overrides that the audit suggests settle every risk in the real tools", () => {
  for (const tools of Object.values(realServers())) {
    const overrides = overridesFor(auditTools(tools).risks);
    const { risks, notes } = auditTools(tools, { overrides });
    expect([risks, notes.filter(({ code }) => code === "option-unmatched")]).toEqual([[], []]);
  }
});
