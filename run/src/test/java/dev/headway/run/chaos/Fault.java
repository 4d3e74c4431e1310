package dev.headway.run.chaos;

/** A fault that can be injected into a process. */
enum Fault {
  KILL(3000),
  /** Some freezes outlast the lease, and some do not. */
  FREEZE(10_000),
  RESTART(3000),
  FULL_DISK(6000),
  /** The clock jumps by eleven days, forwards or backwards. */
  CLOCK_JUMP(6000),
  /** A second worker starts from a copy of the worker's home. */
  CLONE(4000),
  /** As after a failover that leaves the connections with a standby. */
  READ_ONLY(10_000);

  final int longestMillis;

  Fault(int longestMillis) {
    this.longestMillis = longestMillis;
  }
}
