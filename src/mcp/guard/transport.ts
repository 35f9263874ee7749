import { requireKnownKeys, requireOption, requireType } from "../../base/errors.js";
import { type Limits, resolveLimits } from "../../base/limits.js";
import { describeNote, reportOnce } from "../../base/notes.js";
import { messageOf } from "../../base/text.js";
import type { Overrides } from "../../policy/overrides.js";
import { type Profile, providerOf } from "../../profile/profile.js";
import { Guard, type GuardedCall, type SendOptions } from "./guard.js";
import type { Message } from "./message.js";
import { type ImportedOverrides, readOverrides } from "./overrides-file.js";

/** A server transport of MCP SDK v1 or v2. */
export interface McpTransport {
  start(): Promise<void>;
  send(message: never, options?: never): Promise<void>;
  close(): Promise<void>;
}

/** The options of `guardTransport`. */
export interface GuardOptions<Word extends string = never> {
  /** By tool name, or `"*"`. The file that `toolwire audit --suggest` writes can be imported, or given as its text. */
  overrides?: Overrides | ImportedOverrides<Word> | string | undefined;
  /** Those on schemas and arguments. Results pass as they are. */
  limits?: Partial<Omit<Limits, "resultCharacters" | "turnCharacters">> | undefined;
  /** Lists this profile's wire schemas in place of the server's own, offered nulls included, and decodes the calls. */
  profile?: Profile | undefined;
  /** Is told what was dropped, repaired or refused, before the server gets the call. A throw goes to `onerror`. */
  onCall?: ((call: GuardedCall) => unknown) | undefined;
}

/** The members that the guard stands in for. */
interface Hooks {
  send(message: Message, options?: SendOptions): Promise<void>;
  onmessage?: ((message: Message, extra?: unknown) => void) | undefined;
  start(): Promise<void>;
}

/**
 * Normalizes each `tools/call` before the server's own validation sees it. A refusal is an `isError` result, so the
 * model can retry. What cannot be guarded passes untouched, and is reported to the server's `onerror`.
 *
 * @example
 * await server.connect(guardTransport(new StdioServerTransport()));
 */
export function guardTransport<Transport extends McpTransport, Word extends string = never>(
  transport: Transport,
  options: GuardOptions<Word> = {},
): Transport {
  requireOption(typeof transport?.send === "function", "guardTransport takes an MCP server's transport.");
  requireKnownKeys(options, ["overrides", "limits", "profile", "onCall"], "guardTransport's options");
  const { resultCharacters, turnCharacters }: Partial<Limits> = options.limits ?? {};
  requireOption(
    (resultCharacters ?? turnCharacters) === undefined,
    "The guard passes results on as they are, so it takes no limits.resultCharacters or limits.turnCharacters.",
  );
  const { profile, onCall } = options;
  requireType(onCall, "function", "onCall");
  const overrides = readOverrides(options.overrides);

  const inner = transport as unknown as Hooks & { onclose?: () => void; onerror?: (error: Error) => void };
  const onError = (error: unknown): void =>
    inner.onerror?.(error instanceof Error ? error : new Error(messageOf(error)));
  const toServer = (message: Message, extra: unknown): void => hooks.onmessage?.(message, extra);
  const guard = new Guard(
    { pass: toServer, ask: toServer, answer: (reply) => void inner.send(reply).catch(onError), onError },
    {
      overrides,
      limits: resolveLimits(options.limits),
      provider: profile === undefined ? undefined : providerOf(profile),
      onCall,
      report: reportOnce((note) => onError(new Error(`toolwire: ${describeNote(note)}`, { cause: note }))),
    },
  );
  const hooks: Hooks = {
    async send(message, sendOptions) {
      const onward = guard.fromServer(message);
      if (onward) await inner.send(onward, guard.reroute(sendOptions));
    },
    onmessage: inner.onmessage,
    // Not before: the server has set its handlers by now, and an in-memory transport keeps what comes until then.
    start() {
      const { onclose } = inner;
      inner.onclose = () => {
        guard.close();
        onclose?.();
      };
      inner.onmessage = (message, extra) => guard.fromClient(message, extra);
      return inner.start();
    },
  };
  return overlay(transport, hooks);
}

/** The SDKs look for more than the `Transport` interface names, such as the hook for OAuth scopes, so all of it shows. */
function overlay<Target extends object>(target: Target, hooks: object): Target {
  const ownerOf = (key: PropertyKey): object => (Object.hasOwn(hooks, key) ? hooks : target);
  return new Proxy(target, {
    get(_, key) {
      const value: unknown = Reflect.get(ownerOf(key), key);
      // A method must run on the transport itself, to reach its private fields and the guard's `onmessage`.
      const isMethod = typeof value === "function" && key !== "constructor" && !String(key).startsWith("on");
      return isMethod ? value.bind(ownerOf(key)) : value;
    },
    set: (_, key, value) => Reflect.set(ownerOf(key), key, value),
  });
}
