import { isDeepStrictEqual } from "node:util";
import { createToolset, normalizeArguments } from "toolwire";
import { validatorFor } from "./oracle.js";
import { definitionsIn } from "./profiles.js";
import { violations, wireSchemaOf } from "./rules/index.js";
import { jsonFilesIn, readJson } from "./shared-data.js";

/** Moves a schema's local pointers along with it. What stands in `const` and `enum` is data. */
function relocate(node, key?) {
  if (key === "$ref" && typeof node === "string") return node.replace(/^#(?=\/|$)/, "#/properties/value");
  if (typeof node !== "object" || node === null || key === "const" || key === "enum") return node;
  if (Array.isArray(node)) return node.map((child) => relocate(child));
  return Object.fromEntries(Object.entries(node).map(([name, child]) => [name, relocate(child, name)]));
}

/** The official JSON Schema tests, each schema as the one required property of a write tool. */
export function readSuite() {
  const suite = { groups: [], outOfScope: 0 };
  for (const draft of ["draft7", "draft2020-12"]) {
    for (const file of jsonFilesIn("json-schema-suite", draft)) {
      for (const { description, schema, tests } of readJson("json-schema-suite", draft, file)) {
        if (/"\$(?:id|anchor|dynamic\w+)":"|"\$ref":"[^#]/.test(JSON.stringify(schema))) suite.outOfScope++;
        else {
          const inputSchema = { type: "object", properties: { value: relocate(schema) }, required: ["value"] };
          suite.groups.push({
            label: `${draft}/${file}: ${description}`,
            tool: { name: "update_value", inputSchema },
            tests,
            draft,
          });
        }
      }
    }
  }
  return suite;
}

/** Counts every valid value, law 3's exceptions included. */
export async function runSuite(groups, { profile, target, family }) {
  const report = { rejected: [], dispatchedInvalid: [], lost: [], valid: 0 };
  for (const { label, tool, tests, draft } of groups) {
    const toolset = createToolset([tool], profile);
    const [definition] = definitionsIn(toolset.tools);
    if (!definition || violations(target, toolset.tools, family).length > 0) {
      report.rejected.push(label);
      continue;
    }
    const fitsWire = await validatorFor(wireSchemaOf(definition));
    const fitsOriginal = await validatorFor(tool.inputSchema, draft);
    for (const { description, data, valid } of tests) {
      const args = { value: data };
      const wire = toolset.encode({ name: tool.name, arguments: args });
      const calls = [toolset.decode(wire), toolset.decode({ ...wire, arguments: args })];
      if (calls.some((call) => call.ok && !fitsOriginal(call.arguments)))
        report.dispatchedInvalid.push(`${label}: ${description}`);
      if (!valid) continue;
      report.valid++;
      if (fitsWire(wire.arguments) && isDeepStrictEqual(calls[0].arguments, args)) continue;
      const isNormal = isDeepStrictEqual(normalizeArguments(tool, args).arguments, args);
      report.lost.push({
        label: `${label}: ${description}`,
        data,
        schema: tool.inputSchema.properties.value,
        isNormal,
      });
    }
  }
  return report;
}
