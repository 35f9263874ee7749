export declare function createFolder(): string;
export declare function referenceServer(
  name: "filesystem" | "everything",
  ...args: string[]
): {
  command: string;
  args: string[];
  stderr: "ignore";
};
