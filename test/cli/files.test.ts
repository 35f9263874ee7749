import { PassThrough } from "node:stream";
import { describe, expect, it } from "vitest";
import { readJson } from "../../cli/input/files.js";
import { scratchFile } from "./support.js";

const VALUE = { name: "Café 😀", url: "http://a/*b*/", list: [1, 2] };
const TEXT = JSON.stringify(VALUE, null, 2);
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

describe("a JSON file", () => {
  it.each([
    ["with a byte-order mark", `\ufeff${TEXT}`],
    ["as PowerShell writes it", utf16(`${TEXT}\n`.replaceAll("\n", "\r\n"))],
    ["in big-endian UTF-16", utf16(TEXT).swap16()],
    ["with comments", `// mine\n${TEXT.replace("[", "/* all */ [")} // end`],
    ["with trailing commas", TEXT.replace("2\n  ]", "2,\n  ],")],
  ])("is read %s", async (_label, content) => {
    expect(await readJson(scratchFile(content))).toStrictEqual(VALUE);
    expect(await readJson("-", new PassThrough().end(content))).toStrictEqual(VALUE);
  });

  it("keeps a key named __proto__ beside a comment", async () => {
    expect(JSON.stringify(await readJson(scratchFile('{"__proto__": {"a": 1}} // odd')))).toBe('{"__proto__":{"a":1}}');
  });

  it.each([
    ["it is empty", " \n"],
    ["on line 3: a comma is missing", '{\r\n"a": "secret"\r\n"b": 2}'],
    ["on line 2: a backslash in a string", '{\n"a": "C:\\secret"}'],
    ["on line 2: more follows", "{}\n{}\n"],
    ["at character 2: keys and strings need double quotes", "{secret: 1}"],
    ["not valid utf-8", Buffer.from('"é"', "latin1")],
    ["YAML", "# mine\ntools:\n  - name: secret\n"],
    ["YAML", "- name: secret\n"],
    ["TOML", '[mcp_servers.a]\ncommand = "secret"\n'],
    ["an event stream", 'event: message\r\ndata: {"secret":1}\r\n\r\n'],
    ["an event stream", 'id: 1\ndata: {"secret":1}\n\n'],
    ["UTF-16 with no byte-order mark", Buffer.from('["secret"]', "utf16le")],
    ["HTML", "<!doctype html>"],
    ["Markdown", "```json\n{}\n```"],
    ["Python", "[{'name': 'secret'}]"],
  ])("is refused by name and cause, with none of its text: %s", async (cause, content) => {
    const path = scratchFile(content);
    const { message } = await readJson(path).catch((error) => error);
    expect(message).toContain(`Cannot read ${path}: `);
    expect(message).toContain(cause);
    expect(message).not.toContain("secret");
  });

  it("comes from stdin only once", async () => {
    const stdin = new PassThrough().end("1");
    expect(await readJson("-", stdin)).toBe(1);
    await expect(readJson("-", stdin)).rejects.toThrow("Cannot read stdin: it is in use");
  });
});
