import { denoArgs } from "../system/self.ts";
import { shellWord } from "../system/text.ts";

/**
 * Shell lines that set `here` to the script's real folder, since Deno resolves `..` without regard to
 * symlinks. They fork only when the script itself is a link.
 */
export const FIND_HERE = `self=$0
[ -L "$self" ] && self=$(readlink -f -- "$self")
case $self in */*) here=\${self%/*} ;; *) here=. ;; esac
[ "$PWD" -ef . ] && CDPATH= cd -P -- "$here" && here=$PWD && { cd -- "$OLDPWD" || exit; }
export DELEGATE_SCRIPT="\${DELEGATE_SCRIPT:-$self}"`;

/** A path for a launcher: an absolute one as it is, any other from the launcher's folder. `*` is a wildcard. */
function pathWord(path: string): string {
  const word = path.replaceAll("\\", "/").split("*").map(shellWord).join("*");
  return /^(\/|[A-Za-z]:)/.test(path) ? word : `"$here"/${word}`;
}

/** A script that becomes Deno running `bundle`, on the first of `denos` that exists. */
export function launcherText(bundle: string, denos: string[]): string {
  return `#!/bin/sh
${FIND_HERE}
bundle=${pathWord(bundle)}
for deno in ${denos.map(pathWord).join(" ")}; do
  [ -x "$deno" ] && exec "$deno" ${denoArgs.join(" ")} "$bundle" "$@"
done
echo "\${self##*/}: the Deno that it was installed with is gone ($deno); install Delegate again" >&2
exit 3
`;
}
