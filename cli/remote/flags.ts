import { getOwn } from "../../src/base/json.js";
import type { ValuesOf } from "../command/command.js";
import { faultOfUrl, type Header, isHeader, type Remote } from "./http.js";

/** The flags that name a remote server. Others can read a command line, so each secret can come from a variable. */
export const REMOTE_FLAGS = {
  url: { type: "string" },
  "url-env": { type: "string" },
  header: { type: "string", multiple: true },
  "header-env": { type: "string", multiple: true },
  "bearer-env": { type: "string" },
} as const;

/** Their lines in a command's help. */
export const REMOTE_HELP = `  --url URL         a remote server, over Streamable HTTP or SSE
  --url-env VAR     the same from a variable, for an address that holds a key
  --header "N: V"   a header that is no secret; may repeat
  --header-env N=VAR
                    the header N, with the value of a variable; may repeat
  --bearer-env VAR  "Authorization: Bearer", with the token in a variable`;

/** The server that the flags name, if any. A throw never repeats a value. */
export function remoteFrom(flags: ValuesOf<typeof REMOTE_FLAGS>): Remote | undefined {
  const { "url-env": urlName, header = [], "header-env": named = [], "bearer-env": bearer } = flags;
  if (flags.url !== undefined && urlName !== undefined) throw new Error("Give only one of --url and --url-env.");
  const url = urlName === undefined ? flags.url : variableFor("--url-env", urlName);
  const headers = [
    ...header.map((line) => split(line, ":", '--header must be "Name: value", in ASCII.')),
    ...named
      .map((line) => split(line, "=", "--header-env must be Name=VARIABLE."))
      .map(([key, name]): Header => [key, variableFor(`--header-env ${key}`, name)]),
  ];
  if (bearer !== undefined) headers.push(["Authorization", `Bearer ${variableFor("--bearer-env", bearer)}`]);
  if (url === undefined) {
    if (headers.length > 0) throw new Error("--header needs --url.");
    return undefined;
  }
  const fault = faultOfUrl(url);
  if (fault) throw new Error(`--url ${fault}`);
  if (!headers.every(isHeader)) throw new Error("A header must be in ASCII, with no line break.");
  return { url, headers };
}

/** The name is not repeated either, since it may be the secret itself, given by mistake. */
export function variableFor(flag: string, name: string): string {
  const value = getOwn(process.env, name)?.trim();
  if (!value) throw new Error(`The variable that ${flag} names is not set.`);
  return value;
}

function split(line: string, sign: string, fault: string): Header {
  const at = line.indexOf(sign);
  const header: Header = [line.slice(0, at), line.slice(at + 1)];
  if (at < 0 || !isHeader(header)) throw new Error(fault);
  return header;
}
