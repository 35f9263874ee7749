// An HTTP service with two users, in which a turn waits in one process and is resumed, once, in another:
// npx tsx examples/approval-service/main.ts
// A scripted stand-in plays the model. This file plays the users, and service.ts is the service.
import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createFolder } from "../support/servers.js";
import { startStandIn } from "../support/stand-in.js";

const USERS = ["user-1", "user-2"];
const folder = createFolder();
for (const user of USERS) {
  mkdirSync(join(folder, user));
  for (const note of ["draft", "plan"]) writeFileSync(join(folder, user, note), "");
}

const deleting = (name: string) => ({ calls: [{ name: "notes__delete_note", arguments: { name } }] });
const model = await startStandIn([
  deleting("draft"),
  deleting("plan"),
  { text: "It is deleted." },
  { text: "It stays." },
]);

async function start(): Promise<{ child: ChildProcess; url: string }> {
  const child = fork(new URL("service.ts", import.meta.url), [folder, model.url]);
  const [url] = await once(child, "message");
  return { child, url };
}

async function post(label: string, url: string, user: string, body: object): Promise<{ approveAt: string }> {
  const response = await fetch(url, { method: "POST", headers: { "x-user": user }, body: JSON.stringify(body) });
  const { approveAt, ...shown } = (await response.json()) as { approveAt: string };
  console.log(`${user} ${label}: ${response.status} ${JSON.stringify(shown)}`);
  return { approveAt };
}

const [first, second] = await Promise.all([start(), start()]);
const one = await post("asks", `${first.url}/chat`, "user-1", { text: "Delete my draft." });
const two = await post("asks", `${first.url}/chat`, "user-2", { text: "Delete my plan." });
first.child.disconnect();
await once(first.child, "exit");
console.log("The first process has ended. The second goes on.");

await post("approves another user's call", second.url + one.approveAt, "user-2", { decisions: [true] });
await post("approves", second.url + one.approveAt, "user-1", { decisions: [true] });
await post("approves again", second.url + one.approveAt, "user-1", { decisions: [true] });
await post("declines", second.url + two.approveAt, "user-2", { decisions: [{ reason: "I still need it." }] });
for (const user of USERS) console.log(`${user} has: ${readdirSync(join(folder, user)).join(", ")}`);

second.child.disconnect();
await model.close();
