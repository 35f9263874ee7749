import { chmodSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, expect, it, vi } from "vitest";
import { watchTokens } from "../../cli/remote/credentials.js";
import { scratchFile, toolwire } from "../cli/support.js";
import { login, service } from "./mock-oauth.js";
import { clientOf, listen } from "./mock-server.js";
import { scratchHome } from "./support.js";

let folder: string;
beforeEach(() => {
  folder = join(scratchHome().home, ".config/toolwire/oauth");
});

it("a server names the command, works once that has run, and names it again after logout", async () => {
  const { url, issuer } = await service();
  const { call } = clientOf(`${url}?key=hunter2`, { headers: [["X-Key", "hunter2"]] });
  const advice = expect.stringContaining(`npx toolwire login ${url} `);
  expect([(await call("get")).error.message, issuer.seen]).toEqual([advice, []]);

  expect(await login(url)).toEqual({ code: 0, said: expect.not.stringMatching(/access-|refresh-/) });
  expect((await call("get")).result).toEqual({});
  const files = readdirSync(folder).map((file) => join(folder, file));
  expect([folder, ...files].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);

  expect((await toolwire(["logout", url])).out).toContain("Signed out");
  expect(readdirSync(folder)).toEqual([]);
  expect((await call("get")).error.message).toEqual(advice);
});

it("a process that waits for a sign-in hears of it", async () => {
  const { url } = await service();
  const heard = new Promise((resolve) => watchTokens(url, resolve));
  await login(url);
  await heard;
  expect((await clientOf(url).call("get")).result).toEqual({});
});

it.skipIf(process.platform !== "linux")("the page is opened in the program that BROWSER names", async () => {
  const { url } = await service();
  const browser = scratchFile(`#!${process.execPath}\nfetch(process.argv[2]);`, "browser");
  chmodSync(browser, 0o700);
  vi.stubEnv("BROWSER", browser);
  expect(await toolwire(["login", url])).toMatchObject({ code: 0, out: expect.stringContaining("Signed in") });
});

it("a token goes only to its own server", async () => {
  const { url, origin, seen } = await service();
  await login(url);
  await clientOf(`${origin}/other`).call("get");
  expect(seen.at(-1).headers.authorization).toBeUndefined();
});

it("a refresh token goes to no other issuer that the server names later", async () => {
  const [{ url, state }, other] = [await service(), await service()];
  await login(url);
  Object.assign(state, { access: "expired", origin: other.issuer.origin });
  expect((await clientOf(url).call("get")).error.message).toContain("toolwire login");
  expect(new Set(other.issuer.seen.map(({ verb }) => verb))).toEqual(new Set(["GET"]));
});

it("a callback with another state is refused, and the real one still counts", async () => {
  const [{ url, issuer }, statuses] = [await service(), []];
  const browse = async (page) => {
    const callback = new URL(page).searchParams.get("redirect_uri");
    for (const query of ["code=forged&state=other", "code=forged"])
      statuses.push((await fetch(`${callback}?${query}`)).status);
    await fetch(page);
  };
  expect([(await login(url, [], browse)).code, statuses]).toEqual([0, [400, 400]]);
  expect(issuer.seen.map(({ body }) => body).join()).not.toContain("forged");
});

it("many clients refresh once between them, and show the issuer no header of the server's", async () => {
  const { url, state, issuer } = await service();
  await login(url);
  state.access = "expired";
  const clients = [1, 2, 3].map(() => clientOf(url, { headers: [["X-Key", "hunter2"]] }));
  const answers = await Promise.all(clients.flatMap(({ call }) => [call("a"), call("b")]));
  expect([answers.map(({ result }) => result), state.issued]).toEqual([Array(6).fill({}), 2]);
  expect(issuer.seen.filter(({ body }) => body.includes("grant_type=refresh"))).toHaveLength(1);
  expect(issuer.seen.filter(({ headers }) => headers["x-key"])).toEqual([]);
});

it("a sign-in outlasts a refresh that fails for a while, and no error shows its token", async () => {
  const { url, state } = await service();
  await login(url);
  const { call } = clientOf(url);
  Object.assign(state, { access: "expired", isDown: true });
  expect((await call("get")).error.message).toMatch(/toolwire login .*Not Bearer \*\*\*/);
  state.isDown = false;
  expect((await call("get")).result).toEqual({});
  Object.assign(state, { access: "revoked", refresh: "revoked" });
  expect((await call("get")).error.message).toContain("toolwire login");
});

it("the next sign-in gets the scope that a call lacked, and keeps the others", async () => {
  const { url, state } = await service();
  await login(url);
  const { call } = clientOf(url);
  expect((await call("write")).error.message).toContain("toolwire login");
  await login(url);
  expect([(await call("write")).result, state.scope]).toEqual([{}, "read write"]);
});

it("a client that was registered by hand is remembered", async () => {
  const { url, issuer } = await service({ registration_endpoint: undefined });
  expect(await login(url)).toEqual({ code: 2, said: expect.stringContaining("--client-id") });
  vi.stubEnv("SECRET", "hunter2");
  expect((await login(url, ["--client-id", "mine", "--client-secret-env", "SECRET"])).code).toBe(0);
  expect((await login(url)).code).toBe(0);
  expect(issuer.seen.at(-1).headers.authorization).toBe(`Basic ${btoa("mine:hunter2")}`);
});

it("a client's wrong secret is named as the cause", async () => {
  const { url } = await service();
  vi.stubEnv("SECRET", "wrong");
  const ended = await login(url, ["--client-id", "mine", "--client-secret-env", "SECRET"]);
  expect(ended).toEqual({ code: 2, said: expect.stringContaining("No such secret") });
});

it("a server that asks for no sign-in is named as such", async () => {
  const { url } = await listen(({ path }, response) => response.writeHead(path === "/mcp" ? 200 : 404).end());
  expect(await login(url)).toEqual({ code: 2, said: expect.stringContaining("asks for no sign-in") });
});

it("a refusal at the browser is named, and stores nothing", async () => {
  const { url } = await service();
  const decline = (page) => {
    const { redirect_uri, state } = Object.fromEntries(new URL(page).searchParams);
    return fetch(`${redirect_uri}?error=access_denied&state=${state}`);
  };
  expect(await login(url, [], decline)).toEqual({ code: 2, said: expect.stringContaining("access_denied") });
  expect(() => readdirSync(folder)).toThrow("ENOENT");
});

it("a sign-in page that is no web page is not shown", async () => {
  const { url } = await service({ authorization_endpoint: "file:///page" });
  expect(await login(url)).toEqual({ code: 2, said: expect.stringMatching(/^toolwire: .*not on https\.$/) });
});
