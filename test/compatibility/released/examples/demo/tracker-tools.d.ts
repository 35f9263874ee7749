export interface PullRequest {
  title: string;
  stack_position?: number | string;
}
export declare const listIssues: {
  description: string;
  annotations: {
    readOnlyHint: boolean;
  };
  inputSchema: import("@modelcontextprotocol/server").StandardSchemaWithJSON<
    {
      release?: string;
      assignee?: string | null;
      priority?: number;
    },
    {
      release?: string;
      assignee?: string | null;
      priority?: number;
    }
  >;
};
export declare const saveIssue: {
  description: string;
  inputSchema: import("@modelcontextprotocol/server").StandardSchemaWithJSON<
    {
      id: string;
      assignee?: string | null;
    },
    {
      id: string;
      assignee?: string | null;
    }
  >;
};
export declare const createPullRequest: {
  description: string;
  inputSchema: import("@modelcontextprotocol/server").StandardSchemaWithJSON<PullRequest, PullRequest>;
};
export declare function checkPullRequest({ stack_position }: { stack_position?: unknown }): {
  path: string;
  message: string;
}[];
