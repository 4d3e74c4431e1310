package dev.headway.project;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.internal.connection.ConnectionsFile;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.ProjectLimits;
import dev.headway.project.archive.ArchiveEntry;
import dev.headway.project.archive.EntryPaths;
import dev.headway.project.archive.ProjectArchive;
import dev.headway.project.archive.SourceFile;
import dev.headway.project.archive.TopFolder;
import dev.headway.project.check.CheckContext;
import dev.headway.project.check.CleanupCheck;
import dev.headway.project.check.FlowKeyCheck;
import dev.headway.project.check.InheritanceWalker;
import dev.headway.project.check.JobCheck;
import dev.headway.project.check.KeyCheck;
import dev.headway.project.environment.ProjectSettings;
import dev.headway.project.environment.ProjectSettingsReader;
import dev.headway.project.environment.ShadowedKeyCheck;
import dev.headway.project.finding.Findings;
import dev.headway.project.flow1.Flow1Loader;
import dev.headway.project.flow2.Flow2Loader;
import dev.headway.project.keys.KeyUsage;
import dev.headway.project.keys.KnownKeys;
import dev.headway.project.layout.LayoutAdvice;
import dev.headway.project.layout.MisnamedFileCheck;
import dev.headway.project.layout.ProjectLayout;
import dev.headway.project.layout.SourceReader;
import java.io.IOException;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Builds the definition of one project, and makes the checks that need no plug-in. */
record ProjectLoader(
    Collection<JobTypeDescription> jobTypes,
    KnownKeys known,
    Set<String> definedKeys,
    ProjectLimits limits,
    Findings findings) {

  /** A project's definition, and the environment that it has, or null. */
  record Loaded(ProjectDefinition definition, @Nullable String environment) {
    static final Loaded NOTHING = new Loaded(ProjectDefinition.EMPTY, null);
  }

  /** Loads the project. If there are errors, returns as much as could be read. */
  Loaded load(ProjectArchive archive, EnvironmentChoice environment) throws IOException {
    Optional<String> connections =
        archive.files().stream()
            .map(ArchiveEntry::path)
            .filter(path -> EntryPaths.nameOf(path).equalsIgnoreCase(ConnectionsFile.NAME))
            .findFirst();
    if (connections.isPresent()) {
      // Nothing else is read, because a finding could quote a password from that file.
      findings.error(
          Location.of(connections.get()),
          "This file holds the connections of local runs, and is never uploaded. Leave it out of the zip, or upload the directory with 'headway upload'.");
      return Loaded.NOTHING;
    }
    ProjectLayout layout = new ProjectLayout(archive.files());
    Map<String, SourceFile> sources = SourceReader.read(archive, layout, findings);
    KeyUsage usage = new KeyUsage(sources.values(), known);
    ProjectSettings settings =
        new ProjectSettingsReader(usage, findings)
            .read(sources.get(layout.settingsFile()), environment);
    JobCheck jobCheck = new JobCheck(jobTypes, limits, findings);
    ProjectDefinition project =
        layout.isFlow2()
            ? new Flow2Loader(workingDirectory(layout, archive), settings, jobCheck, findings)
                .load(layout, sources)
            : new Flow1Loader(settings, jobCheck, usage, findings).load(layout, sources.values());
    new MisnamedFileCheck(archive, layout, usage, findings).check(!project.flows().isEmpty());
    if (project.flows().isEmpty() && !findings.hasErrors()) {
      LayoutAdvice.explainNoFlows(layout, findings);
    }
    CheckContext context =
        new CheckContext(archive, layout.topFolder().orElse(""), usage, jobTypes, definedKeys);
    new KeyCheck(jobTypes, known, usage, findings).check(project, settings.environments().values());
    new FlowKeyCheck(project, known, usage, findings).check();
    new InheritanceWalker(project, context, findings).checkProperties();
    new ShadowedKeyCheck(known, findings).check(project, settings);
    new CleanupCheck(project, findings).check();
    return new Loaded(project, settings.environment());
  }

  private static String workingDirectory(ProjectLayout layout, ProjectArchive archive) {
    return layout.topFolder().map(top -> new TopFolder(top, archive).workingDirectory()).orElse("");
  }
}
