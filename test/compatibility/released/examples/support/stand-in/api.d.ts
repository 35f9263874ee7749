export type Turn =
  | {
      calls: {
        name: string;
        arguments: Record<string, unknown>;
      }[];
    }
  | {
      text: string;
    };
export type StreamEvent =
  | {
      type?: string;
      [field: string]: unknown;
    }
  | string;
export type Api = {
  path: RegExp;
  reply(
    turn: Turn,
    number: number,
  ): {
    body: object;
    events: StreamEvent[];
  };
};
export declare const MODEL = "stand-in";
export declare function pieces(text: string): string[];
