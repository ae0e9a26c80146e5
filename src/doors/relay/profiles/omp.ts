import type { Agent } from "../../../mod.ts";
import { optionFlag } from "../flags.ts";
import type { RelayProfile } from "../profile.ts";
import { piProfile } from "./pi.ts";

export function ompProfile(agent: Agent): RelayProfile {
  const pi = piProfile(agent);
  return {
    ...pi,
    flags: {
      ...pi.flags,
      approve: optionFlag(
        agent,
        "trustProject",
        "Trust the project's settings, rules and extensions, which run with the user's rights.",
      ),
    },
    fields: (view) => ({ ...pi.fields(view), yolo: view.request.access !== "read" }),
  };
}
