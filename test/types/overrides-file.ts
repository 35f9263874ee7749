import { guardTransport, type McpTransport } from "toolwire/mcp";

declare const transport: McpTransport;
// As TypeScript types an imported JSON file.
declare const imported: {
  update_ticket: {
    kind: string;
    properties: { "/labels": { empty: string }; "/due": { null: string; blank: string } };
  };
};

guardTransport(transport, { overrides: imported });
guardTransport(transport, { overrides: "{}" });
guardTransport(transport, { overrides: { a: { kind: "read", properties: { "/b": { null: "absent" } } } } });
guardTransport(transport, { overrides: { a: { check: (args) => (args.b ? [] : [{ path: "", message: "no" }]) } } });
// @ts-expect-error
guardTransport(transport, { overrides: { a: { properties: { "/b": { null: "read" } } } } });
