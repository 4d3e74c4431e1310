package dev.headway.api.project;

/** A project to create. */
public record NewProject(String name, String description) {}
