package dev.headway.project;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Dependency;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectFile;
import dev.headway.core.project.ProjectLimits;
import dev.headway.core.project.ProjectReader;
import dev.headway.core.project.ProjectReport;
import dev.headway.core.project.ProjectValidator;
import dev.headway.core.project.Property;
import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.DependencyList;
import dev.headway.project.archive.Packer;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.Unpacker;
import dev.headway.project.check.CleanupCheck;
import dev.headway.project.check.FlowKeyCheck;
import dev.headway.project.check.FlowWalk;
import dev.headway.project.check.JobCheck;
import dev.headway.project.finding.Findings;
import dev.headway.project.flow1.Flow1Loader;
import dev.headway.project.flow1.PropertiesFile;
import dev.headway.project.flow2.Flow2Loader;
import dev.headway.project.layout.Layout;
import dev.headway.project.layout.LayoutAdvice;
import dev.headway.project.layout.SourceFile;
import dev.headway.project.layout.Sources;
import dev.headway.project.limit.LimitException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;
import org.slf4j.LoggerFactory;

/**
 * Reads, packs and unpacks projects in both of Azkaban's formats. Safe for any number of threads.
 */
@Component(service = ProjectReader.class)
public final class ArchiveProjectReader implements ProjectReader {
  private final List<ProjectValidator> validators = new CopyOnWriteArrayList<>();

  public ArchiveProjectReader() {}

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addValidator(ProjectValidator validator) {
    validators.add(validator);
  }

  public void removeValidator(ProjectValidator validator) {
    validators.remove(validator);
  }

  @Override
  public ProjectReport read(
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Set<String> definedKeys,
      ProjectLimits limits)
      throws IOException {
    Findings findings = new Findings();
    ProjectDefinition project = ProjectDefinition.EMPTY;
    List<Dependency> dependencies = new ArrayList<>();
    try {
      project = load(archive, new JobCheck(jobTypes, limits, findings), dependencies, findings);
      new FlowWalk(project, jobTypes, definedKeys, findings).checkProperties();
      new CleanupCheck(project, findings).check();
      new FlowKeyCheck(project, findings).check();
    } catch (LimitException refusal) {
      findings.stop(refusal);
    }
    if (!findings.hasErrors()) {
      for (ProjectValidator validator : validators) {
        validate(validator, project, archive, findings);
      }
    }
    return new ProjectReport(
        findings.hasErrors() ? ProjectDefinition.EMPTY : project, findings.list(), dependencies);
  }

  @Override
  public List<Dependency> dependencies(Path directory) throws IOException {
    Path list = directory.resolve(Dependency.LIST);
    return Files.isRegularFile(list)
        ? DependencyList.parse(Files.readAllBytes(list), new Findings())
        : List.of();
  }

  @Override
  public List<ProjectFile> files(Path archive) throws IOException {
    try (ProjectArchive zip = open(archive)) {
      return zip.files().stream()
          .map(entry -> new ProjectFile(entry.path(), entry.size(), entry.stored().getCrc()))
          .toList();
    }
  }

  @Override
  public Optional<byte[]> readFile(Path archive, String path, int limit) throws IOException {
    try (ProjectArchive zip = open(archive)) {
      ArchiveEntry entry =
          zip.contentOf(
              zip.files().stream()
                  .filter(any -> any.path().equals(path))
                  .findFirst()
                  .orElseThrow(
                      () ->
                          RefusedException.notFound(
                              "The project has no file '%s'.".formatted(path))));
      return entry == null || entry.size() > limit
          ? Optional.empty()
          : Optional.ofNullable(zip.read(entry));
    }
  }

  private static ProjectArchive open(Path archive) throws IOException {
    return Optional.ofNullable(ProjectArchive.open(archive, new Findings()))
        .orElseThrow(() -> new IOException("It is damaged."));
  }

  @Override
  public void unpack(Path archive, Path directory) throws IOException {
    Unpacker.unpack(archive, directory);
  }

  @Override
  public void pack(Path directory, Path archive) throws IOException {
    Packer.pack(directory, archive);
  }

  @Override
  public Map<String, Property> readProperties(Path file) throws IOException {
    Findings findings = new Findings();
    Map<String, Property> properties = Map.of();
    try {
      properties =
          PropertiesFile.read(new SourceFile(file.toString(), Files.readAllBytes(file)), findings)
              .orElse(Map.of());
    } catch (LimitException refusal) {
      findings.stop(refusal);
    }
    if (findings.hasErrors()) {
      throw new IOException(findings.list().get(0).toString());
    }
    return properties;
  }

  private static ProjectDefinition load(
      Path path, JobCheck jobCheck, List<Dependency> dependencies, Findings findings)
      throws IOException {
    Layout layout;
    Map<String, SourceFile> sources;
    try (ProjectArchive archive = ProjectArchive.openNew(path, findings)) {
      if (archive == null) {
        return ProjectDefinition.EMPTY;
      }
      layout = new Layout(archive.files());
      sources = Sources.read(archive, layout, findings);
      dependencies.addAll(DependencyList.in(archive, findings));
    }
    ProjectDefinition project =
        layout.isFlow2()
            ? new Flow2Loader(jobCheck, findings).load(layout, sources)
            : new Flow1Loader(jobCheck, findings).load(layout, sources.values());
    if (!project.flows().isEmpty()) {
      LayoutAdvice.checkTopFolder(layout, findings);
    } else if (!findings.hasErrors()) {
      LayoutAdvice.explainNoFlows(layout, findings);
    }
    return project;
  }

  private static void validate(
      ProjectValidator validator, ProjectDefinition project, Path archive, Findings findings) {
    try {
      for (Finding finding : validator.validate(project, archive)) {
        // A hole in a finding should count against its validator, not break the report later.
        requireNonNull(finding.location().file());
        findings.add(finding);
      }
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError failure) {
      LoggerFactory.getLogger(ArchiveProjectReader.class)
          .warn(
              "The project validator {} failed: {}",
              validator.getClass().getName(),
              failure.toString());
      findings.warning(
          Findings.PROJECT,
          "A validator plug-in failed, so its checks were skipped. Ask the server's"
              + " operator to look in its log.");
    }
  }
}
