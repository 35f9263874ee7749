import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { run } from "../../cli/run/run.js";
import { answerTo, JSON_TYPE, listen } from "./mock-server.js";

/** An MCP server and its authorization server, whose refresh tokens work once. */
export async function service(metadata = {}) {
  const state = { access: "", refresh: "", scope: "", challenge: "", issued: 0, isDown: false };
  const json = (response, value, status = 200) => response.writeHead(status, JSON_TYPE).end(JSON.stringify(value));
  const issuer = await listen(({ path, headers, body }, response) => {
    const { origin } = issuer;
    const { pathname, searchParams: query } = new URL(path, origin);
    if (pathname === "/register") return json(response, { ...JSON.parse(body), client_id: "made" });
    if (pathname === "/authorize") {
      Object.assign(state, { challenge: query.get("code_challenge"), scope: query.get("scope") });
      return response
        .writeHead(302, { location: `${query.get("redirect_uri")}?code=c&state=${query.get("state")}` })
        .end();
    }
    if (pathname !== "/token") {
      const [authorization_endpoint, token_endpoint, registration_endpoint] = ["authorize", "token", "register"].map(
        (end) => `${origin}/${end}`,
      );
      return json(response, {
        issuer: origin,
        authorization_endpoint,
        token_endpoint,
        registration_endpoint,
        response_types_supported: ["code"],
        ...metadata,
      });
    }
    if (state.isDown) return response.writeHead(503).end();
    if (headers.authorization === `Basic ${btoa("mine:wrong")}`)
      return json(response, { error: "invalid_client", error_description: "No such secret" }, 401);
    const form = new URLSearchParams(body);
    const proof = createHash("sha256")
      .update(form.get("code_verifier") ?? "")
      .digest("base64url");
    if (form.has("code") ? proof !== state.challenge : form.get("refresh_token") !== state.refresh)
      return json(response, { error: "invalid_grant" }, 400);
    Object.assign(state, { access: `access-${++state.issued}`, refresh: `refresh-${state.issued}` });
    json(response, {
      access_token: state.access,
      refresh_token: state.refresh,
      token_type: "Bearer",
      scope: state.scope,
    });
  });
  const server = await listen(({ path, headers, id, params }, response) => {
    if (path === "/meta")
      return json(response, { resource: server.url, authorization_servers: [state.origin ?? issuer.origin] });
    const refuse = (status, what) =>
      response
        .writeHead(status, { "www-authenticate": `Bearer ${what}, resource_metadata="${server.origin}/meta"` })
        .end(`Not ${headers.authorization}`);
    if (headers.authorization !== `Bearer ${state.access}`) return refuse(401, 'scope="read"');
    if (params.name === "write" && !state.scope.includes("write"))
      return refuse(403, 'error="insufficient_scope", scope="write"');
    response.writeHead(200, JSON_TYPE).end(answerTo(id, {}));
  });
  return { ...server, issuer, state };
}

/** `browse` stands for the person at the browser. */
export async function login(url: string, flags = [], browse = (page) => fetch(page)) {
  const [output, lines] = [new PassThrough(), []];
  createInterface({ input: output }).on("line", (line) => lines.push(line) && line.startsWith("http") && browse(line));
  const code = await run(["login", url, "--no-browser", ...flags], {
    stdin: new PassThrough(),
    stdout: output,
    stderr: output,
  });
  await new Promise(setImmediate);
  return { code, said: lines.join("\n") };
}
