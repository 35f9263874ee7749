export type Turn = { calls: { name: string; arguments: Record<string, unknown> }[] } | { text: string };

/** One event of a stream. A string is sent as it is. */
export type StreamEvent = { type?: string; [field: string]: unknown } | string;

/** How a stream's events travel. */
export type Framing = { contentType: string; frame(event: StreamEvent): string | Uint8Array };

export const SERVER_SENT_EVENTS: Framing = {
  contentType: "text/event-stream",
  frame(event) {
    if (typeof event === "string") return `data: ${event}\n\n`;
    const name = event.type ?? event.event_type;
    return `${name ? `event: ${name}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
  },
};

export type Api = {
  path: RegExp;
  /** By default, server-sent events. */
  framing?: Framing;
  /** A turn both whole and streamed. `number` counts requests, and keeps ids unique in a conversation. */
  reply(turn: Turn, number: number): { body: object; events: StreamEvent[] };
};

export const MODEL = "stand-in";

/** Streams come in pieces, so that a client which fails to join them is caught. */
export function pieces(text: string): string[] {
  return text.match(/.{1,8}/gsu) ?? [""];
}
