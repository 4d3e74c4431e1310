package dev.headway.api.run;

/** The event that a log has grown. */
public record LogPiece(int attempt, long offset, String text) {}
