import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { partsOf, respell } from "../../cli/input/json-text.js";
import { deepArgumentsText, linesOf, mirrorServer, scratchFile, TOOLS_FILE, toolwire } from "./support.js";

const BIG = "9007199254740993";
const mirror = (file = TOOLS_FILE) => ["--", ...mirrorServer(file)];
const call = (id, args, others = "") =>
  `{"jsonrpc":"2.0","id":${id},"method":"tools/call","params":{"name":"create_ticket","arguments":${args}${others}}}`;
const answer = (id) => `{"jsonrpc":"2.0","id":${id},"result":{}}`;

/** Each line crosses the proxy twice. A cancellation waits its turn behind a call, and leaves nothing to wait for. */
async function throughMirror(lines: string[], ids: (string | number)[] = []) {
  const cancels = ids.map((id) => `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":${id}}}`);
  const last = '{"jsonrpc":"2.0","id":"last","method":"tools/list"}';
  const input = [...lines, ...cancels, last].join("\n");
  const { code, out, err } = await toolwire(["proxy", ...mirror()], { input });
  expect([code, err.replace(/^toolwire: create_ticket.*\n/gm, "")]).toEqual([0, ""]);
  return linesOf(out).slice(0, -1 - ids.length);
}

describe("what crosses the proxy", () => {
  const unchanged = [
    ["a result", `{"jsonrpc":"2.0","id":${BIG},"result":{"n":[${BIG},1.0,-0,1e400,0.1234567890123456789]}}`],
    ["a request", `{"jsonrpc":"2.0","id":${BIG},"method":"resources/read","params":{"_meta":{"n":${BIG}}}}`, BIG],
    ["a valid call", call(1, '{ "title": "caf\\u00e9 \u2028é", "weight": 1.0 }'), 1],
    ["a batch", `[ ${answer(BIG)} , 7, {"jsonrpc":"2.0","method":"x"} ]`],
    ["a batch of valid calls", `[${call(1, '{"title":"A"}')}, ${call(2, '{"title":"B"}')}]`, 1, 2],
    ["fields that are null or unknown", '{"jsonrpc":"2.0","id":null,"method":null,"error":{},"trace":1}'],
    ["a response with no version", '{"id":9,"result":null}'],
    ["a notification with no version", '{"method":"notifications/initialized","params":null}'],
    ["what is too deep for JSON.stringify", `{"jsonrpc":"2.0","id":1,"result":${deepArgumentsText(50_000)}}`],
  ];

  it("is as it came, where nothing needs to change", async () => {
    const arrived = await throughMirror(
      unchanged.map(([, line]) => line),
      unchanged.flatMap(([, , ...ids]) => ids),
    );
    // A response overtakes a call that waits for the list.
    expect(unchanged.filter(([, line]) => !arrived.includes(line)).map(([label]) => label)).toEqual([]);
    expect(arrived).toHaveLength(unchanged.length);
  });

  it("keeps every digit of a call that is changed, and of a refusal's id", async () => {
    const [weight, meta] = ['"weight":0.1234567890123456789', `,"_meta":{"progressToken":${BIG}}`];
    const changed = call(BIG, `{"title":"T","points":"",${weight}}`, meta);
    expect(await throughMirror([changed], [BIG])).toEqual([call(BIG, `{"title":"T",${weight}}`, meta)]);
    expect(await throughMirror([call(BIG, "{}")])).toEqual([expect.stringContaining(`"id":${BIG},"result"`)]);
  });

  it("normalizes the calls in a batch, and answers those that it refuses in a batch", async () => {
    const ping = `{"jsonrpc":"2.0", "id":${BIG}, "method":"ping"}`;
    const batch = `[${call(1, '{"title":"T","points":""}')},${call(2, "{}")},${ping}]`;
    const [refusals, ...passed] = await throughMirror([batch], [1, BIG]);
    expect(JSON.parse(refusals)).toMatchObject([{ id: 2, result: { isError: true } }]);
    expect(passed).toEqual([`[${call(1, '{"title":"T"}')},${ping}]`]);
  });

  it.each([[[]], [["--provider", "gemini"]]])("keeps a list's 64-bit bounds, with %j", async (flags) => {
    const schema = '{"type":"object","properties":{"n":{"type":"integer","maximum":9223372036854775807}}}';
    const server = mirror(scratchFile(`[{"name":"get","inputSchema":${schema}}]`));
    const input = `{"jsonrpc":"2.0","id":${BIG},"method":"tools/list"}`;
    const { out } = await toolwire(["proxy", ...flags, ...server], { input });
    expect(out).toMatch(new RegExp(`"id":${BIG},.*"maximum":9223372036854775807`));
  });

  it("sends what is not JSON-RPC to stderr", async () => {
    const logs = ["Listening", '{"level":30,"method":"GET"}', "[1]", "[]"];
    const server = ["--", process.execPath, "-p", JSON.stringify([...logs, "", answer(1)].join("\n"))];
    const { out, err } = await toolwire(["proxy", ...server], { input: "hello\n" });
    expect(out).toBe(`${answer(1)}\n`);
    expect(linesOf(err).map((line) => line.split("JSON-RPC: ")[1])).toEqual(["hello", ...logs]);
  });
});

describe("JSON text", () => {
  const json = fc.jsonValue({ stringUnit: fc.constantFrom(...'"\\[]{}:, a\n\u2028') });

  it("is split into its parts", () => {
    fc.assert(
      fc.property(fc.oneof(fc.array(json), fc.dictionary(fc.string(), json)), fc.nat(2), (value, indent) => {
        const text = JSON.stringify(value, null, indent);
        const parts = [...partsOf(text)].map(([key, part]) => [key, JSON.parse(part)]);
        expect(parts).toEqual(Object.entries(JSON.parse(text)));
      }),
    );
  });

  it("is respelled as any other value", () => {
    fc.assert(
      fc.property(json, json, (before, after) => {
        const [text, wanted] = [JSON.stringify(before, null, 1), JSON.stringify(after)];
        expect(JSON.stringify(JSON.parse(respell(after, JSON.parse(text), text)))).toBe(wanted);
      }),
    );
  });
});
