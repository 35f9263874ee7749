// One process of the service. It keeps nothing between requests, so any number of them can serve one conversation.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFile, rename, writeFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import Anthropic from "@anthropic-ai/sdk";
import type { Decision, Pending, Step } from "toolwire";
import { connectToolset } from "toolwire/mcp";
import { anthropic } from "toolwire/providers";
import { clientOptionsFor } from "../support/model.js";
import { connectAs } from "./notes-server.js";

const [folder = "", modelUrl = ""] = process.argv.slice(2);
const claude = new Anthropic(clientOptionsFor(modelUrl).anthropic);

// The tools are listed and converted once. Each user's calls go through that user's own connection.
const shared = await connectToolset({ notes: await connectAs("nobody", folder) }, anthropic(), {
  needsApproval: ["notes/delete_*"],
});
const clients = new Map([
  ["user-1", await connectAs("user-1", folder)],
  ["user-2", await connectAs("user-2", folder)],
]);

/** What is stored while a person decides. It holds results and fixed values, so it never leaves the server. */
interface Waiting {
  messages: Anthropic.MessageParam[];
  pending: Pending;
}

/** A rename succeeds for one process only. In a database, `DELETE … RETURNING` does the same. */
async function takeOnce(user: string, id: string): Promise<Waiting | undefined> {
  const path = join(folder, `${user}-${id}.json`);
  const isMine = await rename(path, `${path}.taken`).then(
    () => true,
    () => false,
  );
  return isMine ? JSON.parse(await readFile(`${path}.taken`, "utf8")) : undefined;
}

async function handle(request: IncomingMessage): Promise<[status: number, body: object]> {
  // A real service learns this from a sign-in.
  const user = String(request.headers["x-user"]);
  const notes = clients.get(user);
  if (!notes) return [401, { error: "Unknown user." }];
  const toolset = shared.fork({ clients: { notes } });
  const body = (await json(request)) as { text: string; decisions: Decision[] };

  let messages: Anthropic.MessageParam[] = [{ role: "user", content: body.text }];
  let step: Step<Anthropic.MessageParam> | undefined;
  const [, waitingId] = /^\/approvals\/([\da-f-]{36})$/.exec(request.url ?? "") ?? [];
  if (waitingId) {
    const waiting = await takeOnce(user, waitingId);
    if (!waiting) return [404, { error: "No such turn is waiting." }];
    messages = waiting.messages;
    step = await toolset.resume(waiting.pending, body.decisions);
    messages.push(...step.items);
  }

  let text = "";
  for (let turn = 0; turn < 10 && (!step || step.status === "continue"); turn++) {
    const { tools } = toolset;
    const message = await claude.messages.create({ model: "claude-sonnet-5-5", max_tokens: 1024, messages, tools });
    text = message.content.map((block) => (block.type === "text" ? block.text : "")).join("");
    step = await toolset.step(message);
    messages.push(...step.items);
  }
  if (step?.status !== "waiting") return [200, { text }];

  const id = randomUUID();
  await writeFile(join(folder, `${user}-${id}.json`), JSON.stringify({ messages, pending: step.pending }));
  const calls = step.pending.calls.map((call) => ({ name: call.name, arguments: call.arguments }));
  return [202, { approveAt: `/approvals/${id}`, calls }];
}

const server = createServer(async (request, response) => {
  const [status, body] = await handle(request).catch((error): [number, object] => [500, { error: String(error) }]);
  response.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify(body));
});
await once(server.listen(0, "127.0.0.1"), "listening");
process.send?.(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
process.once("disconnect", () => process.exit());
