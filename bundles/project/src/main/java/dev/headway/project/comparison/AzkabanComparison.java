package dev.headway.project.comparison;

import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.project.AzkabanDifference;
import dev.headway.project.archive.ProjectArchive;
import java.io.IOException;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Collects the differences from Azkaban in a project's graph, properties and files. */
public final class AzkabanComparison {
  private AzkabanComparison() {}

  /** Returns the differences, with those that are most likely to break a job first. */
  public static List<AzkabanDifference> of(ProjectArchive archive, ProjectDefinition project)
      throws IOException {
    Map<Difference, Set<Location>> found = new EnumMap<>(Difference.class);
    BiConsumer<Difference, Location> add =
        (difference, place) ->
            found
                .computeIfAbsent(
                    difference,
                    any ->
                        new TreeSet<>(
                            Comparator.comparing(Location::file).thenComparing(Location::line)))
                .add(place);
    new GraphComparison(project, add).compare();
    new PropertyComparison(project, add).compare();
    new FileComparison(archive, project, add).compare();
    return found.entrySet().stream()
        .map(
            entry ->
                new AzkabanDifference(entry.getKey().description(), List.copyOf(entry.getValue())))
        .toList();
  }
}
