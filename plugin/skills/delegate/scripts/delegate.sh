#!/bin/sh
# Written by Delegate: starts the executable beside this file, or the next best copy.
self=$0
[ -L "$self" ] && self=$(readlink -f -- "$self")
case $self in */*) here=${self%/*} ;; *) here=. ;; esac
[ "$PWD" -ef . ] && CDPATH= cd -P -- "$here" && here=$PWD && { cd -- "$OLDPWD" || exit; }
export DELEGATE_SCRIPT="${DELEGATE_SCRIPT:-$self}"
[ -x "$here/delegate" ] && exec "$here/delegate" "$@"
bundle="$here"/../../../../src/bin/delegate.ts
probe() { (cd / && "$@" eval --no-config 'const [a,b]=Deno.version.deno.split(/[.]/);if(a*100+ +b>=207)console.log(Deno.execPath())' </dev/null 2>/dev/null); }
if [ -f "$bundle" ]; then
  deno=$(probe deno) || :
  [ -n "$deno" ] || deno=$(probe npx -y deno@2.9.11) || :
  [ -n "$deno" ] && exec "$deno" run -A -q "$bundle" "$@"
fi
command -v delegate >/dev/null && exec delegate "$@"
echo 'delegate: Delegate is not installed here: get it as its README says, then run: delegate install' >&2
exit 3
