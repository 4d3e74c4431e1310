package dev.headway.triggers.time;

import java.util.OptionalLong;

/** A series of tick times, before a schedule's start or end is applied. */
interface TickSeries {
  OptionalLong after(long time);
}
