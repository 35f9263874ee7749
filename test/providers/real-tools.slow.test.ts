import { it } from "vitest";
import { eightProfiles } from "../support/profiles.js";
import { hasData, realServers } from "../support/shared-data.js";
import { expectAccepted } from "./support.js";

it.skipIf(!hasData).each(eightProfiles)("every real tool leaves the SDK as it was made, on $label", async (entry) => {
  for (const [server, tools] of Object.entries(realServers())) {
    // OpenAI Chat takes no more in one request.
    for (let from = 0; from < tools.length; from += 128)
      await expectAccepted(entry, server, tools.slice(from, from + 128));
  }
});
