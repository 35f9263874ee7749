import { createToolset } from "toolwire";
import { expect, onTestFinished, vi } from "vitest";
import { startStandIn, type Turn } from "../../examples/support/stand-in.js";
import { definitionsIn } from "../support/profiles.js";
import { violations } from "../support/rules/index.js";
import { sdkClients } from "../support/sdk-clients.js";

export const done = { text: "Done." };
export const asJson = (value: unknown) => JSON.parse(JSON.stringify(value));

/** A stand-in model for the length of one test. */
export async function start(turns: Turn[]) {
  // No option stops the SDKs from reading these two.
  vi.stubEnv("OPENAI_CUSTOM_HEADERS", undefined);
  vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", undefined);
  const standIn = await startStandIn(turns);
  onTestFinished(standIn.close);
  return standIn;
}

/** The `tools` field as the provider gets it. */
export async function send(target: string, tools: unknown[]) {
  const { url, requests } = await start([done]);
  await sdkClients[target].ask(url, tools, [], false);
  return requests[0].tools;
}

/** Sends one server's tools through the official SDK, which must leave them alone. */
export async function expectAccepted({ label, profile, target }, server: string, tools: unknown[]) {
  const toolset = createToolset({ [server]: tools }, profile);
  // Read apart from what is sent, in case the SDK edits that.
  const offered = asJson(toolset.tools);
  const sent = await send(target, toolset.tools);
  const where = `${server} on ${label}`;
  expect(violations(target, sent), where).toEqual([]);
  expect(definitionsIn(sent), where).toHaveLength(tools.length);
  expect.soft(sent, where).toEqual(offered);
}
