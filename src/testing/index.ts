export { type AuditOptions, auditTools } from "./audit.js";
export { type FakeTurn, fakeResponse } from "./fake-response.js";
export type { Audit, AuditRisk } from "./report.js";
