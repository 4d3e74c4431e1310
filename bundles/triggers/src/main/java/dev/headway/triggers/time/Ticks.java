package dev.headway.triggers.time;

import java.util.OptionalLong;

/** An endless series of times, before any start or end is applied. */
interface Ticks {
  OptionalLong after(long time);
}
