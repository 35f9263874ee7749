// What the suite takes for its client: a host with the proxy or the gateway behind it, and a person who signs in when told to.
// Usage: node client-host.mjs NODE CLI proxy|serve URL
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const [node, cli, road, url] = process.argv.slice(2);
const { MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_PROTOCOL_VERSION: revision } = process.env;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? "{}");
const home = mkdtempSync(join(tmpdir(), "toolwire-"));
process.on("exit", () => rmSync(home, { recursive: true }));

const env = { HOME: home, USERPROFILE: home, SECRET: context.client_secret };
const start = (...argv) => spawn(node, [cli, ...argv], { env, stdio: ["pipe", "pipe", "inherit"] });

async function signIn() {
  const id = scenario === "auth/basic-cimd" ? "https://conformance-test.local/client-metadata.json" : context.client_id;
  const flags = [...(id ? ["--client-id", id] : []), ...(env.SECRET ? ["--client-secret-env", "SECRET"] : [])];
  const login = start("login", url, "--no-browser", ...flags);
  // The suite's page redirects at once, so to fetch it is all that a browser would do.
  createInterface({ input: login.stdout }).on("line", (line) => line.startsWith("http") && fetch(line));
  const [code] = await once(login, "close");
  if (code !== 0) throw new Error("The sign-in failed.");
}

const config = join(home, "servers.json");
writeFileSync(config, JSON.stringify({ mcpServers: { s: { url } } }));
const server = road === "proxy" ? start("proxy", "--url", url) : start("serve", "--config", config);
const prefix = road === "proxy" ? "" : "s__";
const waiting = new Map();
const send = (message) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** Accepts every form, with its defaults. */
function fillIn({ requestedSchema }) {
  const fields = Object.entries(requestedSchema.properties).map(([key, field]) => [key, field.default ?? true]);
  return { action: "accept", content: Object.fromEntries(fields) };
}

createInterface({ input: server.stdout }).on("line", (line) => {
  const { id, method, params, ...answer } = JSON.parse(line);
  if (!method) waiting.get(id)(answer);
  else if (id !== undefined) send({ id, result: method === "elicitation/create" ? fillIn(params) : {} });
});

const [clientInfo, capabilities] = [{ name: "host", version: "1" }, { elicitation: { form: {} } }];
const isModern = revision >= "2026";
const _meta = {
  "io.modelcontextprotocol/protocolVersion": revision,
  "io.modelcontextprotocol/clientInfo": clientInfo,
  "io.modelcontextprotocol/clientCapabilities": capabilities,
};
let signIns = 0;

async function request(method, params = {}) {
  const id = waiting.size;
  const answer = await new Promise((resolve) => {
    waiting.set(id, resolve);
    send({ id, method, params: isModern ? { ...params, _meta } : params });
  });
  const { error, result } = answer;
  const isTold = JSON.stringify(answer).includes(`toolwire login ${url}`);
  if (isTold && signIns < 2) {
    signIns++;
    await signIn();
    // The gateway's instructions name the command too, and stay as they were.
    return result?.instructions ? result : request(method, params);
  }
  if (error?.data?.supported?.includes(revision) && id === 0) return request(method, params);
  if (error) throw new Error(`${method}: ${error.message}`);
  if (result.resultType !== "input_required") return result;
  const answers = Object.entries(result.inputRequests).map(([key, asked]) => [key, fillIn(asked.params)]);
  return request(method, { ...params, inputResponses: Object.fromEntries(answers), requestState: result.requestState });
}

/** One server's refusal does not fail the gateway's list. A person who finds no tools asks `status` why. */
async function listTools() {
  const listed = await request("tools/list");
  if (listed.tools.length > 0 || road === "proxy") return listed;
  const status = await text(start("status", "--config", config).stdout);
  if (!status.includes(`toolwire login ${url}`)) return listed;
  await signIn();
  return request("tools/list");
}

try {
  const hello = isModern
    ? await request("server/discover")
    : await request("initialize", { protocolVersion: revision, clientInfo, capabilities });
  if (!isModern) send({ method: "notifications/initialized" });

  const { tools = [] } = scenario === "initialize" ? {} : await listTools();
  const given = context.toolCalls?.map((call) => ({ ...call, name: prefix + call.name }));
  const made = tools.map(({ name, inputSchema: { required = [], properties } }) => ({
    name,
    arguments: Object.fromEntries(required.map((key) => [key, properties[key].type === "number" ? 2 : "text"])),
  }));
  for (const call of scenario === "json-schema-ref-no-deref" ? [] : (given ?? made)) {
    const result = await request("tools/call", call);
    if (result.isError) throw new Error(result.content[0].text);
  }
  if (scenario.startsWith("auth/") && tools.length === 0) throw new Error("No tool was listed after the sign-in.");

  if (scenario === "http-standard-headers" && hello.capabilities.resources) {
    for (const { uri } of (await request("resources/list")).resources) await request("resources/read", { uri });
    for (const { name } of (await request("prompts/list")).prompts) await request("prompts/get", { name });
  }
} finally {
  server.stdin.end();
  await once(server, "close");
}
