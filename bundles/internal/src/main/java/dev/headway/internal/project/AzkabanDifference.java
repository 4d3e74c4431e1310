package dev.headway.internal.project;

import dev.headway.core.project.Location;
import java.util.List;

/**
 * One way in which a project will behave differently in Headway than it does in Azkaban.
 *
 * @param places where the project is affected, in the order of files and lines. There is at least
 *     one
 */
public record AzkabanDifference(String description, List<Location> places) {}
