package dev.headway.project.flow1;

import static dev.headway.project.text.MessageText.quote;
import static java.util.Objects.requireNonNull;

import dev.headway.core.project.Property;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.check.JobCheck;
import dev.headway.project.check.MissingKey;
import dev.headway.project.finding.Findings;
import dev.headway.project.graph.NodeDraft;
import dev.headway.project.keys.LayeredProperties;
import dev.headway.project.limit.ProjectSizeLimits;
import dev.headway.project.limit.Quota;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Reads the keys of one Flow 1.0 job that decide its place in the graph. */
final class JobReader {
  static final String FLOW_NAME = "flow.name";

  private final JobCheck jobCheck;
  private final Findings findings;
  private final Quota listedNames =
      new Quota(ProjectSizeLimits.DEPENDENCIES, "dependencies").checkingHeap(true);

  JobReader(JobCheck jobCheck, Findings findings) {
    this.jobCheck = jobCheck;
    this.findings = findings;
  }

  /**
   * Returns a placeholder for a job whose file cannot be read, so that the jobs that depend on it
   * get no further error.
   */
  static NodeDraft unreadable(SourceFile file) {
    return new NodeDraft(
        file.stem(), "", List.of(), null, null, file.folder(), Map.of(), file.line(1), null);
  }

  /**
   * Reads a job from its own keys, and from the visible keys, which are its own on top of the
   * inherited ones.
   */
  NodeDraft read(SourceFile file, Map<String, Property> own, LayeredProperties visible) {
    String name = file.stem();
    if (name.equals(NodeDraft.RESERVED_NAME)) {
      findings.error(file.line(1), "The job name 'ROOT' is reserved. Rename the file.");
    }
    String type = required("type", "command", file, own, visible);
    String flowId = null;
    if (type.equals(NodeDraft.FLOW_TYPE)) {
      flowId = required(FLOW_NAME, "<the last job of the flow to embed>", file, own, visible);
    } else if (!type.isEmpty()) {
      jobCheck.checkType(type, requireNonNull(visible.get("type")).origin());
    }
    jobCheck.checkValues(visible);
    return new NodeDraft(
        name,
        type,
        dependencies(visible),
        visible.unlessBlank("condition"),
        flowId,
        file.folder(),
        own,
        file.line(1),
        descriptionIn(own));
  }

  /** In Azkaban this is a key like any other, so one that is too long is cut and not refused. */
  private static @Nullable String descriptionIn(Map<String, Property> own) {
    return Optional.ofNullable(own.get("description"))
        .map(text -> text.value().strip())
        .filter(text -> !text.isEmpty())
        .map(text -> StringUtils.abbreviate(text, ProjectSizeLimits.DESCRIPTION_CHARACTERS))
        .orElse(null);
  }

  private String required(
      String key,
      String example,
      SourceFile file,
      Map<String, Property> own,
      LayeredProperties visible) {
    Property property = visible.get(key);
    if (property != null && !property.value().isBlank()) {
      return property.value().strip();
    }
    MissingKey missing =
        new MissingKey(
                property == null ? file.line(1) : property.origin(),
                "Add a line such as " + key + "=" + example + ".")
            .orMisspelling(key, own);
    findings.error(
        missing.location(),
        "The job " + quote(file.stem()) + " has no " + quote(key) + ". " + missing.advice());
    return "";
  }

  private List<Property> dependencies(LayeredProperties visible) {
    Property list = visible.get("dependencies");
    if (list == null) {
      return List.of();
    }
    // Counted before it is split, as many jobs can inherit one long list.
    listedNames.use(StringUtils.countMatches(list.value(), ',') + 1L, list.origin());
    return Arrays.stream(list.value().split(","))
        .map(String::strip)
        .filter(name -> !name.isEmpty())
        .distinct()
        .map(name -> new Property(name, list.origin()))
        .toList();
  }
}
