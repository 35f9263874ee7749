import { requireKnownKeys, requireNames, requireOption, requireType, ToolwireError } from "../base/errors.js";
import { isObject } from "../base/json.js";
import { describeNote, type Note } from "../base/notes.js";
import type { Catalog } from "../catalog/catalog.js";
import { infoOf } from "../catalog/tool-info.js";
import type { ListedCall } from "../messages/turn.js";
import type { ConvertedTool } from "../tool/convert.js";
import { encodeArguments } from "../tool/decode.js";
import { implementationOf } from "../tool/local.js";
import type { Call, Execute, Outcome, ProgressOptions, Step } from "./call.js";
import { toolChoice } from "./choice.js";
import { decodeCall, requireTool, turnOf } from "./decode.js";
import { Offer } from "./offer.js";
import type { ForkOptions } from "./options.js";
import { Permissions } from "./permissions.js";
import { replyTo } from "./reply.js";
import { type Run, runCall, runCalls } from "./run.js";
import { findCards, loadKeys, searchCards } from "./search.js";
import type { Settings } from "./settings.js";
import { openStream, type ResponseStream } from "./stream.js";
import type { Toolset } from "./types.js";

/** Where a toolset's tools come from. A connected toolset has all of these, and a plain one only the first. */
export interface Source {
  catalog(): Catalog;
  /** What went wrong in listing the tools. */
  notes?(): Note[];
  refresh?(): Promise<void>;
  execute?(options: ProgressOptions<string | undefined>): Execute<string | undefined>;
}

/** What histories, bridges and the gateway use of a toolset, beyond its public members. */
export interface Conversation {
  offer(): Offer;
  /** From the arguments that follow a call or a response. Throws `invalid-option` for a mistake in them. */
  prepare(rest: unknown[], known: readonly string[]): Run;
}

/** Registered, so that a bridge from another build finds it too. */
const CONVERSATION = Symbol.for("toolwire.conversation");

const RUN_OPTIONS = ["signal", "around"];
const STEP_OPTIONS = [...RUN_OPTIONS, "concurrency", "other"];

