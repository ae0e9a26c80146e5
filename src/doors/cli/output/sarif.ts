// A review as SARIF 2.1.0, which code hosts show beside the lines.
import { type Finding, type Run, SEVERITIES, version } from "../../../mod.ts";

const LEVELS = { critical: "error", high: "error", medium: "warning", low: "note" };

function resultOf({ file, line, severity, title, body, missing, by }: Finding): object {
  const physicalLocation = {
    artifactLocation: {
      uri: file.toWellFormed().split("/").map(encodeURIComponent).join("/"),
      uriBaseId: "%SRCROOT%",
    },
    region: { startLine: !missing && line || 1 },
  };
  const doubt = missing ? `\n\nThere is no such ${missing}: ${file}${line ? `:${line}` : ""}` : "";
  return {
    ruleId: severity,
    level: LEVELS[severity],
    // Square brackets would make a link.
    message: { text: `${title}\n\n${body}${doubt}`.replace(/[[\]]/g, "\\$&") },
    locations: missing === "file" ? [] : [{ physicalLocation }],
    properties: { by },
  };
}

/** The log of a review. One that failed has no list of results, since an empty one would say that all is well. */
export function sarifOf({ status, findings, reviewed }: Run): object {
  const rules = SEVERITIES.map((id) => ({
    id,
    shortDescription: { text: `A reviewer's finding of ${id} severity` },
  }));
  return {
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "Delegate", version, rules } },
      invocations: [{ executionSuccessful: status === "completed" }],
      results: findings?.map(resultOf),
      properties: reviewed,
    }],
  };
}
