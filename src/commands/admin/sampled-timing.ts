/** A difference from Redis that INFO, SLOWLOG and LATENCY share. */
export const SAMPLED_TIMING =
  'By default, only [a sample](configuration.md#latency) of the calls of a constant-time command is timed.';
