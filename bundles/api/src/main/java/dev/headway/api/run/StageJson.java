package dev.headway.api.run;

/** How far a stage of a plan has come. */
public record StageJson(
    String name, int tasks, int running, int succeeded, int failed, int percent) {}
