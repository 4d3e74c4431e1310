package dev.headway.cli.render;

import static java.util.Objects.requireNonNullElse;

import dev.headway.cli.report.TextFormat;
import dev.headway.core.Durations;
import dev.headway.core.Times;
import dev.headway.core.jobtype.Command;
import dev.headway.core.project.Location;
import dev.headway.internal.project.AttemptProperties;
import dev.headway.internal.project.ResolvedProperty;
import dev.headway.internal.worker.DeferredWork;
import dev.headway.internal.worker.JobRendering;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** Lays out what a job would do, as lines. */
final class RenderingText {

  private final List<String> lines = new ArrayList<>();

  private RenderingText() {}

  static List<String> of(JobRendering rendering, List<String> notes, ZoneId zone) {
    RenderingText text = new RenderingText();
    text.lines.addAll(notes);
    rendering.warnings().forEach(warning -> text.lines.add("Warning: " + warning));
    if (!rendering.setUp().isEmpty()) {
      text.heading("Set-up:");
      rendering.setUp().forEach(command -> text.indented("  ", command.display()));
    }
    DeferredWork deferred = rendering.deferred();
    if (!rendering.commands().isEmpty()) {
      text.addCommands(rendering);
    } else if (rendering.fault() == null) {
      text.heading(
          deferred == null
              ? "It starts no process."
              : "It starts no process, and waits " + describe(deferred, zone) + ".");
    }
    text.addProperties(
        "Properties:",
        rendering.properties(),
        property -> !property.origin().equals(Location.GENERATED));
    text.addProperties(
        "Properties that Headway generates:",
        rendering.properties(),
        property -> property.origin().equals(Location.GENERATED));
    Optional.ofNullable(rendering.properties().note()).ifPresent(text.lines::add);
    return text.lines;
  }

  private void addCommands(JobRendering rendering) {
    Map<String, String> shared = new TreeMap<>(rendering.commands().get(0).environment());
    rendering
        .commands()
        .forEach(command -> shared.entrySet().retainAll(command.environment().entrySet()));
    heading("Commands, in " + rendering.workingDirectory() + ":");
    for (Command command : rendering.commands()) {
      indented("  ", command.display());
      new TreeMap<>(command.environment())
          .forEach(
              (name, value) -> {
                if (!shared.containsKey(name)) {
                  indented("    with ", name + "=" + value);
                }
              });
    }
    heading("Environment, besides the worker's own:");
    shared.forEach((name, value) -> indented("  ", name + "=" + value));
  }

  private void addProperties(
      String title, AttemptProperties all, Predicate<ResolvedProperty> isListed) {
    heading(title);
    for (ResolvedProperty property : all.properties().stream().filter(isListed).toList()) {
      String value = requireNonNullElse(property.value(), property.written());
      String origin =
          property.origin().equals(Location.GENERATED)
              ? ""
              : "  ["
                  + property.origin()
                  + (value.equals(property.written())
                      ? ""
                      : ": " + TextFormat.oneLine(property.written()))
                  + "]";
      if (value.contains("\n")) {
        lines.add("  " + property.key() + origin);
        value.lines().forEach(line -> lines.add("    | " + line));
      } else {
        lines.add("  " + property.key() + " = " + value + origin);
      }
    }
  }

  private static String describe(DeferredWork work, ZoneId zone) {
    if (work.delay() != null) {
      return "for " + Durations.format(Duration.ofMillis(work.delay().millis()));
    }
    if (work.until() != null) {
      return "until " + Times.format(work.until().time(), zone);
    }
    if (work.condition() != null) {
      return "for the condition "
          + work.condition().type()
          + " "
          + new TreeMap<>(work.condition().parameters());
    }
    return work.call() == null
        ? "for an approval"
        : "for a run of flow "
            + work.call().flow()
            + " with the parameters "
            + new TreeMap<>(work.call().parameters());
  }

  private void heading(String title) {
    lines.add("");
    lines.add(title);
  }

  private void indented(String indent, String text) {
    String prefix = indent;
    for (String line : text.lines().toList()) {
      lines.add(prefix + line);
      prefix = " ".repeat(indent.length() + 2);
    }
  }
}
