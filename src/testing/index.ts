export { type Audit, type AuditOptions, auditTools } from "./audit.js";
