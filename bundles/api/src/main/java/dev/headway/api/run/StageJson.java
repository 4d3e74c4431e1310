package dev.headway.api.run;

/** The progress of one stage of a plan. */
public record StageJson(
    String name, int tasks, int running, int succeeded, int failed, int percent) {}
