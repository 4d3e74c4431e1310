package dev.headway.api.schedule;

/** A time of a backfill that could not start at present. */
public record BackfillWait(String time, String reason) {}
