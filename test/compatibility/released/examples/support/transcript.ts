import type { Call, McpResult } from "toolwire";

const LABEL_WIDTH = 14;

export function print(label: string, text: string): void {
  console.log(label.padEnd(LABEL_WIDTH) + text.trimEnd().replaceAll("\n", `\n${" ".repeat(LABEL_WIDTH)}`));
}

/** Shows what toolwire made of a call: each value that it dropped or repaired, or why it refused. */
export function printCall(call: Call): void {
  if (!call.ok) {
    print("refused", call.error.message);
    return;
  }
  print("call", `${call.wireName} ${JSON.stringify(call.arguments)}`);
  for (const { code, path, from } of call.changes) print("  changed", `${path} was ${JSON.stringify(from)}: ${code}`);
}

export function printResult(result: McpResult): void {
  const blocks = ("content" in result && result.content) || [];
  print("  result", blocks.map((block) => ("text" in block ? block.text : "(not text)")).join("\n"));
}
