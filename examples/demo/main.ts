// The two failures that toolwire ends, side by side: npm run demo
import { play, type Take } from "./play.js";
import { SCENES, type Scene } from "./scenes.js";
import { paint, row } from "./table.js";

const valueAt = (object: unknown, key: string): unknown => Object(object)[key];

function typesOf(schema: unknown): unknown[] {
  const branches = valueAt(schema, "anyOf");
  return Array.isArray(branches) ? branches.flatMap(typesOf) : [valueAt(schema, "type")].flat();
}

function showSchema({ schema }: Take, { properties }: Scene): string {
  return properties.map((name) => `${name}: ${typesOf(valueAt(schema.properties, name)).join(" | ")}`).join("\n");
}

function showArguments(args: object | undefined): string {
  if (!args) return "(no call)";
  return Object.entries(args)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}`)
    .join(", ");
}

function showScene(scene: Scene, number: number, left: Take, right: Take): string[] {
  const both = (label: string, show: (take: Take) => string, isOutcome = false) =>
    row(label, show(left), show(right), isOutcome ? ["red", "green"] : []);
  const attempts = Array.from({ length: Math.max(left.attempts.length, right.attempts.length) }, (_, index) => {
    const cell = (show: (attempt: Take["attempts"][number]) => string) => (take: Take) => {
      const attempt = take.attempts[index];
      return attempt ? show(attempt) : "";
    };
    const wrote = cell(({ wrote }) => showArguments(wrote));
    const serverGot = cell(({ serverGot }) => showArguments(serverGot));
    const cameBack = cell(({ cameBack }) => cameBack);
    return [
      ...both(index === 0 ? "model wrote" : "model retry", wrote),
      ...both("server got", serverGot),
      ...both("came back", cameBack, left.later.length === 0),
    ];
  });
  return [
    `${paint("bold", `${number}. ${scene.title}`)}  "${scene.task}"`,
    ...row("", scene.dropsNulls ? "WITHOUT, DROPPING EVERY NULL" : "WITHOUT", "WITH TOOLWIRE", ["bold", "bold"]),
    ...both("tool", () => scene.tool),
    ...both("schema sent", (take) => showSchema(take, scene)),
    ...attempts.flat(),
    ...both("later", ({ later }) => later.join("\n"), true),
    `  ${scene.moral}`,
  ];
}

console.log(
  `${paint("bold", "toolwire")}: GPT models fill in arguments that they don't need, and servers believe them.`,
);
console.log(paint("dim", "The model's calls are scripted. All else is computed now, against a real MCP server."));

for (const [index, scene] of SCENES.entries()) {
  const lines = showScene(scene, index + 1, await play(scene, "without"), await play(scene, "with"));
  console.log(`\n${lines.join("\n")}`);
}

console.log(`
${paint("bold", "The right-hand side is two calls")}, and the same two serve Claude and Gemini:
  const toolset = createToolset(tools, openaiResponses(), { overrides });  // send toolset.tools
  const { status, items } = await toolset.step(response, execute);         // add to the history
A complete agent loop for each API is in examples/.`);
