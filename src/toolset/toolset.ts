import { requireOption } from "../base/errors.js";
import { isObject } from "../base/json.js";
import type { Note } from "../base/notes.js";
import { quote } from "../base/text.js";
import type { Catalog } from "../catalog/catalog.js";
import { infoOf } from "../catalog/tool-info.js";
import type { Profile } from "../profile/profile.js";
import { encodeArguments } from "../tool/decode.js";
import { implementationOf } from "../tool/local.js";
import type { ParsedTool } from "../tool/parse.js";
import type { Call, Execute, Outcome, ProgressOptions, Step } from "./call.js";
import { toolChoice } from "./choice.js";
import { decodeCall, decodeTurn, type OpenTurn, requireTool, type Task } from "./decode.js";
import { withChecksums } from "./edits.js";
import { Offer } from "./offer.js";
import { type ForkOptions, validateForkOptions, validateRunOptions } from "./options.js";
import { fromPending, toPending } from "./pending.js";
import { requireFixable } from "./permissions.js";
import { answersNowTo, answersTo, writeReplies } from "./reply.js";
import { needsApproval, type Run, runTasks } from "./run.js";
import { findCards, loadKeys, searchCards } from "./search.js";
import { forkSettings, type Settings } from "./settings.js";
import { openStream, type ResponseStream } from "./stream.js";
import type { Toolset } from "./types.js";

/** Where a toolset's tools come from. A connected toolset has all of these, and a plain one only the first. */
export interface Source {
  catalog(): Catalog;
  /** What went wrong in listing the tools. */
  notes?(): Note[];
  refresh?(): Promise<void>;
  execute?(options: ProgressOptions<string | undefined>): Execute<string | undefined>;
  /** The same source, with its calls sent through other clients. */
  through?(clients: unknown): Source;
}

/** What histories, bridges and the gateway use of a toolset, beyond its public members. */
export interface Conversation {
  offer(): Offer;
  /** From the arguments that follow a call or a response. Throws `invalid-option` for a mistake in them. */
  prepare(rest: unknown[], known: readonly string[]): Run;
}

/** Registered, so that a bridge from another build finds it too. */
const CONVERSATION = Symbol.for("toolwire.conversation");

const RUN_OPTIONS = ["signal", "around", "onOutcome"];
const STEP_OPTIONS = [...RUN_OPTIONS, "concurrency", "other"];

