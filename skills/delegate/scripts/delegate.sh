#!/bin/sh
# Written by Delegate: starts the executable beside this file, or the next best copy.
self=$0
[ -L "$self" ] && self=$(readlink -f -- "$self")
case $self in */*) here=${self%/*} ;; *) here=. ;; esac
[ "$PWD" -ef . ] && CDPATH= cd -P -- "$here" && here=$PWD && { cd -- "$OLDPWD" || exit; }
export DELEGATE_SCRIPT="${DELEGATE_SCRIPT:-$self}"
[ -x "$here/delegate" ] && exec "$here/delegate" "$@"
command -v delegate >/dev/null && exec delegate "$@"
echo 'delegate: Delegate is not installed here: get it as its README says, then run: delegate install' >&2
exit 3
