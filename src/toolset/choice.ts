import { requireKnownKeys, requireOption, ToolwireError } from "../base/errors.js";
import { quote } from "../base/text.js";
import type { Choice } from "../profile/profile.js";
import type { ConvertedTool } from "../tool/convert.js";
import type { Session } from "./session.js";

/** A tool, in its server's names. */
export interface NamedTool<Server = string | undefined> {
  server?: Server;
  name: string;
}

const MODES: unknown[] = ["auto", "required", "none"];

/** The request's tool-choice field. `find` throws for a tool that the toolset lacks. */
export function toolChoice(
  session: Session,
  choice: Choice<NamedTool>,
  find: (tool: NamedTool) => ConvertedTool,
): unknown {
  const { provider } = session.shared;
  const isNamed = typeof choice === "object";
  requireOption(isNamed || MODES.includes(choice), 'choice takes "auto", "required", "none" or { server?, name }.');
  if (isNamed) requireKnownKeys(choice, ["server", "name"], "choice's tool");
  const tool = isNamed ? find(choice) : undefined;
  const field = provider.envelope.choice(tool ? { name: tool.wireName } : choice);
  const asked = tool ? "of one tool" : JSON.stringify(choice);
  requireOption(field !== undefined, `${provider.name} has no tool choice ${asked}. Say what you want in the prompt.`);
  if (tool) offer(session, tool);
  return field;
}

/** A request can only force a tool that it defines in full. */
function offer(session: Session, tool: ConvertedTool): void {
  const { provider, isNative } = session.shared;
  const name = quote(tool.name);
  if (tool.wireName === session.searchTool?.wireName) {
    const isFunction = !isNative || provider.envelope.native?.deferred;
    requireOption(isFunction, `${provider.name}'s native search cannot be chosen by name. Choose "required".`);
  } else if (isNative) {
    requireOption(
      session.isPinned(tool),
      `With native search only a pinned tool can be chosen. Add ${name} to search.pinned.`,
    );
  } else if (!session.load(tool)) {
    throw new ToolwireError("too-many-tools", `${name} cannot be loaded: ${provider.name} takes no more tools.`);
  }
}
