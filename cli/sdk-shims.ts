// The bundle takes this for the MCP SDKs' `_shims`, each of which would bring along a copy of Ajv of its own.
// Those 0.3 MB would leave no room under the limit on installed size. The SDKs are bundled, so a new version that
// wants more of this file fails the build, and never a user.

export { default as process } from "node:process";

/** As in the SDK's shim for Node: only a browser has CORS. */
export const CORS_IS_POSSIBLE = false;

/** The SDKs use it for output schemas and for elicitation. The command leaves the first to the host, and has no second. */
export class DefaultJsonSchemaValidator {
  getValidator(): never {
    throw new Error("The command is built without the MCP SDK's validator.");
  }
}
