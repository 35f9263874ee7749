// A tool may change while a person decides, and the SDK tells no tool that its call was rejected. So each question is
// kept with the run. Of a stored run, a tool can write only to the approvals, so it is one for a tool that does not exist.

import type { RunContext, RunToolApprovalItem } from "@openai/agents";
import type { Circumstances } from "../bridge.js";

/** A call that a person was asked about, as the model wrote it. */
export interface Question {
  id: string | undefined;
  name: string;
  arguments: unknown;
  fingerprint: string | undefined;
}

/** No wire name has a slash. */
const QUESTIONS = "toolwire/questions";

/** A run that is resumed with no decision asks again. The first question stands, since that one may be answered. */
export function openQuestion(context: RunContext, question: Question): void {
  if (!openQuestions(context, question.name).some(({ id }) => id === question.id))
    context.approveTool(itemFor(question));
}

/** Takes it out of the open ones. */
export function closeQuestion(context: RunContext, question: Question): void {
  context.rejectTool(itemFor(question));
}

/** The questions about one tool whose calls have not ended. */
export function openQuestions(context: RunContext, toolName: string): Question[] {
  const open = approvalsIn(context)[QUESTIONS]?.approved;
  return (Array.isArray(open) ? open : []).map((text) => JSON.parse(text)).filter(({ name }) => name === toolName);
}

/** What a person has said of a call, or of all calls to its tool. `isToolApproved` does not find a deferred tool's. */
export function decisionOn(
  context: RunContext,
  { id = "", name }: Pick<Question, "id" | "name">,
): Circumstances["decision"] {
  const { approved, rejected, messages } = approvalsIn(context)[name] ?? {};
  const has = (ids: boolean | string[] = []): boolean => ids === true || (Array.isArray(ids) && ids.includes(id));
  const reason = messages?.[id];
  if (has(rejected) && !(Array.isArray(approved) && has(approved))) return reason ? { reason } : false;
  return has(approved) || undefined;
}

/** A tool that is invoked by hand may get no real context. */
function approvalsIn(context: RunContext): ReturnType<RunContext["toJSON"]>["approvals"] {
  return context?.toJSON?.().approvals ?? {};
}

/** Not a function's call, whose approval is stored only with the agent that made it. */
function itemFor(question: Question): RunToolApprovalItem {
  const rawItem = { type: "hosted_tool_call", name: QUESTIONS, id: JSON.stringify(question) };
  return { rawItem, toolName: QUESTIONS } as RunToolApprovalItem;
}
