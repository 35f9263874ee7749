// An MCP server that knows its user from the connection, as one behind a sign-in does. Each note is a file.
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Client, InMemoryTransport } from "@modelcontextprotocol/client";
import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

const said = (text: string) => ({ content: [{ type: "text" as const, text }] });

export async function connectAs(user: string, folder: string): Promise<Client> {
  const server = new McpServer({ name: "notes", version: "1.0.0" });
  const own = join(folder, user);
  server.registerTool("list_notes", { description: "Lists the user's notes." }, () => said(readdirSync(own).join()));
  const inputSchema = z.object({ name: z.string().regex(/^\w+$/) });
  server.registerTool("delete_note", { description: "Deletes a note for good.", inputSchema }, ({ name }) => {
    rmSync(join(own, name));
    return said("Deleted.");
  });

  const [near, far] = InMemoryTransport.createLinkedPair();
  const client = new Client({ name: "service", version: "1.0.0" });
  await Promise.all([server.connect(far), client.connect(near)]);
  return client;
}
