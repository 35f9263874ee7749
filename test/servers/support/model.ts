// A one-layer Llama with random weights, which has learnt nothing and is nudged into calling tools.
// Its attention and feed-forward are zero, so the next token depends on the last alone.
import { createRandom } from "../../support/random.js";
import { toGguf } from "./gguf.js";

const WIDTH = 32;
/** A logit that leaves nothing to chance. */
const SURE = 40;
const TOKEN_TYPES = { normal: 1, unknown: 2, control: 3, userDefined: 4, byte: 6 };

const ASSISTANT = "<|assistant|>";
const CALL = "<tool_call>";
const END = "</s>";

/** The id of the token that ends a turn. */
export const END_TOKEN = 2;

const byte = (code) => `<0x${code.toString(16).toUpperCase().padStart(2, "0")}>`;
const character = (text) => byte(text.charCodeAt(0));
const filled = (length, make) => Array.from({ length }, (_, at) => make(at));

/** What follows any other token: it closes strings, objects and calls soon, and stops where it may. */
const HABITS = {
  [END]: SURE,
  [character('"')]: 6,
  [character("}")]: 4,
  [character("]")]: 4,
  [character(",")]: 4,
  [character("<")]: 5,
  // Half of a UTF-8 character is no text.
  ...Object.fromEntries(filled(128, (at) => [byte(128 + at), -SURE])),
};

/**
 * With no `utterances` it opens a call, and leaves the rest to chance and the server's grammar.
 * Ollama has no grammar for calls, so there each utterance is one token, and a turn is one of them, picked by chance.
 */
export function createModel(utterances: string[] = []): Buffer {
  const vocabulary = [
    ["<unk>", "unknown"],
    ["<s>", "control"],
    [END, "control"],
    ...filled(256, (code) => [byte(code), "byte"]),
    ["▁", "normal"],
    ...[ASSISTANT, CALL, ...utterances].map((token) => [token, "userDefined"]),
  ];
  const tokens = vocabulary.map(([token]) => token);
  const bytesOnly = Object.fromEntries(vocabulary.map(([token, type]) => [token, type === "byte" ? 0 : -SURE]));
  const surely = (choices) => Object.fromEntries(choices.map((token) => [token, SURE]));
  // The logits that follow a token. The first dimensions of an embedding pick the row, and the others are noise.
  const rows = [
    { after: ASSISTANT, logits: surely(utterances.length > 0 ? utterances : [CALL]) },
    { after: CALL, logits: surely([character("\n")]) },
    { logits: { ...bytesOnly, ...HABITS } },
  ];
  const random = createRandom(1);
  const noise = () => filled(WIDTH - rows.length, () => (random.below(2001) - 1000) / 10_000);
  const rowOf = (token) => rows.find(({ after = token }) => after === token);
  const embedding = (token) => [...rows.map((row) => Number(row === rowOf(token))), ...noise()];
  // Normalizing makes a vector of length 1 longer by this root.
  const output = (token) => [...rows.map(({ logits }) => (logits[token] ?? 0) / Math.sqrt(WIDTH)), ...noise()];

  const ones = filled(WIDTH, () => 1);
  const zeros = filled(WIDTH, () => filled(WIDTH, () => 0));
  const layer = ["attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"];
  return toGguf(
    {
      "general.architecture": ["string", "llama"],
      "llama.context_length": ["uint32", 131_072],
      "llama.embedding_length": ["uint32", WIDTH],
      "llama.feed_forward_length": ["uint32", WIDTH],
      "llama.block_count": ["uint32", 1],
      "llama.attention.head_count": ["uint32", 1],
      "llama.attention.layer_norm_rms_epsilon": ["float32", 1e-5],
      "tokenizer.ggml.model": ["string", "llama"],
      "tokenizer.ggml.tokens": ["string", tokens],
      "tokenizer.ggml.token_type": ["int32", vocabulary.map(([, type]) => TOKEN_TYPES[type])],
    },
    {
      "token_embd.weight": tokens.map(embedding),
      "output.weight": tokens.map(output),
      "output_norm.weight": ones,
      "blk.0.attn_norm.weight": ones,
      "blk.0.ffn_norm.weight": ones,
      ...Object.fromEntries(layer.map((name) => [`blk.0.${name}.weight`, zeros])),
    },
  );
}
