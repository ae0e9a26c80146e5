// The few system calls that Deno does not offer. Unix only.

const LIBC = Deno.build.os === "darwin" ? "libSystem.B.dylib" : "libc.so.6";

/** Binds a function by its address. Given the signature, `dlopen` would start a compiler, which takes 4 MB. */
export function fromLibc<F extends Deno.ForeignFunction>(
  name: string,
  signature: F,
): Deno.UnsafeFnPointer<F> {
  const { address } = Deno.dlopen(LIBC, { address: { name, type: "pointer" } }).symbols;
  return new Deno.UnsafeFnPointer(address as Deno.PointerObject<F>, signature);
}
