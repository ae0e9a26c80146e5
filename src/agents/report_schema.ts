/** The report that a worker is asked for. */
export const REPORT_SCHEMA = {
  type: "object",
  properties: {
    status: { type: "string", enum: ["completed", "partial", "failed", "needs_input"] },
    report_markdown: { type: "string", minLength: 1 },
  },
  required: ["status", "report_markdown"],
  additionalProperties: false,
} as const;
