/** The `version` that a config file must state. */
export const CONFIG_VERSION = "delegate-fleet.v1";
