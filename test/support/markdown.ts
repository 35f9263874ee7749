import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import type { Sources } from "./compile.js";
import { inProject, root } from "./project.js";

/** `path` is from the project's root. */
export interface Page {
  path: string;
  text: string;
}

/** The README first, then every other page. */
export const readPages = (): Page[] =>
  [
    "README.md",
    "CONTRIBUTING.md",
    "CHANGELOG.md",
    ...readdirSync(inProject("docs"), { recursive: true, encoding: "utf8" }).map(
      (name) => `docs/${name.replaceAll("\\", "/")}`,
    ),
  ]
    .filter((path) => path.endsWith(".md"))
    .map((path) => ({ path, text: readFileSync(inProject(path), "utf8") }));

/** Every fenced block, with the file that its first line names, as in `// agent.mts`. */
export const blocksIn = (pages: Page[]) =>
  pages.flatMap(({ path, text }) =>
    parse(text).blocks.map(({ language, line, code }) => {
      const file = /^\/\/ ([\w-]+\.\w+)$/.exec(code[0])?.[1];
      return { path, line, language, file, text: code.join("\n") };
    }),
  );

/** Splits a page into its fenced blocks and the other lines. Lines count from 1, and a block's is that of its fence. */
export function parse(text: string) {
  const blocks: { language: string; line: number; code: string[] }[] = [];
  const prose: { line: number; text: string }[] = [];
  let fence: string | undefined;
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    const [, marks, language = ""] = /^\s*(`{3,}|~{3,})\s*(\w*)[^`]*$/.exec(line) ?? [];
    if (fence) {
      if (marks?.startsWith(fence) && !language) fence = undefined;
      else blocks.at(-1).code.push(line);
    } else if (marks) {
      fence = marks;
      blocks.push({ language, line: index + 1, code: [] });
    } else prose.push({ line: index + 1, text: line });
  }
  return { blocks, prose };
}

/** Each TypeScript block as a module, named after its page and its fence's line. One that names a file can be imported. */
export function codeBlocksIn(pages: Page[]): Sources {
  const sources: Sources = {};
  for (const { path, line, language, file, text } of blocksIn(pages)) {
    if (language !== "ts" && language !== "typescript") continue;
    // Blank lines put the code where it is on the page.
    sources[`${path}.${line}.ts`] = "\n".repeat(line) + text;
    if (file) sources[posix.join(posix.dirname(path), file)] = text;
  }
  return sources;
}

/** As GitHub makes them. */
function anchorsIn(text: string): string[] {
  const slugs = parse(text)
    .prose.flatMap((line) => /^#{1,6} +(.+)/.exec(line.text)?.[1] ?? [])
    .map((heading) =>
      heading
        .replace(/\]\(.*?\)/g, "")
        .trim()
        .toLowerCase(),
    )
    .map((heading) => heading.replace(/[^\p{L}\p{N}_ -]/gu, "").replaceAll(" ", "-"));
  return slugs.map((slug, index) => {
    const earlier = slugs.slice(0, index).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
}

/** The relative links that lead to no file, or to no heading in it, as `page:line: link`. */
export function brokenLinks(page: Page): string[] {
  const resolves = (link: string): boolean => {
    const [path, anchor] = link.split("#").map(decodeURIComponent);
    if (!path) return anchorsIn(page.text).includes(anchor);
    const target = join(root, dirname(page.path), path);
    if (!target.startsWith(root) || !existsSync(target)) return false;
    return !anchor || !path.endsWith(".md") || anchorsIn(readFileSync(target, "utf8")).includes(anchor);
  };
  return parse(page.text).prose.flatMap(({ line, text }) =>
    [...text.replace(/(`+).*?\1/g, "").matchAll(/\]\(([^)\s]+)|^\[[^^\]][^\]]*\]: +(\S+)/g)]
      .map(([, inline, defined]) => inline ?? defined)
      .filter((link) => !/^[a-z][a-z+.-]*:/i.test(link) && !resolves(link))
      .map((link) => `${page.path}:${line}: ${link}`),
  );
}
