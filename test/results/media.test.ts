import { anthropic, gemini, openaiChat, openaiResponses } from "toolwire/providers";
import { describe, expect, it } from "vitest";
import { measureMedia } from "../../src/results/media.js";
import { gif, JPEG, PDF, PNG, pdf, png, WEBP } from "../support/images.js";
import { blob, image, replyTo, shown, words } from "./support.js";

const source = (media_type, data) => ({ type: "base64", media_type, data });

describe("an image", () => {
  it.each([
    ["a wrong type", image(PNG, "image/jpeg")],
    ["no type", image(PNG, null)],
    ["a data URL", image(`data:image/png;base64,${PNG}`)],
    ["line breaks and no padding", image(PNG.replace(/.{20}/g, "$&\r\n").replaceAll("=", ""))],
    ["the URL alphabet", image(Buffer.from(PNG, "base64").toString("base64url"))],
    ["the form of a file", blob("application/octet-stream", Buffer.from(PNG, "base64"))],
  ])("with %s is sent as what its bytes are", (_, block) => {
    expect(shown({ content: [block] })).toEqual([source("image/png", PNG)]);
  });

  it("is a JPEG or a GIF where its bytes say so", () => {
    expect(shown({ content: [image(JPEG), image(gif())] })).toEqual([
      source("image/jpeg", JPEG),
      source("image/gif", gif()),
    ]);
  });

  it.each([
    [btoa("<html>Not found</html>"), "[image (image/png) left out: its data is not an image of that type]"],
    [PNG.slice(0, 16), "[image (image/png) left out: its data is not an image of that type]"],
    ["https://example.com/a.png", "[image (image/png) left out: its data is not base64]"],
    ["data:image/png;base64,", "[image (image/png) with no data]"],
  ])("whose data is %s becomes a line of text", (data, line) => {
    expect(shown({ content: [image(data)] })).toEqual([line]);
  });

  it.each([
    ["Anthropic", anthropic, png(8000, 1), png(8001, 1), "8001 by 1 pixels where the limit is 8000 a side"],
    ["Anthropic", anthropic, PNG, png(1, 1, 4e6), "bytes where the limit is 3932160"],
    ["Gemini", gemini, png(9000, 1), png(1, 1, 7e6), "bytes where the limit is 7000000"],
    ["Responses", openaiResponses, png(6400, 4800), png(6401, 4800), "6401 by 4800 pixels"],
    ["Claude behind a gateway", () => openaiChat({ family: "claude" }), gif(2), png(8001, 1), "8000 a side"],
    ["Chat", openaiChat, gif(1), gif(2), "an animated GIF"],
  ])("past a limit of %s is named, with the reason", (_, profile, within, past, reason) => {
    const reply = JSON.stringify(replyTo([{ content: [image(within), image(past)] }], profile()));
    expect([reply.includes(within), reply.includes(past), reply.includes(reason)]).toEqual([true, false, true]);
  });

  it.each([
    [100, PNG],
    [20, png(2001, 1)],
  ])("is counted over all the results of a turn, of which Anthropic takes %i", (count, data) => {
    const [{ content }] = replyTo(Array(count + 1).fill({ content: [image(data)] }));
    expect(content.filter((result) => result.content[0].type === "image")).toHaveLength(count);
    expect(content.at(-1).content[0].text).toContain(`no more than ${count} such images`);
  });
});

describe("a file that is cut short", () => {
  const bytes = (data) => Buffer.from(data, "base64");
  const photo = bytes(
    "/9j/4AAQSkZJRgABAQAAAQABAAD/2wBDAP//////////////////////////////////////////////////////////////////////////////////////wAALCAACAAIBAREA/8QAFAABAAAAAAAAAAAAAAAAAAAAAf/EABQQAQAAAAAAAAAAAAAAAAAAAAD/2gAIAQEAAD8AH//Z",
  );
  // A comment that holds a whole JPEG, as the segment with a camera's thumbnail does.
  const thumbnail = Buffer.from([0xff, 0xfe, 0, bytes(JPEG).length + 2, ...bytes(JPEG)]);
  const files = [
    ["image/png", bytes(png(9, 9, 20))],
    ["image/jpeg", photo],
    ["image/jpeg", Buffer.concat([photo.subarray(0, 20), thumbnail, photo.subarray(20)])],
    ["image/gif", bytes(gif()).subarray(0, -1)],
    ["image/webp", bytes(WEBP)],
    ["application/pdf", bytes(PDF).subarray(0, -1)],
  ];

  it.each(files)("of %s is named, wherever it ends", (type, file) => {
    const content = Array.from({ length: file.length - 1 }, (_, end) => blob(type, file.subarray(0, end + 1)));
    expect(shown({ content })).toEqual(content.map(() => expect.stringMatching(/left out: its data is (cut|not)/)));
  });

  it.each(files)("is not a %s with bytes after its end", (type, file) => {
    const padded = Buffer.concat([file, Buffer.alloc(2000, "\0more")]);
    expect(shown({ content: [blob(type, file), blob(type, padded)] })).toEqual([
      source(type, file.toString("base64")),
      source(type, padded.toString("base64")),
    ]);
  });

  it("may be a PDF with an earlier end mark", () => {
    const content = [blob("application/pdf", `${atob(PDF)}9 0 obj\n<</Length 900>>\nstream\nabc`)];
    expect(shown({ content })).toEqual([expect.stringContaining("cut short")]);
  });

  it("is still measured in a history", () => {
    const cut = (mimeType, data) => ({ mimeType, data: data.slice(0, 64), label: "image" });
    expect(measureMedia(cut("image/png", png(2560, 1440))).image).toMatchObject({ width: 2560, height: 1440 });
    const unreadable = cut("image/jpeg", photo.toString("base64"));
    expect(measureMedia(unreadable)).toEqual(unreadable);
  });
});

