package dev.headway.api.schedule;

/** A logical time of a backfill whose run could not start now, with the reason. */
public record BackfillWait(String time, String reason) {}
