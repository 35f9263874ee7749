import { getNodeValue, type Node } from "jsonc-parser";
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { isObject, type JsonObject } from "../../src/base/json.js";
import { parseJsonTree } from "../input/jsonc.js";

/** The keys and indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** Where a value stands in the text. */
export interface Span {
  start: number;
  end: number;
  /** Where its key starts. */
  key: number;
  /** Whether a comma parts it from its neighbours. In a TOML table, a line break does. */
  takesComma: boolean;
  /** Whether it hides an earlier value of the same key. */
  isRepeated?: boolean;
}

/** A config file in JSONC or TOML, with the place of each value, so that it can be edited without being rewritten. */
export class Document {
  readonly text: string;
  readonly isToml: boolean;
  readonly value: JsonObject;
  readonly #spans = new Map<string, Span>();

  /** A throw gives the line and the cause, and never quotes the text. */
  constructor(text: string, path: string) {
    this.text = text;
    this.isToml = /\.toml$/i.test(path) || /^[ \t]*\[mcp_servers\b/m.test(text);
    const value = this.isToml ? this.#readToml() : this.#readJson();
    this.value = isObject(value) ? value : {};
  }

  spanAt(path: Path): Span | undefined {
    return this.#spans.get(JSON.stringify(path));
  }

  #add(path: Path, span: Span): void {
    this.#spans.set(JSON.stringify(path), { ...span, isRepeated: this.spanAt(path) !== undefined });
  }

  #readJson(): unknown {
    const visit = ({ type, offset, length, children = [] }: Node, path: Path, key = offset): void => {
      this.#add(path, { start: offset, end: offset + length, key, takesComma: true });
      for (const [index, child] of children.entries()) {
        const [name, value] = child.children ?? [];
        if (type === "array") visit(child, [...path, index]);
        else visit(value as Node, [...path, name?.value], child.offset);
      }
    };
    const tree = parseJsonTree(this.text);
    visit(tree, []);
    return structuredClone(getNodeValue(tree));
  }

  #readToml(): unknown {
    const visit = (member: AST.TOMLTable | AST.TOMLKeyValue | AST.TOMLContentNode, above: Path): void => {
      const isPair = member.type === "TOMLKeyValue";
      const node = isPair ? member.value : member;
      const path =
        node.type === "TOMLTable" ? node.resolvedKey : [...above, ...(isPair ? getStaticTOMLValue(member.key) : [])];
      const [start, end] = node.range;
      this.#add(path, { start, end, key: member.range[0], takesComma: member.parent.type === "TOMLInlineTable" });
      if (node.type === "TOMLArray") for (const [index, item] of node.elements.entries()) visit(item, [...path, index]);
      else if (node.type !== "TOMLValue") for (const child of node.body) visit(child, path);
    };
    try {
      const program = parseTOML(this.text, { tomlVersion: "1.1" });
      for (const node of program.body[0].body) visit(node, []);
      return getStaticTOMLValue(program);
    } catch (error) {
      if (!(error instanceof ParseError)) throw error;
      throw new Error(`it is not valid TOML on line ${error.lineNumber}: ${error.message}.`);
    }
  }
}
