import { requireOneOf } from "../../../src/base/errors.js";
import { schemaNote } from "../../../src/base/notes.js";
import { quote } from "../../../src/base/text.js";
import { hashedId } from "../../../src/messages/calls.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { type Content, toBytes } from "../../../src/results/content.js";
import { combineDialects } from "../../../src/wire/dialect.js";
import { ANTHROPIC_STRICT } from "../../anthropic/dialects.js";
import { contentOf } from "../../content.js";
import type { Field } from "../../envelope.js";
import { BEDROCK_MEDIA } from "../../media.js";
import { type ProfileOptions, requireOptions, withOptions } from "../../rules.js";
import {
  type BedrockFamily,
  bedrockFamilies,
  bedrockFamilyOf,
  CONVERSE,
  type ConverseRules,
  converseRules,
  IMAGES,
} from "../families.js";
import { converseMessages, type DOCUMENT_TYPES } from "./messages.js";
import { type JoinedOutput, joinEvents } from "./stream.js";

interface Tool {
  toolSpec: { name: string; description?: string; inputSchema: { json: { type: "object" } }; strict?: true };
}

type ImageFormat = "png" | "jpeg" | "gif" | "webp";

type Block =
  | { text: string }
  | { image: { format: ImageFormat; source: { bytes: Uint8Array } } }
  | { document: { format: "pdf"; name: string; source: { bytes: Uint8Array } } };

interface ToolResult {
  toolUseId: string;
  content: Block[];
  status?: "error";
}

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type EntryBlock =
  | Block
  | { toolResult: ToolResult }
  | { document: { format: keyof typeof DOCUMENT_TYPES; name: string; source: { bytes: Uint8Array } } }
  | { toolUse: { toolUseId: string; name: string; input: { [key: string]: Json } } };

type MessageOf<Given> = Given extends { output?: unknown } ? Field<Field<Given, "output">, "message"> : never;
type Nothing = Record<string, never>;

/** The types of Bedrock's Converse API, as in `Toolset<BedrockConverse>`. */
export interface BedrockConverse {
  definition: Tool;
  tool: Tool;
  response: { output: { message?: object | undefined } | undefined; stopReason?: string | undefined };
  reply: { role: "user"; content: { toolResult: ToolResult }[] };
  /** For `outputConfig.textFormat`. */
  format: { type: "json_schema"; structure: { jsonSchema: { name: string; schema: string } } };
  nativeTool: never;
  nativeReply: never;
  /** The `ModelErrorException` over a call that did not form. */
  failure: { name: "ModelErrorException"; message: string };
  given: unknown;
  joined: JoinedOutput<this["given"]>;
  turn: MessageOf<this["given"]>;
  message: { role: "user" | "assistant"; content: { text: string }[] };
  entry: { role: "user" | "assistant"; content: EntryBlock[] };
  choice: { auto: Nothing } | { any: Nothing } | { tool: { name: string } };
}

function envelopeFor({ mediaTypes, hasStatus }: ConverseRules): Envelope<BedrockConverse> {
  const toResult = (answer: Answer): ToolResult => {
    const { id = "", isError } = answer;
    // An error holds text only, as on Anthropic's own API.
    const content = contentOf(answer, isError ? [] : mediaTypes).flatMap((piece, index) =>
      toBlocks(piece, `${id} ${index}`),
    );
    return { toolUseId: id, content, ...(isError && hasStatus && { status: "error" }) };
  };
  return {
    define: ({ name, description, parameters: json, strict }) => ({
      toolSpec: { name, ...(description && { description }), inputSchema: { json }, ...(strict && { strict }) },
    }),
    list: (definitions) => [...definitions],
    messages: converseMessages(),
    join: joinEvents,
    say: (text) => ({ role: "user", content: [{ text }] }),
    choice: (choice) =>
      typeof choice === "object"
        ? { tool: choice }
        : { auto: { auto: {} }, required: { any: {} }, none: undefined }[choice],
    flagsErrors: hasStatus,
    mediaTypes,
    mediaLimits: BEDROCK_MEDIA,
    reply: (answers) => [{ role: "user", content: answers.map((answer) => ({ toolResult: toResult(answer) })) }],
  };
}

/** `place` tells this piece from all others in the conversation. */
function toBlocks(piece: Content, place: string): Block[] {
  if (typeof piece === "string") return [{ text: piece }];
  const source = { bytes: toBytes(atob(piece.data)) };
  if (piece.mimeType !== "application/pdf")
    return [{ image: { format: piece.mimeType.replace("image/", "") as ImageFormat, source } }];
  // "Messages can't contain duplicate document names", and a document needs a text beside it.
  const name = `result ${hashedId(place)}`;
  return [{ text: `[${piece.label} attached]` }, { document: { format: "pdf", name, source } }];
}

/** Of the models on Bedrock, only Claude has published rules for it. */
const CLAUDE_OUTPUT: Envelope<BedrockConverse>["output"] = {
  format: (schema, name) => ({
    type: "json_schema",
    structure: { jsonSchema: { name, schema: JSON.stringify(schema) } },
  }),
  dialect: ANTHROPIC_STRICT,
};

/** The options of `bedrockConverse`. */
export interface BedrockOptions extends ProfileOptions {
  /** The request's `modelId`. Schemas and results follow its family's rules. */
  model?: string | undefined;
  /** The family, where the id does not tell it, as an ARN may not. It beats `model`. */
  family?: BedrockFamily | undefined;
  /** Constrains the model to valid calls. Only Claude has it. */
  strict?: boolean | undefined;
}

/**
 * Amazon Bedrock's Converse API. A toolset's `tools` is `toolConfig.tools`.
 *
 * @example
 * createToolset(tools, bedrockConverse({ model: "us.amazon.nova-pro-v1:0" }));
 */
export function bedrockConverse(options: BedrockOptions = {}): Profile<BedrockConverse> {
  requireOptions(options, ["model", "family", "strict"], "bedrockConverse");
  const { model = "", strict } = options;
  requireOneOf(options.family, bedrockFamilies(), "family");
  const family = options.family ?? bedrockFamilyOf(model);
  const own = converseRules(family, model);
  const unknown = `The model ${quote(model)} is not recognised, so it gets what Claude and Nova both accept, and only text in results. If it is of a known family, pass family.`;
  const rules = {
    strictDialect: "Sent without strict: on Bedrock, toolwire knows its rules only for Claude.",
    ...own,
    dialect: combineDialects(CONVERSE, own.dialect),
    strict,
    author: family ?? model,
    notes: family ? [] : [schemaNote("model-unknown", unknown)],
  };
  const mediaTypes = options.images ? [...new Set([...IMAGES, ...own.mediaTypes])] : own.mediaTypes;
  const envelope = { ...envelopeFor({ ...own, mediaTypes }), ...(own.hasOutput && { output: CLAUDE_OUTPUT }) };
  return toProfile({ name: "Bedrock Converse", envelope, ...withOptions(rules, options) });
}
