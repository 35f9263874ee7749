import { ToolwireError } from "toolwire";
import { expect, it } from "vitest";

it("isInstance knows an error from another copy of the package, and no impostor", async () => {
  const copy = await import("../../src/base/errors.js?copy");
  const foreign = new copy.ToolwireError("invalid-option", "Wrong.");
  expect([foreign instanceof ToolwireError, ToolwireError.isInstance(foreign)]).toEqual([false, true]);
  const others = [{ name: "ToolwireError", code: "invalid-option" }, new Error("Wrong."), null, "ToolwireError"];
  expect(others.filter(ToolwireError.isInstance)).toEqual([]);
});
