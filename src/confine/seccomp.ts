// A read-only mount does not stop a connection to a socket file, and Docker, tmux or D-Bus would run
// anything that is asked of them. So the kernel refuses to make such sockets. Pipes and stream pairs work.

/** Each processor's audit id and system call numbers. */
const ABIS = {
  x86_64: { audit: 0xc000003e, socket: 41, socketpair: 53 },
  aarch64: { audit: 0xc00000b7, socket: 198, socketpair: 199 },
};
/** io_uring can make a socket without the system call. */
const IO_URING_SETUP = 425;
const X32_CALLS = 0x40000000;
const [AF_UNIX, AF_VSOCK, SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 40, 1, 5, 0xf];
const [LOAD, AND, IF_EQUAL, IF_AT_LEAST, RETURN] = [0x20, 0x54, 0x15, 0x35, 0x06];
/** Offsets in the kernel's `seccomp_data`. */
const [CALL, ARCH, FIRST_ARGUMENT, SECOND_ARGUMENT] = [0, 4, 16, 24];
const [ALLOW, EPERM] = [0x7fff0000, 0x00050001];

type Step = [code: number, value: number, ifTrue?: string, ifFalse?: string];

/** The filter for `bwrap --seccomp`, as classic BPF. */
export function socketFilter(): Uint8Array {
  const { audit, socket, socketpair } = ABIS[Deno.build.arch];
  const blocks: Record<string, Step[]> = {
    start: [
      [LOAD, ARCH],
      [IF_EQUAL, audit, undefined, "refuse"],
      [LOAD, CALL],
      [IF_AT_LEAST, X32_CALLS, "refuse"],
      [IF_EQUAL, IO_URING_SETUP, "refuse"],
      [IF_EQUAL, socketpair, "pair"],
      [IF_EQUAL, socket, undefined, "allow"],
      [LOAD, FIRST_ARGUMENT],
      [IF_EQUAL, AF_UNIX, "refuse"],
      [IF_EQUAL, AF_VSOCK, "refuse", "allow"],
    ],
    // One of a datagram pair could still send to any address.
    pair: [
      [LOAD, SECOND_ARGUMENT],
      [AND, SOCK_TYPE_MASK],
      [IF_EQUAL, SOCK_STREAM, "allow"],
      [IF_EQUAL, SOCK_SEQPACKET, "allow", "refuse"],
    ],
    allow: [[RETURN, ALLOW]],
    refuse: [[RETURN, EPERM]],
  };
  const steps = Object.values(blocks).flat();
  const program = new DataView(new ArrayBuffer(steps.length * 8));
  steps.forEach(([code, value, ifTrue, ifFalse], at) => {
    const jump = (label?: string): number => label ? steps.indexOf(blocks[label][0]) - at - 1 : 0;
    program.setUint16(at * 8, code, true);
    program.setUint8(at * 8 + 2, jump(ifTrue));
    program.setUint8(at * 8 + 3, jump(ifFalse));
    program.setUint32(at * 8 + 4, value, true);
  });
  return new Uint8Array(program.buffer);
}
