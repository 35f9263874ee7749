export { type AuditOptions, auditTools } from "./audit.js";
export type { Audit, AuditRisk } from "./report.js";
