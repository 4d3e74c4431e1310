package dev.headway.project;

import static java.util.Objects.requireNonNull;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.notice.Notifier;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectValidator;
import dev.headway.core.project.Property;
import dev.headway.internal.project.AzkabanDifference;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.JarDependency;
import dev.headway.internal.project.ProjectFile;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.ArchivePacker;
import dev.headway.project.archive.DependencyList;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.comparison.AzkabanComparison;
import dev.headway.project.finding.Findings;
import dev.headway.project.flow1.PropertiesFile;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.layout.ArchiveUnpacker;
import dev.headway.project.limit.LimitException;
import dev.headway.project.schema.FlowSchema;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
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
  private final List<Notifier> notifiers = new CopyOnWriteArrayList<>();

  public ArchiveProjectReader() {}

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addValidator(ProjectValidator validator) {
    validators.add(validator);
  }

  public void removeValidator(ProjectValidator validator) {
    validators.remove(validator);
  }

  @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
  public void addNotifier(Notifier notifier) {
    notifiers.add(notifier);
  }

  public void removeNotifier(Notifier notifier) {
    notifiers.remove(notifier);
  }

  @Override
  public ProjectReport read(
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Set<String> definedKeys,
      ProjectLimits limits,
      EnvironmentChoice environment)
      throws IOException {
    Findings findings = new Findings();
    ProjectLoader.Loaded project = ProjectLoader.Loaded.NOTHING;
    List<JarDependency> dependencies = new ArrayList<>();
    try (ProjectArchive zip = ProjectArchive.openNew(archive, findings)) {
      if (zip != null) {
        KnownKeys known = new KnownKeys(jobTypes, this::channels);
        project =
            new ProjectLoader(jobTypes, known, definedKeys, limits, findings)
                .load(zip, environment);
        dependencies.addAll(DependencyList.in(zip, findings));
      }
    } catch (UncheckedIOException unreadable) {
      throw new IOException(unreadable);
    } catch (LimitException refusal) {
      findings.stop(refusal);
    }
    if (!findings.hasErrors()) {
      for (ProjectValidator validator : validators) {
        validate(validator, project.definition(), archive, jobTypes, findings);
      }
    }
    return new ProjectReport(
        findings.hasErrors() ? ProjectDefinition.EMPTY : project.definition(),
        findings.list(),
        dependencies,
        project.environment());
  }

  @Override
  public String flowSchema(Collection<JobTypeDescription> jobTypes) {
    return new FlowSchema(jobTypes, channels()).toJson();
  }

  @Override
  public List<AzkabanDifference> compareWithAzkaban(Path archive, ProjectDefinition definition)
      throws IOException {
    if (definition.flows().isEmpty()) {
      return List.of();
    }
    try (ProjectArchive zip = open(archive)) {
      return AzkabanComparison.of(zip, definition);
    }
  }

  @Override
  public List<JarDependency> dependencies(Path directory) throws IOException {
    Path list = directory.resolve(JarDependency.LIST);
    return Files.isRegularFile(list)
        ? DependencyList.parse(Files.readAllBytes(list), new Findings())
        : List.of();
  }

  @Override
  public List<ProjectFile> files(Path archive) throws IOException {
    try (ProjectArchive zip = open(archive)) {
      return zip.files().stream()
          .map(
              entry ->
                  new ProjectFile(
                      entry.path(), entry.size(), entry.stored().getCrc(), entry.hasExecuteBit()))
          .toList();
    }
  }

  @Override
  public Set<String> emptyFolders(Path archive) throws IOException {
    try (ProjectArchive zip = open(archive)) {
      Set<String> empty = new HashSet<>(zip.folders());
      Stream.concat(zip.folders().stream(), zip.files().stream().map(ArchiveEntry::path))
          .map(EntryPaths::folderOf)
          .forEach(empty::remove);
      return empty;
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
    ArchiveUnpacker.unpack(archive, directory);
  }

  @Override
  public void pack(Path directory, Path archive, Consumer<String> notes) throws IOException {
    ArchivePacker.pack(directory, archive, notes);
  }

  @Override
  public boolean wouldPack(Path directory, Path file) throws IOException {
    return ArchivePacker.wouldPack(directory, file);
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

  private Set<String> channels() {
    return notifiers.stream().map(Notifier::channel).collect(Collectors.toSet());
  }

  private static void validate(
      ProjectValidator validator,
      ProjectDefinition project,
      Path archive,
      Collection<JobTypeDescription> jobTypes,
      Findings findings) {
    try {
      if (!validator.jobType().map(jobTypes::contains).orElse(true)) {
        return;
      }
      for (Finding finding : validator.validate(project, archive)) {
        // An incomplete finding should be reported as a failure of its validator, and not break the
        // report later.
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
