// A span for each tool call, under OpenTelemetry's conventions for generative AI: npx tsx examples/tracing.ts
// The spans stay in memory, and `fakeResponse` plays the model.
import { type Attributes, SpanStatusCode, trace } from "@opentelemetry/api";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { type Around, type Call, createToolset, defineTool, type Outcome } from "toolwire";
import { anthropic } from "toolwire/providers";
import { fakeResponse } from "toolwire/testing";
import { z } from "zod";

const exporter = new InMemorySpanExporter();
trace.setGlobalTracerProvider(new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }));
const tracer = trace.getTracer("agent");

/** Arguments and results may be private, so the conventions leave them out unless you opt in. */
function attributesOf(call: Call): Attributes {
  return {
    "gen_ai.operation.name": "execute_tool",
    "gen_ai.tool.name": call.name ?? call.wireName,
    "gen_ai.tool.call.id": call.id,
    "gen_ai.tool.type": "function",
  };
}

/** With a context manager, such as that of OpenTelemetry's Node SDK, the tool's own spans fall under this one. */
const around: Around = (call, next) =>
  tracer.startActiveSpan(`execute_tool ${call.name}`, { attributes: attributesOf(call) }, async (span) => {
    const fail = (type: string) => span.setAttribute("error.type", type).setStatus({ code: SpanStatusCode.ERROR });
    try {
      const result = await next();
      if ("isError" in result && result.isError) fail("tool_error");
      return result;
    } catch (error) {
      fail(error instanceof Error ? error.name : "_OTHER");
      throw error;
    } finally {
      span.end();
    }
  });

/** A refused call never reaches `around`. */
function onOutcome({ call }: Outcome): void {
  if (call.ok) return;
  const attributes = { ...attributesOf(call), "error.type": call.error.code };
  const span = tracer.startSpan(`execute_tool ${call.name ?? call.wireName}`, { attributes });
  span.setStatus({ code: SpanStatusCode.ERROR }).end();
}

const getTime = defineTool({
  name: "get_time",
  input: z.object({ zone: z.string() }),
  execute: ({ zone }) => new Date().toLocaleString("en", { timeZone: zone }),
});
const toolset = createToolset([getTime], anthropic(), { onOutcome });

const calls = [{ zone: "Asia/Tokyo" }, { zone: "Nowhere" }, {}].map((args) => ({ name: "get_time", arguments: args }));
await toolset.step(fakeResponse(toolset, { calls }), undefined, { around });

for (const { name, status, attributes } of exporter.getFinishedSpans()) {
  console.log(name, SpanStatusCode[status.code], JSON.stringify(attributes));
}
