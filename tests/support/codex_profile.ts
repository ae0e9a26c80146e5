/** Codex's arguments with `PROFILE:read` or `PROFILE:write` in place of the options that render the policy for `repo`. */
export function foldProfile(argv: string[], repo: string) {
  const isPolicy = (arg = "") =>
    /^(default_permissions|features\.|shell_environment_policy|allow_login_shell)/.test(arg);
  return argv.flatMap((arg, at) => {
    if (arg.startsWith("permissions.")) {
      return arg.includes(`"${repo}"="write"`) ? "PROFILE:write" : "PROFILE:read";
    }
    const next = argv[at + 1];
    return isPolicy(arg) || (arg === "-c" && (isPolicy(next) || next.startsWith("permissions."))) ? [] : arg;
  });
}
