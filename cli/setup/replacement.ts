import { isObject, type JsonObject } from "../../src/base/json.js";
import { quote } from "../../src/base/text.js";
import { HEADER_KEYS, URL_KEYS } from "../config/entry.js";
import type { HostFile } from "../config/hosts.js";
import { faultOfUrl, keysIn } from "../remote/http.js";
import { proxyWords } from "./wrapper.js";

/** An entry's other keys that would still mean something. Any that is not known may hold a secret. */
const KEPT = /^(?:disabled|enabled|trust|required|autoApprove|alwaysAllow)$|(?:_t|T)ools$|timeout/;
const REPLACED = [...URL_KEYS, ...HEADER_KEYS];

/**
 * The lines of a stdio entry that would reach this remote one through the proxy. Whatever may be a secret goes through
 * `env`, and is printed only if it is a variable.
 */
export function replacementFor({ host, document }: HostFile, key: string, entry: JsonObject): string[] {
  const env: Record<string, string> = {};
  const inEnv = (name: string, value: unknown, what: string): string => {
    const rest = host.variables
      ? String(value).replace(host.variables, (found) => (found.includes(":-") ? found : ""))
      : undefined;
    const isVariable = rest !== undefined && /^(?:Bearer |Basic |token )?$/.test(rest);
    env[name] = isVariable ? String(value) : `<copy ${what} here>`;
    return name;
  };
  const pairsIn = (value: unknown): [string, unknown][] => Object.entries(isObject(value) ? value : {});
  const [headers, httpHeaders, named, bearer] = HEADER_KEYS.map((field) => entry[field]);

  const url = String(entry[URL_KEYS.findLast((field) => field in entry) ?? ""]);
  const isPlain = !faultOfUrl(url) && keysIn(url).length === 0 && !/[${?#]/.test(url);
  const flags = [
    isPlain ? ["--url", url] : ["--url-env", inEnv("MCP_URL", url, "the URL")],
    ...[...pairsIn(headers), ...pairsIn(httpHeaders)].map(([name, value]) => {
      const variable = `MCP_${name.toUpperCase().replace(/\W/g, "_")}`;
      return ["--header-env", `${name}=${inEnv(variable, value, "the header's value")}`];
    }),
    ...pairsIn(named).map(([name, variable]) => ["--header-env", `${name}=${variable}`]),
    bearer === undefined ? [] : ["--bearer-env", String(bearer)],
  ];
  const passed = new Set([...pairsIn(named).map(([, variable]) => variable), bearer ?? []].flat());

  const [command, ...args] = [...proxyWords(), ...flags.flat()];
  const isOpencode = host.name === "opencode";
  const replacement = {
    ...("type" in entry && { type: isOpencode ? "local" : "stdio" }),
    ...(isOpencode ? { command: [command, ...args] } : { command, args }),
    ...(Object.keys(env).length > 0 && { [isOpencode ? "environment" : "env"]: env }),
    ...(passed.size > 0 && { env_vars: [...passed] }),
    ...Object.fromEntries(Object.entries(entry).filter(([field]) => KEPT.test(field))),
  };
  const lost = Object.keys(entry).filter((field) => !(field in replacement || REPLACED.includes(field)));
  const warning =
    lost.length > 0 ? [`# It lacks ${lost.map((field) => quote(field)).join(", ")}, which the old entry has.`] : [];
  if (!document.isToml) return [`${JSON.stringify(key)}: ${JSON.stringify(replacement)}`, ...warning];
  return [
    `[mcp_servers.${JSON.stringify(key)}]`,
    ...Object.entries(replacement).map(([field, value]) => `${field} = ${toToml(value)}`),
    ...warning,
  ];
}

function toToml(value: unknown): string {
  if (!isObject(value)) return JSON.stringify(value);
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${key} = ${JSON.stringify(item)}`)
    .join(", ")} }`;
}