/** One conversation. Its members are closures, so each works when it is taken off the toolset. */
export function openToolset(source: Source, settings: Settings, loaded?: readonly string[]): Toolset {
  let latest = new Offer(source.catalog(), settings, loaded);
  requireFixable(latest.permitted, latest.catalog);

  /** After a refresh, what was loaded carries over. */
  function offer(): Offer {
    const catalog = source.catalog();
    if (latest.catalog !== catalog) latest = new Offer(catalog, settings, [...latest.loaded, ...latest.missing]);
    return latest;
  }

  /** One turn: read the response and decode its calls, and then `finish`. */
  async function step(response: unknown, ...rest: unknown[]): Promise<Step> {
    return finish(prepare(rest, STEP_OPTIONS), decodeTurn(offer(), response, "mended"));
  }

  /** The same for a turn that waited. */
  async function resume(pending: unknown, decisions: unknown, ...rest: unknown[]): Promise<Step> {
    return finish(prepare(rest, STEP_OPTIONS), fromPending(offer(), pending, decisions));
  }

  /** Runs the calls, and writes the replies. If a call needs approval, the turn waits instead. */
  async function finish(run: Run, turn: OpenTurn): Promise<Step> {
    const { status, items, tasks, replies, closing, unanswered, container } = turn;
    await runTasks(run, tasks);
    const outcomes = replies.flatMap(({ task, id, name }) => {
      const outcome = tasks[task]?.outcome;
      if (!outcome) return [];
      // A reply repeats the id and the name that the history has for its call.
      const call = { ...outcome.call, ...(id && { id }), [outcome.call.via ? "via" : "wireName"]: name };
      return { ...outcome, call };
    });
    const shared = { outcomes, ...(container && { container }) };
    if (outcomes.length < replies.length)
      return { status: "waiting", items: [], unanswered: [], ...shared, pending: toPending(offer(), turn) };
    const written = writeReplies(offer(), await answersTo(offer(), outcomes));
    return { status, items: [...items, ...written, ...closing], unanswered, ...shared };
  }

  /** For the members that cannot wait. They throw before any call runs. */
  async function runAtOnce(run: Run, tasks: Task[], member: string): Promise<Outcome[]> {
    for (const task of settings.permissions.hasApprovals ? tasks : []) {
      requireOption(
        !(await needsApproval(run, task.call)) || run.signal?.aborted,
        `The call to ${quote(String(task.call.name))} needs approval, and ${member} cannot wait for it. Use step and resume.`,
      );
      task.decision = "unneeded";
    }
    await runTasks(run, tasks);
    return tasks.map(({ outcome }) => outcome as Outcome);
  }

  /** Reads `(execute, options)`, or on a connected toolset `(options)`. */
  function prepare(rest: unknown[], known: readonly string[]): Run {
    const [given, options = {}, misplaced] = source.execute ? [undefined, ...rest] : rest;
    // `misplaced` is where a plain toolset has its options. Ignored, an `around` there would approve every call.
    requireOption(
      !source.execute || !(typeof options === "function" || isObject(misplaced)),
      "A connected toolset routes its own calls, so it takes no execute. Leave that argument out.",
    );
    validateRunOptions(options, source.execute ? [...known, "onProgress"] : known);
    const execute = (source.execute?.(options) ?? given) as Run["execute"];
    const isLocal = ({ source }: ParsedTool): boolean => implementationOf(source) !== undefined;
    requireOption(
      typeof execute === "function" || (execute === undefined && offer().allowed().every(isLocal)),
      "execute must be a function that sends a call to its server, or undefined if all the tools are from defineTool. Options come after it.",
    );
    const { concurrency, signal, around, other, onOutcome } = options;
    return { offer, execute, concurrency, signal, around, other, onOutcome };
  }

  function fork(options: ForkOptions & { profile?: Profile; clients?: unknown } = {}): Toolset {
    validateForkOptions(options, source.through ? ["clients"] : []);
    const forked = forkSettings(settings, options);
    const { catalog, loaded } = offer();
    // What the parent had loaded and the fork may not use is no mistake, so it gets no note.
    const { tools } = forked.permissions.applyTo(catalog);
    const inherited = [...loaded].filter((name) => tools?.has(catalog.everListed.get(name) as ParsedTool) !== false);
    // Left undefined by mistake, `clients` must not fall back to the parent's.
    const own = "clients" in options ? source.through?.(options.clients) : source;
    const child = openToolset(own ?? source, forked, options.loaded ?? inherited);
    if (options.profile) conversationOf(child).offer().requireRoom();
    return child;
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
    resume: resume as Toolset["resume"],
    fork: fork as Toolset["fork"],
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
    calls: (response) => decodeTurn(offer(), response, "sent").tasks.map(({ call }) => withChecksums(call)),
    async run<Kind extends Call>(call: Kind, ...rest: unknown[]) {
      const run = prepare(rest, RUN_OPTIONS);
      requireOption(typeof call?.ok === "boolean", "run takes a call from calls or decode.");
      return (await runAtOnce(run, [{ call }], "run"))[0] as Outcome<Kind>;
    },
    reply(outcomes) {
      const areOutcomes = Array.isArray(outcomes) && outcomes.every((outcome) => isObject(outcome?.call));
      requireOption(areOutcomes, "reply takes an array of { call, result? }.");
      return writeReplies(offer(), answersNowTo(offer(), outcomes));
    },
    async dispatch(response, ...rest: unknown[]) {
      const run = prepare(rest, STEP_OPTIONS);
      const { tasks, replies } = decodeTurn(offer(), response, "sent");
      const ended = await runAtOnce(run, tasks, "dispatch");
      const outcomes = replies.map(({ task }) => ended[task] as Outcome);
      return writeReplies(offer(), await answersTo(offer(), outcomes));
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
