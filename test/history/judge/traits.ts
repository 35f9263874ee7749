// Which rules hold for a request, by its API, its vendor and its model.

const MB = 1024 * 1024;
const IDS = {
  responses: /^.{1,64}$/,
  chat: /^.{1,40}$/,
  anthropic: /^[\w-]+$/,
  gemini: /^/,
  converse: /^[\w-]{1,64}$/,
  interactions: /./,
  ollama: /./,
};
const OWN_VENDOR = {
  responses: "openai",
  chat: "openai",
  anthropic: "anthropic",
  gemini: "google",
  interactions: "google",
};

const OPENAI_MEDIA = { images: 1500, pdfBytes: 50 * MB, requestBytes: 512 * MB };
// Anthropic counts an image's base64, and 100 images or pages on a model with a context of 200,000 tokens.
const CLAUDE_MEDIA = { images: 100, imageBytes: 7.5 * MB, pixels: 8000, pages: 100, requestBytes: 32 * MB };
const GEMINI_MEDIA = { images: 3600, imageBytes: 7 * MB, pdfBytes: 50 * MB, pages: 1000, requestBytes: 100 * MB };
const CONVERSE_MEDIA = { imageBytes: 3.75 * MB, pixels: 8000, pdfBytes: 4.5 * MB };

/** A trait that the target states itself is taken as it is. */
export function traitsOf({ api, vendor = OWN_VENDOR[api], model, ...stated }) {
  const is = (pattern) => pattern.test(model ?? "");
  const isOpenai = vendor === "openai" || vendor === "azure";
  const isClaude = api === "anthropic" || is(/claude/);
  const isGemini = api === "gemini" || is(/gemini/);
  const isMistral = vendor === "mistral" || is(/mistral/);
  const takesAnyId = (api === "chat" && !isOpenai) || is(/kimi/);
  const wantsNineLetters = vendor === "mistral" || (api === "converse" && isMistral && !is(/pixtral/));
  return {
    api,
    model,
    isOpenai,
    isClaude,
    ids: wantsNineLetters ? /^[a-zA-Z0-9]{9}$/ : takesAnyId ? /./ : IDS[api],
    takesNullArguments: vendor === "groq",
    // Mistral's own API is recorded as taking that order.
    noUserAfterResult: (isMistral && vendor !== "mistral") || (api === "converse" && is(/llama/)),
    noSystemAfterModel: isMistral,
    systemOnlyFirst: is(/qwen/i),
    outputsFollowCalls: api === "responses" && vendor === "deepseek",
    opensWithUser: api === "converse" && !!model && !is(/claude|qwen/),
    endsWithUser: is(/claude-\w+-(4[.-][6-9]|[5-9])/) || is(/gemini-(3\.[5-9]|[4-9])/),
    signsCalls: is(/gemini-[3-9]/) && (vendor === "google" || vendor === "vertex"),
    resultsInOrder: api === "gemini" && !is(/gemini-2/),
    needsReasoningContent: api === "chat" && (vendor === "deepseek" || vendor === "moonshot"),
    refusesExtras: vendor === "groq",
    media: {
      ...(isClaude ? CLAUDE_MEDIA : isGemini ? GEMINI_MEDIA : isOpenai ? OPENAI_MEDIA : {}),
      ...(api === "converse" && CONVERSE_MEDIA),
    },
    ...stated,
  };
}
