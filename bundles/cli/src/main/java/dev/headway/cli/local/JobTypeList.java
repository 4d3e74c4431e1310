package dev.headway.cli.local;

import dev.headway.cli.report.TableLayout;
import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.run.WorkerView;
import dev.headway.internal.worker.JobTypeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The output of {@code headway jobtypes}: each type with its versions and properties, and then the
 * files that were refused.
 */
public record JobTypeList(WorkerView worker) {
  /** Describes the named types, or every type if the list is empty. */
  public List<String> lines(List<String> names) {
    Set<String> known =
        worker.jobTypeSources().stream()
            .flatMap(source -> source.types().stream())
            .collect(Collectors.toCollection(TreeSet::new));
    List<String> lines = new ArrayList<>();
    for (String name : names.isEmpty() ? known : names) {
      if (!known.contains(name)) {
        throw RefusedException.notFound(
            "There is no job type '%s'. The types are %s."
                .formatted(name, String.join(", ", known)));
      }
      lines.addAll(describe(name));
      lines.add("");
    }
    worker.jobTypeSources().stream()
        .filter(source -> source.state() == JobTypeSource.State.REFUSED)
        .forEach(source -> lines.add("Refused: jobtypes/" + source.name() + ". " + source.note()));
    return !lines.isEmpty() && lines.get(lines.size() - 1).isEmpty()
        ? lines.subList(0, lines.size() - 1)
        : lines;
  }

  private List<String> describe(String name) {
    Optional<JobTypeDescription> offered =
        worker.jobTypes().stream().filter(type -> type.name().equals(name)).findFirst();
    List<String> lines =
        new ArrayList<>(
            List.of(
                name
                    + ": "
                    + offered
                        .map(JobTypeDescription::summary)
                        .orElse("Not offered now. Put one of these jars back to restore it.")));
    List<JobTypeSource> versions = new ArrayList<>(worker.jobTypeSources());
    Collections.reverse(versions);
    lines.addAll(
        TableLayout.align(
            "  ",
            versions.stream()
                .filter(source -> source.types().contains(name))
                .sorted(Comparator.comparing(JobTypeSource::state))
                .map(
                    source ->
                        List.of(
                            source.version().isEmpty() ? "alias" : source.version(),
                            source.state().name().toLowerCase(Locale.ROOT),
                            source.note()))
                .toList()));
    lines.addAll(
        TableLayout.align(
            "    ",
            offered.stream()
                .flatMap(type -> type.properties().stream())
                .map(
                    property ->
                        List.of(
                            property.key(),
                            (property.required() ? "Required. " : "") + property.summary()))
                .toList()));
    return lines;
  }
}