describe("a PDF", () => {
  const file = (data, more = "") => blob("application/pdf", atob(data) + more);

  it.each([
    ["Anthropic", anthropic(), 100],
    ["Gemini", gemini(), 1000],
  ])("with more pages than %s takes is named", (_, profile, pages) => {
    const replyWith = (count) => JSON.stringify(replyTo([{ content: [file(pdf(count))] }], profile));
    expect(replyWith(pages)).not.toContain("left out");
    expect(replyWith(pages + 1)).toContain(`at ${pages + 1} pages where the limit is ${pages}`);
  });

  it("counts together with the others of its turn", () => {
    expect(shown({ content: [file(pdf(60)), file(pdf(41)), file(pdf(40))] })).toEqual([
      source("application/pdf", pdf(60)),
      expect.stringContaining("no more than 100 pages"),
      source("application/pdf", pdf(40)),
    ]);
  });

  it("has the pages of its latest update, and not the count of its bookmarks", () => {
    const update =
      "2 0 obj\n<</Count 1/Kids[3 0 R]/Type /Pages>>\nendobj\n900 0 obj\n<</Type/Outlines/Count 500>>\nendobj\n%%EOF";
    expect(shown({ content: [file(pdf(700), update)] })[0].media_type).toBe("application/pdf");
  });

  it("that is an error page is named", () => {
    expect(shown({ content: [file(btoa("<html>403</html>"))] })).toEqual([expect.stringContaining("not a PDF")]);
  });
});

describe("a model that takes only text", () => {
  const content = [words("Camera 2"), image(PNG), blob("application/pdf", atob(PDF))];

  it.each([openaiChat, openaiResponses, anthropic])(
    "is told of media on %o, unless `images` says that it sees",
    (profile) => {
      const reply = (options) =>
        JSON.stringify(replyTo([{ content }], profile({ model: "deepseek-chat", ...options })));
      expect(reply().match(/Camera 2|left out: this model takes only text/g)).toHaveLength(3);
      expect(reply()).not.toContain(PNG);
      expect(reply({ images: true })).toContain(PNG);
    },
  );
});

describe("a blob", () => {
  it.each([
    ["text/markdown", Buffer.from("\ufeffGrüße")],
    ["application/ld+json", Buffer.from("Grüße")],
    ["text/csv; charset=iso-8859-1", Buffer.from("Grüße", "latin1")],
  ])("of %s is sent as text", (type, bytes) => {
    expect(shown({ content: [blob(type, bytes)] })).toEqual(['[resource "file:///a"]\nGrüße']);
  });

  it("that is not the text it claims to be is named", () => {
    expect(shown({ content: [blob("text/plain", [0xff, 0xfe, 0xfd])] })).toEqual([expect.stringContaining("not text")]);
  });
});

describe("base64", () => {
  const mark = `[${PNG.length} characters of base64 left out]`;
  const sound = btoa("sound".repeat(10));

  it.each([
    ["structuredContent", { structuredContent: { page: { shot: PNG } } }, `{"page":{"shot":"${mark}"}}`],
    [
      "its copy as text",
      { content: [words(`{"shot": "${PNG}"}`)], structuredContent: { shot: PNG } },
      `{"shot": "${mark}"}`,
    ],
    ["a text beside the image", { content: [words(`Took ${PNG}`), image(PNG)] }, `Took ${mark}`],
    ["an older result", { toolResult: [PNG] }, `["${mark}"]`],
    ["what is no MCP result", { shot: PNG }, `{"shot":"${mark}"}`],
  ])("of an image stays out of %s", (_, result, text) => expect(shown(result)[0]).toBe(text));

  it.each([
    { content: [{ type: "audio", mimeType: "audio/mpeg", data: sound }], structuredContent: { clip: sound, n: 1 } },
    { content: [{ type: "video", mimeType: "video/mp4", data: sound }] },
    { content: [{ type: "resource_link", name: "a", uri: `data:audio/mpeg;base64,${sound}` }] },
  ])("of other media stays out too", (result) => {
    expect(shown(result).join()).toContain("characters of base64 left out");
    expect(shown(result).join()).not.toContain(sound);
  });

  it("is not suspected in text that has a type", () => {
    const structuredContent = { mimeType: "text/plain", data: "a_name_of_more_than_thirty_two_characters" };
    expect(shown({ structuredContent })).toEqual([JSON.stringify(structuredContent)]);
  });

  it("stays where the model may need it: in a cursor, or in the text of a file", () => {
    const css = `a { background: url(data:image/png;base64,${PNG}) }`;
    expect(shown({ content: [words(css)], structuredContent: { cursor: sound } })).toEqual([
      css,
      `{"cursor":"${sound}"}`,
    ]);
  });
});
