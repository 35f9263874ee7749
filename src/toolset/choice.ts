import { requireKnownKeys, requireOption, ToolwireError } from "../base/errors.js";
import { quote } from "../base/text.js";
import type { Choice } from "../profile/profile.js";
import type { NamedTool } from "./call.js";
import { requireTool } from "./decode.js";
import type { Offer } from "./offer.js";

/** The request's tool-choice field. A request can only force a tool that it defines in full, so a named one is loaded. */
export function toolChoice(offer: Offer, choice: Choice<NamedTool>): unknown {
  const { name: api, envelope } = offer.provider;
  const isNamed = typeof choice === "object";
  if (isNamed) requireKnownKeys(choice, ["server", "name"], "choice's tool");
  else
    requireOption(
      ["auto", "required", "none"].includes(choice),
      'choice takes "auto", "required", "none" or { server?, name }.',
    );
  const tool = isNamed ? requireTool(offer, choice) : undefined;
  const field = envelope.choice(tool ? { name: tool.wireName } : choice);
  const asked = tool ? "of one tool" : JSON.stringify(choice);
  requireOption(field !== undefined, `${api} has no tool choice ${asked}. Say what you want in the prompt.`);
  const refusal = offer.provider.refusesChoice?.(tool ? { name: tool.wireName } : choice);
  requireOption(!refusal, String(refusal));
  if (!tool) return field;

  const [name, isNative] = [quote(tool.name), offer.search === "native"];
  const isNativeSearch = isNative && tool.wireName === offer.own.search?.wireName && !envelope.native?.deferred;
  requireOption(!isNativeSearch, `${api}'s native search cannot be chosen by name. Choose "required".`);
  if (offer.isListed(tool.wireName)) return field;
  requireOption(!isNative, `With native search only a pinned tool can be chosen. Add ${name} to search.pinned.`);
  if (offer.load(tool.wireName)) return field;
  throw new ToolwireError("too-many-tools", `${name} cannot be loaded: ${api} takes no more tools.`);
}
