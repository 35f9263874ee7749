import manifest from "../../package.json" with { type: "json" };
import { clip } from "../../src/base/text.js";
import { providerOf } from "../../src/profile/profile.js";
import { printTable } from "../audit/print.js";
import { defineCommand } from "../command/command.js";
import { PROVIDER_FLAGS, PROVIDER_FLAGS_HELP, profileFor, requireProvider, takes } from "../command/providers.js";
import { count, type Terminal } from "../command/terminal.js";
import { HTTP_APIS } from "./apis.js";
import { type PlannedProbe, planFor } from "./plan.js";
import { type Finding, requestsFor, startProbing } from "./prober.js";
import { Server } from "./server.js";
import { lossCheckFor } from "./silent-loss.js";

const HELP = `Usage: toolwire probe --provider P --model ID (--base-url URL | --live | --dry-run) [options]

Checks a profile's rules on a real server. For each rule it sends the smallest schema that breaks it, raw and
converted, and prints what was accepted. Exits 1 if a converted one was not. A provider may bill each request.

${PROVIDER_FLAGS_HELP}
  --base-url URL    the server, as the API's own SDK takes it
  --live            OpenAI's, Anthropic's or Google's own server, with the key in OPENAI_API_KEY,
                    ANTHROPIC_API_KEY or GEMINI_API_KEY
  --key-env NAME    the environment variable that holds the key; without it, --base-url gets no key
  --rule R          only this rule; may repeat
  --dry-run         list the probes and count the requests, and send none
  --json            print { date, version, server, profile, findings }

Example:
  toolwire probe --provider openai-chat --host llama.cpp --model qwen3 --base-url http://127.0.0.1:8080/v1`;

const FLAGS = {
  ...PROVIDER_FLAGS,
  "base-url": { type: "string" },
  live: { type: "boolean" },
  "key-env": { type: "string" },
  rule: { type: "string", multiple: true },
  "dry-run": { type: "boolean" },
  json: { type: "boolean" },
} as const;

/** `toolwire probe`. */
export const probe = defineCommand({
  summary: "check a profile's rules on a real server",
  help: HELP,
  flags: FLAGS,
  async run({ values, server: command }, terminal) {
    if (command) throw new Error('probe asks a model\'s server, and takes no command after "--". See --help.');
    const provider = requireProvider(values.provider);
    const api = HTTP_APIS[provider];
    if (!api) throw new Error(`${provider} speaks WebSocket, and probe only HTTP.`);
    const { model } = values;
    if (!model) throw new Error("--model is missing. Every request names one.");
    const profile = profileFor({ ...values, model: takes(provider, "model") ? model : undefined });
    const { plain, probes } = planFor(profile, values.rule);
    const lossCheck = lossCheckFor(provider, values.host);
    const cost = `${count(probes.length, "probe")} in ${count(requestsFor(probes, lossCheck), "request")}`;
    if (values["dry-run"]) {
      printPlan(probes, values.json, terminal);
      terminal.say(`${cost}, none sent`);
      return 0;
    }

    const server = new Server(api, values);
    terminal.say(`Sending ${cost} to ${server.origin}`);
    const message = providerOf(profile).envelope.say("Say OK.");
    const fields = await lossCheck?.prepare(server, model);
    const send = (tools: unknown[]) => server.send(api.path(model), { ...api.body(model, message, tools), ...fields });
    const run = await startProbing(server, send, plain, lossCheck);
    const findings: Finding[] = [];
    for (const planned of probes) {
      terminal.say(`[${findings.length + 1}/${probes.length}] ${planned.rule}: ${planned.breach}`);
      findings.push(await run(planned));
    }

    const given = Object.entries(values).filter(([flag]) => flag in PROVIDER_FLAGS);
    const report = { date: new Date().toISOString(), version: manifest.version, server: server.origin };
    if (values.json)
      terminal.print(JSON.stringify({ ...report, profile: Object.fromEntries(given), findings }, null, 2));
    else printFindings(findings, terminal);
    return conclude(findings, terminal);
  },
});

function printPlan(probes: PlannedProbe[], asJson: boolean | undefined, terminal: Terminal): void {
  const listed = probes.map(({ rule, breach, raw, converted }) => ({
    rule,
    breach,
    raw,
    converted: Array.isArray(converted) ? converted : null,
  }));
  if (asJson) terminal.print(JSON.stringify(listed, null, 2));
  else printTable([["rule", "breach"], ...listed.map(({ rule, breach }) => [rule, breach])], terminal);
}

function printFindings(findings: Finding[], terminal: Terminal): void {
  const rows = findings.map(({ rule, breach, raw, converted }) => [
    rule,
    breach,
    raw.verdict,
    converted.verdict,
    clip(converted.message ?? raw.message ?? "", 100),
  ]);
  printTable([["rule", "breach", "raw", "converted", "message"], ...rows], terminal);
}

/** Sums up, and gives the exit code. */
function conclude(findings: Finding[], terminal: Terminal): number {
  const tally = (side: "raw" | "converted", ...verdicts: string[]): number =>
    findings.filter((finding) => verdicts.includes(finding[side].verdict)).length;
  const failed = tally("raw", "failed") + tally("converted", "failed");
  terminal.say(
    `Accepted: ${tally("raw", "accepted")} of ${findings.length} raw, ${tally("converted", "accepted")} converted`,
  );
  if (failed > 0)
    terminal.warn(`${count(failed, "request")} failed, with no verdict on the tools. --rule repeats a rule.`);
  return tally("converted", "refused", "ignored") > 0 ? 1 : failed > 0 ? 2 : 0;
}
