import { describe, expect, it } from "vitest";
import { JPEG, PNG, png } from "../support/images.js";
import { faultsIn, transcriptOf } from "./judge.js";
import { calls, PDF, results, spell, user } from "./spell.js";
import { codesOf, move, PLAIN, sideNamed } from "./support.js";

const asUser = (...content) => [{ role: "user", content }];
const imageAt = (url) => ({ type: "image_url", image_url: { url } });
const withResult = (result) => [
  user("Go."),
  calls({ id: "a", name: "get_weather", args: {} }),
  results({ id: "a", name: "get_weather", ...result }),
];

describe.each(PLAIN.filter(({ api }) => api !== "anthropic"))("through $label and back,", ({ label }) => {
  const roundTrip = (given) => move(move(given, "Anthropic", label).history, label, "Anthropic").history;

  it.each(["image", "pdf"])("a user's %s keeps its bytes", (media) => {
    const given = spell("anthropic", [user("Look.", media)]);
    expect(roundTrip(given)).toMatchObject(given);
  });

  it("an image stays in its result", () => {
    const given = spell("anthropic", withResult({ text: "A map.", media: "image" }));
    expect(roundTrip(given).slice(1)).toEqual(given.slice(1));
  });

  it("an error keeps its flag and its text", () => {
    const [, , { content }] = roundTrip(spell("anthropic", withResult({ text: "Error: 404", isError: true })));
    expect(content).toMatchObject([{ is_error: true, content: [{ text: "Error: 404" }] }]);
  });
});

it.each([
  ["Converse", undefined, { content: [{ text: "Error: line 1 of the log" }] }],
  ["Converse Mistral", "success", { content: [{ text: "Error: line 1 of the log" }] }],
  ["Converse Mistral", undefined, { content: [{ text: "line 1 of the log" }], is_error: true }],
])("on %s, a result that opens with Error: and has the status %s", (label, status, { content, is_error }) => {
  const given = spell("converse", withResult({ text: "Error: line 1 of the log" }));
  given[2].content[0].toolResult.status = status;
  const [result] = move(given, label, "Anthropic").history[2].content;
  expect([result.content[0].text, result.is_error]).toEqual([content[0].text, is_error]);
});

describe("media", () => {
  it("are typed by their own bytes", () => {
    const { history } = move(asUser(imageAt(`data:image/png;base64,${JPEG}`)), "Chat", "Anthropic");
    expect(history[0].content[0].source).toEqual({ type: "base64", media_type: "image/jpeg", data: JPEG });
  });

  it.each([
    ["too large", imageAt(`data:image/png;base64,${png(9000, 1)}`), /image \(image\/png\) left out: it is too large/],
    [
      "of a type that is not taken",
      { type: "input_audio", input_audio: { data: "AAAA", format: "wav" } },
      /audio .* left out/,
    ],
    ["stored with the provider", { type: "file", file: { file_id: "file-1" } }, /file left out: it is stored/],
    [
      "plain text",
      { type: "file", file: { filename: "a.txt", file_data: `data:text/plain;base64,${btoa("Hi")}` } },
      /"a.txt"\]\nHi$/,
    ],
  ])("that are %s become text, with a note", (_, part, pattern) => {
    const { history, notes } = move(asUser(part), "Chat", "Anthropic");
    expect(history).toEqual(asUser({ type: "text", text: expect.stringMatching(pattern) }));
    expect(notes).toMatchObject([{ index: 0 }]);
  });

  it("are counted over the whole history, and the oldest go", () => {
    const given = Array.from({ length: 102 }, () => asUser(imageAt(`data:image/png;base64,${PNG}`))).flat();
    const { history, notes } = move(given, "Chat", "Anthropic");
    expect([transcriptOf("anthropic", history).media, codesOf(notes)]).toEqual([100, ["0 as-text", "1 as-text"]]);
  });

  it("at a URL stay links where the API fetches them", () => {
    const url = "https://example.com/cat.png";
    const to = (label) => move(asUser(imageAt(url)), "Chat", label);
    expect(to("Anthropic")).toEqual({ history: asUser({ type: "image", source: { type: "url", url } }), notes: [] });
    expect(to("Converse")).toMatchObject({
      history: asUser({ text: `[image at ${url}]` }),
      notes: [{ code: "as-text" }],
    });
  });

  it("get names and a text on Bedrock", () => {
    const file = {
      type: "file",
      file: { filename: "Q3  résumé.v2.pdf", file_data: `data:application/pdf;base64,${PDF}` },
    };
    const { history, notes } = move(asUser(file, file), "Chat", "Converse");
    expect(history[0].content.map(({ document, text }) => text ?? document.name)).toEqual([
      "Q3 r sum v2 pdf (0-0)",
      "Q3 r sum v2 pdf (0-1)",
      "[document attached]",
    ]);
    expect([faultsIn(sideNamed("Converse"), history), codesOf(notes)]).toEqual([[], ["0 invented"]]);
  });

  it.each([
    ["base64", PNG],
    ["a Uint8Array", Uint8Array.from(Buffer.from(PNG, "base64"))],
    ["a Buffer", Buffer.from(PNG, "base64")],
  ])("of Converse are read after %s went through JSON", (_, bytes) => {
    const stored = JSON.parse(JSON.stringify(asUser({ image: { format: "png", source: { bytes } } })));
    expect(move(stored, "Converse", "Gemini").history[0].parts).toEqual([
      { inlineData: { mimeType: "image/png", data: PNG } },
    ]);
  });
});

