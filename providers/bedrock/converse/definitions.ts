import { hashedId } from "../../../src/messages/calls.js";
import { type Answer, type Envelope, type Profile, toProfile } from "../../../src/profile/profile.js";
import { type Content, toBytes } from "../../../src/results/content.js";
import { ANTHROPIC_STRICT } from "../../anthropic/dialects.js";
import { contentOf, type Field, type PlainApi } from "../../envelope.js";
import { BEDROCK_MEDIA } from "../../media.js";
import { type BedrockOptions, type ConverseRules, rulesFor } from "../families.js";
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

/** The types of Bedrock's Converse API, as in `Toolset<BedrockConverse>`. `step` also takes the error over a malformed call. */
export interface BedrockConverse extends PlainApi<{ name: "ModelErrorException"; message: string }> {
  definition: Tool;
  tool: Tool;
  response: { output: { message?: object | undefined } | undefined; stopReason?: string | undefined };
  reply: { role: "user"; content: { toolResult: ToolResult }[] };
  /** For `outputConfig.textFormat`. */
  format: { type: "json_schema"; structure: { jsonSchema: { name: string; schema: string } } };
  joined: JoinedOutput<this["given"]>;
  turn: MessageOf<this["given"]>;
  message: { role: "user" | "assistant"; content: { text: string }[] };
  entry: { role: "user" | "assistant"; content: EntryBlock[] };
  choice: { auto: Nothing } | { any: Nothing } | { tool: { name: string } };
}

/** Of the models on Bedrock, only Claude has published rules for it. */
const CLAUDE_OUTPUT: Envelope<BedrockConverse>["output"] = {
  format: (schema, name) => ({
    type: "json_schema",
    structure: { jsonSchema: { name, schema: JSON.stringify(schema) } },
  }),
  dialect: ANTHROPIC_STRICT,
};

function envelopeFor({ mediaTypes, hasStatus, hasOutput }: ConverseRules): Envelope<BedrockConverse> {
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
    ...(hasOutput && { output: CLAUDE_OUTPUT }),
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

/**
 * Amazon Bedrock's Converse API. A toolset's `tools` is `toolConfig.tools`.
 *
 * @example
 * createToolset(tools, bedrockConverse({ model: "us.amazon.nova-pro-v1:0" }));
 */
export function bedrockConverse(options: BedrockOptions = {}): Profile<BedrockConverse> {
  const rules = rulesFor(options);
  return toProfile({ name: "Bedrock Converse", envelope: envelopeFor(rules), ...rules });
}
