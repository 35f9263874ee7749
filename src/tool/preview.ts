// A call's arguments in the server's terms, while the model is still writing them.
//   {"page_size":5,"assignee":null,"filter":"{\"state\":\"op   →   { "page[size]": 5, filter: { state: "op" } }

import { parseArguments } from "../arguments/parse.js";
import { isObject, type JsonObject } from "../base/json.js";
import type { Limits } from "../base/limits.js";
import { rootKeysOf } from "../schema/properties.js";
import { type Codec, follow, type Part, UNCHANGED } from "../wire/codec.js";
import { PartialReader } from "../wire/partial.js";
import { type DecodableTool, decodePastArguments } from "./decode.js";

/** The preview of one call. Without a tool it stays empty, since nothing says what may be shown. */
export class Preview {
  /** Updated in place. */
  arguments: JsonObject = {};
  readonly #tool: DecodableTool | undefined;
  readonly #limits: Limits;
  readonly #reader: PartialReader;

  /** `codec` is for text that holds more than the tool's arguments. */
  constructor(tool: DecodableTool | undefined, limits: Limits, codec = tool?.conversion?.codec) {
    this.#tool = tool;
    this.#limits = limits;
    this.#reader = this.#readerFor(codec);
  }

  write(text: string): void {
    this.#reader.write(text);
  }

  get isUnfinished(): boolean {
    return this.#reader.isInside;
  }

  /** Shows the arguments as they are decoded, or as written if they are refused. Gives `false` if they lack their end. */
  close(sent: unknown): boolean {
    const tool = this.#tool;
    const decoded = tool && decodePastArguments(tool, sent);
    if (decoded?.ok) {
      this.arguments = decoded.arguments;
      return true;
    }
    const parsed = parseArguments(sent, this.#limits, { mends: true });
    if (!parsed.ok) return !this.isUnfinished;
    this.arguments = {};
    this.#readerFor(tool?.conversion?.codec).write(JSON.stringify(parsed.value));
    return true;
  }

  #readerFor(codec: Codec | undefined): PartialReader {
    const tool = this.#tool;
    // An undeclared key may be a fixed one in another spelling, or a wrapper around one.
    const keys = tool?.hiddenSpellings && rootKeysOf(tool.policy.document.root);
    const { argumentDepth, argumentBytes } = this.#limits;
    return new PartialReader(tool && { codec, holder: this.arguments, keys }, argumentDepth, argumentBytes);
  }
}

/** For the text of a call to `tool_call`: shows only its `name`, once that is whole. */
export const NAME_ONLY = onlyPart("name", { key: "name", codec: { ...UNCHANGED, follow: () => undefined } });

/** For the same text: shows only its `arguments`, which are an object or JSON text, as those of `tool`. */
export function argumentsOnly({ conversion, policy }: DecodableTool): Codec {
  const codec = conversion?.codec ?? UNCHANGED;
  const decode: Codec["decode"] = (wire, path, diagnostics) => {
    const parsed = parseArguments(wire, policy.limits);
    return parsed.ok ? codec.decode(parsed.value, path, diagnostics) : undefined;
  };
  const followEither: Codec["follow"] = (start) => (typeof start === "string" ? { text: codec } : follow(codec, start));
  return onlyPart("arguments", { codec: { ...UNCHANGED, decode, follow: followEither } });
}

function onlyPart(wireKey: string, part: Part): Codec {
  const partAt = (key: string): Part | undefined => (key === wireKey ? part : undefined);
  return { ...UNCHANGED, decode: () => undefined, follow: (start) => (isObject(start) ? partAt : undefined) };
}
