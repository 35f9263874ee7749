import { requireKnownKeys, requireNames, requireOption, ToolwireError } from "../base/errors.js";
import { isObject } from "../base/json.js";
import { describeNote } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { ConvertedTool } from "../tool/convert.js";
import { encodeArguments } from "../tool/decode.js";
import { toAnswers } from "./answer.js";
import type { Call, Execute, Outcome, RunOptions } from "./call.js";
import { type NamedTool, toolChoice } from "./choice.js";
import { decodeCall } from "./decode.js";
import { runAll } from "./dispatch.js";
import { Permissions } from "./permissions.js";
import { runCall } from "./run.js";
import { findCards, loadKeys, searchCards } from "./search.js";
import { Session } from "./session.js";
import type { Shared } from "./shared.js";
import { runListed, takeStep } from "./step.js";
import { infoOf } from "./tool-info.js";
import type { Toolset } from "./toolset.js";
import { decodeTurn, distinctCalls } from "./turn.js";

/** Where a toolset keeps the way to its session. Registered, so that a bridge from another build finds it too. */
export const SESSION = Symbol.for("toolwire.session");

/** One conversation. If `current` gives new tools, what was loaded carries over. */
export function openToolset(current: () => Shared, permissions: Permissions, loaded: readonly string[] = []): Toolset {
  let latest = new Session(current(), permissions, loaded);
  const session = (): Session => {
    if (latest.shared !== current())
      latest = new Session(current(), permissions, [...latest.loaded, ...latest.missing]);
    return latest;
  };
  const { envelope } = latest.shared.provider;
  const find = ({ server, name }: NamedTool): ConvertedTool => {
    const tool = session().get(current().catalog.wireNameOf(server, String(name))) ?? session().searchTool;
    if (tool && tool.server === server && tool.name === name) return tool;
    const where = server === undefined ? "" : ` on server ${quote(server)}`;
    throw new ToolwireError("unknown-tool", `This toolset has no tool named ${quote(String(name))}${where}.`);
  };

  const toolset: Toolset = {
    get tools() {
      return session().tools;
    },
    get notes() {
      return session().notes;
    },
    get loaded() {
      return session().loaded;
    },
    list: () => session().allowed.map(infoOf),
    decode(call) {
      requireOption(isObject(call), "decode takes { name, arguments }.");
      return decodeCall(session(), call);
    },
    encode(call) {
      requireOption(isObject(call), "encode takes { server?, name, arguments }.");
      const tool = find(call);
      return { name: tool.wireName, arguments: encodeArguments(tool, call.arguments) };
    },
    calls: (response) => distinctCalls(decodeTurn(session(), envelope.read(response))),
    run: <Kind extends Call>(call: Kind, execute: Execute<string | undefined>, options: RunOptions = {}) =>
      runCall({ session, execute }, call, options) as Promise<Outcome<Kind>>,
    reply(outcomes) {
      const areOutcomes = Array.isArray(outcomes) && outcomes.every((outcome) => isObject(outcome?.call));
      requireOption(areOutcomes, "reply takes an array of { call, result? }.");
      return outcomes.length === 0 ? [] : envelope.reply(toAnswers(session(), outcomes));
    },
    async dispatch(response, execute, options = {}) {
      const listings = decodeTurn(session(), envelope.read(response));
      return toolset.reply(await runListed(listings, (calls) => runAll(session, calls, execute, options)));
    },
    step: (response, execute, options = {}) =>
      takeStep(session(), response, (calls) => runAll(session, calls, execute, options), toolset.reply),
    choice: (choice) => toolChoice(session(), choice, find),
    search: (query, options) => searchCards(session(), query, options),
    find: (query, options) => findCards(session, query, options),
    load: (keys) => loadKeys(session(), keys),
    fork(options = {}) {
      requireKnownKeys(options, ["loaded", "allow", "fixed"], "fork's options");
      requireNames(options.loaded, "loaded");
      const narrower =
        options.allow === undefined && options.fixed === undefined
          ? permissions
          : new Permissions(options, permissions);
      if (narrower !== permissions) requireFixable(narrower, current());
      const { defined } = current();
      // What the parent had loaded and the fork may not use is no mistake, so it gets no note.
      const isAllowed = (name: string): boolean =>
        narrower.accessTo(defined).allowed.has(defined.get(name) as ConvertedTool);
      return openToolset(current, narrower, options.loaded ?? session().loaded.filter(isAllowed));
    },
  };
  return Object.defineProperty(toolset, SESSION, { value: session });
}

/** Throws for a fixed value that cannot be set. If a later refresh brings such a tool, it is left out, with a note. */
export function requireFixable(permissions: Permissions, { defined }: Shared): void {
  const [fault] = permissions.accessTo(defined).faults;
  if (fault) throw new ToolwireError("invalid-option", describeNote(fault));
}
