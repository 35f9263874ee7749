type Arguments = Record<string, unknown>;
export interface Scene {
  title: string;
  task: string;
  tool: string;
  properties: string[];
  writes: Arguments;
  writesWithToolwire?: Arguments;
  retry?: Arguments;
  dropsNulls?: true;
  moral: string;
}
export declare const SCENES: Scene[];