/** One conversation. Its members are closures, so each works when it is taken off the toolset. */
export function openToolset(source: Source, settings: Settings, loaded?: readonly string[], isFork = false): Toolset {
  let latest = new Offer(source.catalog(), settings, loaded);
  const [fault] = latest.permitted.faults;
  if (fault) throw new ToolwireError("invalid-option", describeNote(fault));
  if (!isFork) latest.requireRoom();

  /** After a refresh, what was loaded carries over. */
  function offer(): Offer {
    const catalog = source.catalog();
    if (latest.catalog !== catalog) latest = new Offer(catalog, settings, [...latest.loaded, ...latest.missing]);
    return latest;
  }

  async function step(response: unknown, ...rest: unknown[]): Promise<Step> {
    const run = prepare(rest, STEP_OPTIONS);
    const turn = turnOf(offer(), response);
    // A call runs under the id that the history has for it, and its reply repeats that id and name.
    const calls = turn.calls.map((call) => ({ ...call, id: call.kept.id }));
    const outcomes = (await runListed(run, calls)).map((outcome, index) => {
      const { id, name } = (calls[index] as ListedCall).kept;
      return { ...outcome, call: { ...outcome.call, ...(id && { id }), wireName: name } };
    });
    return { status: turn.status, items: [...turn.items, ...replyTo(offer(), outcomes), ...turn.closing], outcomes };
  }

  /** Gives each listing an outcome. A call that is listed twice runs once. */
  async function runListed(run: Run, listed: ListedCall[]): Promise<Outcome[]> {
    const ran = (await runCalls(run, decodeEach(listed))).values();
    const outcomes: Outcome[] = [];
    for (const { repeats } of listed)
      outcomes.push((repeats === undefined ? ran.next().value : outcomes[repeats]) as Outcome);
    return outcomes;
  }

  function decodeEach(listed: ListedCall[]): Call[] {
    return listed.filter(({ repeats }) => repeats === undefined).map((call) => decodeCall(offer(), call));
  }

  function prepare(rest: unknown[], known: readonly string[]): Run {
    const [execute, options = {}, misplaced] = (source.execute ? [undefined, ...rest] : rest) as [
      Run["execute"],
      Partial<Run>?,
      unknown?,
    ];
    // Where a plain toolset has its options. Ignored, an `around` there would approve every call.
    requireOption(
      !source.execute || !isObject(misplaced),
      "A connected toolset takes no execute, so its options come one place earlier.",
    );
    requireKnownKeys(options, source.execute ? [...known, "onProgress"] : known, "The last argument");
    const { concurrency = 1, signal, around, other } = options;
    requireOption(
      concurrency === Infinity || (Number.isInteger(concurrency) && concurrency >= 1),
      "concurrency must be a whole number, 1 or more.",
    );
    for (const name of ["around", "other", "onProgress"]) requireType(Reflect.get(options, name), "function", name);
    const isNeeded = (): boolean =>
      !source.execute &&
      !offer()
        .allowed()
        .every((tool) => implementationOf(tool.source));
    requireOption(
      typeof execute === "function" || (execute === undefined && !isNeeded()),
      "execute must be a function that sends a call to its server.",
    );
    return {
      offer,
      execute: source.execute?.(options as ProgressOptions<string | undefined>) ?? execute,
      concurrency,
      signal,
      around,
      other,
    };
  }

  function fork(options: ForkOptions = {}): Toolset {
    requireKnownKeys(options, ["loaded", "allow", "fixed"], "fork's options");
    requireNames(options.loaded, "loaded");
    const permissions = new Permissions(options, settings.permissions);
    // What the parent had loaded and the fork may not use is no mistake, so it gets no note.
    const { catalog, loaded } = offer();
    const { tools } = permissions.applyTo(catalog);
    const inherited = [...loaded].filter((name) => tools?.has(catalog.everListed.get(name) as ConvertedTool) !== false);
    return openToolset(source, { ...settings, permissions }, options.loaded ?? inherited, true);
  }

  const toolset: Toolset = {
    get tools() {
      return offer().definitions();
    },
    get notes() {
      return [...offer().notes(), ...(source.notes?.() ?? [])];
    },
    get loaded() {
      return [...offer().loaded];
    },
    step,
    stream: (events) => openStream(offer(), events) as ResponseStream<never>,
    fork,
    ...(source.refresh && { refresh: source.refresh }),
    list: () => offer().allowed().map(infoOf),
    decode(call) {
      requireOption(isObject(call), "decode takes { name, arguments }.");
      return decodeCall(offer(), call);
    },
    encode(call) {
      requireOption(isObject(call), "encode takes { server?, name, arguments }.");
      const tool = requireTool(offer(), call);
      return { name: tool.wireName, arguments: encodeArguments(tool, call.arguments) };
    },
    calls: (response) => decodeEach(turnOf(offer(), response).calls),
    async run<Kind extends Call>(call: Kind, ...rest: unknown[]) {
      const run = prepare(rest, RUN_OPTIONS);
      requireOption(typeof call?.ok === "boolean", "run takes a call from calls or decode.");
      return (await runCall(run, call)) as Outcome<Kind>;
    },
    reply(outcomes) {
      const areOutcomes = Array.isArray(outcomes) && outcomes.every((outcome) => isObject(outcome?.call));
      requireOption(areOutcomes, "reply takes an array of { call, result? }.");
      return replyTo(offer(), outcomes);
    },
    async dispatch(response, ...rest: unknown[]) {
      const outcomes = await runListed(prepare(rest, STEP_OPTIONS), turnOf(offer(), response).calls);
      return replyTo(offer(), outcomes);
    },
    choice: (choice) => toolChoice(offer(), choice),
    search: (query, options) => searchCards(offer(), query, options),
    find: (query, options) => findCards(offer, query, options),
    load: (keys) => loadKeys(offer(), keys),
  };
  return Object.defineProperty(toolset, CONVERSATION, { value: { offer, prepare } satisfies Conversation });
}

/** Throws `invalid-option` for anything but a toolset. */
export function conversationOf(toolset: object): Conversation {
  const conversation = (toolset as { [CONVERSATION]?: Conversation } | undefined)?.[CONVERSATION];
  requireOption(conversation, "Expected a toolset from createToolset or connectToolset.");
  return conversation;
}
