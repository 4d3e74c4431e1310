package dev.headway.api.run;

/** The event that is sent when text is appended to a log. */
public record LogPiece(int attempt, long offset, String text) {}