describe("text", () => {
  it("that citations or a stream cut up is whole again", () => {
    const cited = [
      {
        role: "assistant",
        content: [
          { type: "text", text: "It is" },
          { type: "text", text: " " },
          { type: "text", text: "4.", citations: [{}] },
        ],
      },
    ];
    const chunks = ["It i", "s", " 4."].map((text) => ({ role: "model", parts: [{ text }] }));
    const history = [{ role: "assistant", content: "It is 4." }];
    expect(move(cited, "Anthropic", "Chat")).toEqual({
      history,
      notes: [{ index: 0, code: "dropped", message: 'The field "citations" is dropped.' }],
    });
    expect(move(chunks, "Gemini", "Chat")).toEqual({ history, notes: [] });
  });

  it.each([
    [
      "Anthropic",
      {
        role: "user",
        content: [{ type: "search_result", title: "T", source: "S", content: [{ type: "text", text: "Kept" }] }],
      },
    ],
    ["Anthropic", { role: "user", content: [{ type: "document", source: { type: "text", data: "Kept" } }] }],
    ["Anthropic", { role: "assistant", content: [{ type: "compaction", content: "Kept" }] }],
    ["Gemini", { role: "model", parts: [{ executableCode: { code: "Kept" } }] }],
    ["Chat", { role: "assistant", content: null, refusal: "Kept" }],
    ["Converse", { role: "user", content: [{ guardContent: { text: { text: "Kept" } } }] }],
  ])("in a block of %s's own is kept: %j", (label, entry) => {
    const { history, notes } = move([entry], label, "Responses");
    expect([history[0].content, codesOf(notes)]).toEqual([expect.stringContaining("Kept"), ["0 as-text"]]);
  });

  it.each([
    ["Responses", { type: "hologram_call" }],
    ["Responses", { id: "msg_1" }],
    ["Chat", { role: "user", content: [{ type: "hologram" }] }],
    ["Anthropic", { role: "user", content: [{ type: "hologram" }] }],
    ["Gemini", { parts: [{ hologram: {} }] }],
    ["Converse", { role: "user", content: [{ hologram: {} }] }],
  ])("in a block that %s may add one day is dropped, with a note", (label, entry) => {
    expect(move([entry], label, "Kimi")).toMatchObject({ history: [], notes: [{ index: 0, code: "dropped" }] });
  });

  it("is made up for an empty result", () => {
    const { history, notes } = move(spell("chat", withResult({ text: "" })), "Chat", "Responses");
    expect([history[2].output, codesOf(notes)]).toEqual(["(no output)", ["2 invented"]]);
  });

  it("that the Responses API has no room for is cut, with a note", () => {
    const { notes } = move(spell("chat", withResult({ text: "x".repeat(11e6) })), "Chat", "Responses");
    expect(codesOf(notes)).toEqual(["2 dropped"]);
  });
});

it("reads Gemini's history as Python stores it, and a response of any shape", () => {
  const given = [
    {
      role: "model",
      parts: [{ text: null, function_call: { id: null, name: "get_weather", args: { city: "Oslo" } } }],
    },
    { role: "user", parts: [{ text: null, function_response: { name: "get_weather", response: { degrees_c: 4 } } }] },
  ];
  expect(transcriptOf("chat", move(given, "Gemini", "Chat").history).calls).toEqual([
    { name: "get_weather", args: { city: "Oslo" }, result: '{"degrees_c":4}', isError: false },
  ]);
});
