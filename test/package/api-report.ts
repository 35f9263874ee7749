import { join } from "node:path";
import ts from "typescript";
import { toolwire } from "../cli/support.js";
import { ENTRY_POINTS, root } from "../support/project.js";

/** The entry points as declaration files in memory, which hold the signatures and none of the bodies. */
function compileDeclarations() {
  const { config } = ts.readConfigFile(join(root, "tsconfig.json"), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  // The manifest says what is public, and `paths` where its source is.
  const entries = ENTRY_POINTS.map((name) => [name, join(root, options.paths[name][0])]);
  const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, removeComments: true };
  const declared = new Map();
  const paths = entries.map(([, path]) => path);
  ts.createProgram(paths, { ...options, ...emit }).emit(undefined, (path, text) =>
    declared.set(path.replace(/\.d\.ts$/, ".ts"), text),
  );

  const host = ts.createCompilerHost(options, true);
  host.readFile = (path) => declared.get(path) ?? ts.sys.readFile(path);
  return { entries, program: ts.createProgram(paths, options, host), isOurs: (file) => declared.has(file.fileName) };
}

/** Each entry point's exports, then every type that they mention and that none exports. */
function reportTypes(): string[] {
  const { entries, program, isOurs } = compileDeclarations();
  const checker = program.getTypeChecker();
  const follow = (symbol) => (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol);
  const statementsOf = (symbol) =>
    (symbol.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent) && isOurs(node.parent));

  const sections = new Map(
    entries.map(([name, path]) => [
      name,
      checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(path))).map(follow),
    ]),
  );
  const exported = new Set([...sections.values()].flat());
  const reached = new Set(exported);
  const visit = (node) => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && statementsOf(follow(symbol)).length > 0) reached.add(follow(symbol));
    ts.forEachChild(node, visit);
  };
  for (const symbol of reached) statementsOf(symbol).forEach(visit);
  sections.set(
    "Mentioned above, and not exported",
    [...reached].filter((symbol) => !exported.has(symbol)),
  );

  return [...sections].flatMap(([title, symbols]) => [
    `## ${title}`,
    ...symbols
      .map((symbol) => [symbol.name, statementsOf(symbol).map(print).join("\n")])
      .sort((one, other) => (String(one) < String(other) ? -1 : 1))
      .map(([, text]) => text),
  ]);
}

/** A list of codes gets a line for each, so that a diff shows which one changed. */
function print(node): string {
  const text = node.getText().replace(/^(export )?(declare )?/, "");
  const isCodes = /^type \w+ = "[^"]*"( \| "[^"]*")+;$/.test(text);
  return isCodes ? text.replace(" = ", " = | ").replaceAll(" | ", "\n    | ") : text;
}

/** The flags that each command's help names, outside its examples. */
async function reportFlags(): Promise<string[]> {
  const helpOf = async (...command) => (await toolwire([...command, "--help"])).out;
  const flagsIn = (help) => [...new Set(help.split(/^Examples?:/m)[0].match(/--[a-z][a-z-]*/g))].sort().join(" ");
  const overview = await helpOf();
  const lines = [`toolwire ${flagsIn(overview)}`];
  for (const [, command] of overview.matchAll(/^ {2}([a-z]+) {2}/gm)) {
    lines.push(`toolwire ${command} ${flagsIn(await helpOf(command))}`);
  }
  return ["## The command", lines.join("\n")];
}

export async function reportApi(): Promise<string> {
  const title = "# The public API of toolwire. Generated: update it with `npm run api-report`.";
  return `${[title, ...reportTypes(), ...(await reportFlags())].join("\n\n")}\n`;
}
