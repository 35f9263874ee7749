// Whole responses, each judged by what a separate reader found in it and by the request that followed.
import { isDeepStrictEqual } from "node:util";
import { repairHistory } from "toolwire/history";
import { expect, it } from "vitest";
import { hasData } from "../support/shared-data.js";
import { recordings, toolsetOf } from "./recordings.js";

const textsIn = (value) =>
  typeof value === "string" ? [value] : Object.values(typeof value === "object" ? (value ?? {}) : {}).flatMap(textsIn);

/** What the next request had from this response, and the turn lacks. Arguments are judged as calls. */
function lostFrom(items, { sentBack, response }) {
  const [given, kept] = [response, items].map((value) => new Set(textsIn(value)));
  return textsIn(sentBack).filter((text) => text.trim() && text !== "null" && given.has(text) && !kept.has(text));
}

function statusOf({ response, expect: { calls, finished, stop } }) {
  if (/refusal|guardrail|filter|safety|armor/i.test(stop ?? "")) return "blocked";
  // The model is told of a call that was cut off or failed to form, and tries again.
  if (calls.length > 0 || /^(?:pause_turn|compaction|tool_calls|tool_use)$|malformed/i.test(stop ?? ""))
    return "continue";
  const last = response.output?.at?.(-1)?.type ?? "";
  if (/^(?:(?:local_)?shell_call|apply_patch_call|mcp_approval_request|program_output)$/.test(last)) return "continue";
  return finished ? "done" : "cut-off";
}

async function faultsOf(line) {
  const { calls, finished, stop } = line.expect;
  const toolset = toolsetOf(line);
  const ran = [];
  const {
    status,
    items,
    unanswered = [],
  } = await toolset.step(line.response, ({ name, arguments: args }) => {
    ran.push({ name, arguments: args });
    return { content: [{ type: "text", text: "Done." }] };
  });
  const own = calls.filter(({ name, namespace = name }) => namespace === name);
  // Of a response that met a limit, the calls before the last are sound.
  const sound = finished ? own : /length|max_/i.test(stop ?? "") ? own.slice(0, -1) : [];
  const runnable = sound.map(({ name, arguments: args }) => ({ name, arguments: args ?? {} }));
  const opening = {
    gemini: { role: "user", parts: [{ text: "Go." }] },
    interactions: { type: "user_input", content: "Go." },
  };
  const user = opening[line.api] ?? { role: "user", content: line.api === "converse" ? [{ text: "Go." }] : "Go." };
  const { notes } = repairHistory([user, ...items], toolset);
  const lost = lostFrom(items, line);
  return [
    !isDeepStrictEqual(ran, runnable) && `ran ${JSON.stringify(ran)}`,
    status !== statusOf(line) && `status ${status}`,
    lost.length > 0 && `lost ${lost.map((text) => text.slice(0, 40))}`,
    notes.length > 0 && unanswered.length === 0 && `repaired: ${notes[0].message}`,
  ].filter(Boolean);
}

const EXCEPTIONS = {
  // A router's error with the status 200 throws, with its cause.
  "genai-af4408-0": expect.stringContaining("Provider returned error"),
  // The response is still queued, and the client sent back what it fetched later.
  "pydantic-2f85f9-0": "lost get_weather",
};

it.skipIf(!hasData)(
  "recorded responses give the right calls and status, lose nothing, and need no repair",
  async () => {
    const lines = recordings().filter(({ status, response }) => status === 200 && response);
    const faults = {};
    for (const line of lines) {
      const found = await faultsOf(line).catch((error) => [error.message]);
      if (found.length > 0) faults[line.id] = found.join("; ");
    }
    expect(lines.length).toBeGreaterThan(380);
    expect(faults).toEqual(EXCEPTIONS);
  },
);
