// A tool may change while a person decides. Of a stored run, a tool can write only to the approvals, so the fingerprint
// of each question is kept there, as an approval for a tool that does not exist.

import type { RunContext, RunToolApprovalItem } from "@openai/agents";
import type { Call } from "../../toolset/call.js";
import type { Circumstances } from "../bridge.js";

/** No wire name has a slash. */
const QUESTIONS = "toolwire/questions";

/** A run that is resumed with no decision asks again. The first question stands, since that one may be answered. */
export function recordQuestion(context: RunContext, call: Call): void {
  if (fingerprintAsked(context, call)) return;
  const callId = `${call.id} ${Reflect.get(call, "fingerprint")}`;
  const rawItem = { type: "function_call", name: QUESTIONS, callId, arguments: "{}" };
  context.approveTool({ rawItem, toolName: QUESTIONS } as RunToolApprovalItem);
}

/** What a person has said of a call to the tool of this name. */
export function approvalOf(context: RunContext, toolName: string, call: Call): Circumstances {
  if (call.id === undefined || !context.isToolApproved?.({ toolName, callId: call.id })) return {};
  return { isApproved: true, fingerprint: fingerprintAsked(context, call) };
}

function fingerprintAsked(context: RunContext, { id }: Call): string | undefined {
  const questions = context.toJSON().approvals[QUESTIONS]?.approved;
  return (Array.isArray(questions) ? questions : []).find((one) => one.startsWith(`${id} `))?.slice(-64);
}
