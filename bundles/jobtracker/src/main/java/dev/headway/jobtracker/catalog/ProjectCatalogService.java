package dev.headway.jobtracker.catalog;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.Finding;
import dev.headway.core.project.FlowDefinition;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.ProjectVersion;
import dev.headway.internal.connection.ConnectionParts;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.EnvironmentChoice;
import dev.headway.internal.project.NewVersion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.ProjectReader;
import dev.headway.internal.project.ProjectReport;
import dev.headway.internal.project.ProjectRules;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.MailOptions;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.store.ArchiveStore;
import dev.headway.internal.store.Outbox;
import dev.headway.internal.store.ProjectStore;
import dev.headway.internal.store.SecretStore;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.jobtracker.properties.ProjectStateCache;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Creates projects, accepts their uploads, and stores their rules, overrides and secrets. */
@Component(immediate = true)
public final class ProjectCatalogService implements ProjectCatalog {
  private static final Pattern NAME = Pattern.compile("[a-zA-Z][a-zA-Z0-9_-]{0,127}");
  private static final int MAX_DESCRIPTION_LENGTH = 4096;
  private static final Pattern SECRET_NAME = Pattern.compile("[\\w.]{1,128}");
  private static final int MAX_SECRET_LENGTH = 64 * 1024;
  private static final int MAX_SECRETS = 1000;

  private final ProjectStore store;
  private final ArchiveStore archives;
  private final SecretStore secrets;
  private final Outbox outbox;
  private final VersionCache versions;
  private final ProjectStateCache projectState;
  private final UploadInspector inspector;
  private final Clock clock;

  @Activate
  public ProjectCatalogService(
      @Reference(target = Settings.TRACKER) Settings settings,
      @Reference ProjectStore store,
      @Reference ArchiveStore archives,
      @Reference SecretStore secrets,
      @Reference Outbox outbox,
      @Reference ProjectReader reader,
      @Reference VersionCache versions,
      @Reference ProjectStateCache projectState,
      @Reference JobSubmissionProtocol tracker)
      throws IOException {
    this.store = store;
    this.archives = archives;
    this.secrets = secrets;
    this.outbox = outbox;
    this.versions = versions;
    this.projectState = projectState;
    this.inspector = new UploadInspector(settings, reader, archives, tracker);
    this.clock = settings.clock();
  }

  @Override
  public Project create(String name, String description, String user) {
    checkName(name);
    return store
        .create(name, checkDescription(description), user, clock.millis())
        .orElseThrow(() -> RefusedException.conflict("Project %s already exists.".formatted(name)));
  }

  @Override
  public void checkName(String name) {
    if (!NAME.matcher(name).matches()) {
      throw RefusedException.invalid(
          "A project's name is a letter followed by up to 127 letters, digits, '_' or '-'.");
    }
  }

  private static String checkDescription(String description) {
    if (description.isBlank() || description.length() > MAX_DESCRIPTION_LENGTH) {
      throw RefusedException.invalid(
          "A project needs a description, of up to %d characters."
              .formatted(MAX_DESCRIPTION_LENGTH));
    }
    return description;
  }

  @Override
  public Optional<Project> find(String name) {
    return store.find(name);
  }

  @Override
  public Optional<Project> find(long id) {
    return store.find(id);
  }

  @Override
  public List<Project> list() {
    return store.list();
  }

  @Override
  public List<Project> listDeleted() {
    return store.listDeleted();
  }

  @Override
  public ProjectReport inspect(
      Path archive, Set<String> definedKeys, EnvironmentChoice environment) {
    return inspector.inspect(archive, definedKeys, environment);
  }

  @Override
  public List<Finding> droppedOverrides(Project project) {
    return projectState.overridden(project.id(), project.version()).stream()
        .map(
            node ->
                Finding.warning(
                    Location.of(node.location().file()),
                    "Job %s has an override in version %d, which an upload drops. Put the change in the file if it is still needed."
                        .formatted(node.name(), project.version())))
        .toList();
  }

  @Override
  public Project addVersion(Project project, NewVersion version, String user) {
    Project updated =
        store
            .addVersion(project.id(), version, user, clock.millis())
            .orElseThrow(
                () ->
                    RefusedException.notFound(
                        "Project %s was deleted during the upload.".formatted(project.name())));
    versions.put(updated, version.definition());
    projectState.invalidate(project.id());
    return updated;
  }

  @Override
  public List<ProjectVersion> versions(Project project) {
    return store.versions(project.id());
  }

  @Override
  public InputStream download(ProjectVersion version) throws IOException {
    return archives.open(version.archiveHash());
  }

  @Override
  public Project describe(Project project, String description, String user) {
    return store
        .describe(project.id(), checkDescription(description), user, clock.millis())
        .orElseThrow(() -> projectDeleted(project));
  }

  @Override
  public Project changeRules(Project project, UnaryOperator<ProjectRules> change) {
    Project changed =
        store.changeRules(project.id(), change).orElseThrow(() -> projectDeleted(project));
    projectState.invalidate(project.id());
    return changed;
  }

  @Override
  public void delete(Project project) {
    store.delete(project.id());
    projectState.invalidate(project.id());
  }

  @Override
  public void purge(Project project) {
    if (!project.isDeleted()) {
      throw RefusedException.conflict(
          "Project %s must be deleted before it is purged.".formatted(project.name()));
    }
    if (!store.purge(project.id())) {
      throw RefusedException.conflict(
          "Project %s still has unfinished runs. Wait for them, or kill them."
              .formatted(project.name()));
    }
    projectState.invalidate(project.id());
  }

  @Override
  public ProjectDefinition definition(Project project) {
    return versions.definition(project);
  }

  @Override
  public Optional<Map<String, String>> override(Project project, int node) {
    return projectState.override(project.id(), project.version(), node);
  }

  @Override
  public void override(
      Project project,
      FlowDefinition flow,
      int node,
      @Nullable Map<String, String> properties,
      String user) {
    store.override(project.id(), project.version(), node, properties, user);
    projectState.invalidate(project.id());
    ProjectDefinition definition = definition(project);
    List<String> recipients =
        MailOptions.addresses(definition.settingsOf(flow).getOrDefault("override.emails", ""));
    if (!recipients.isEmpty()) {
      outbox.add(
          new Notice.JobEdited(
              project.id(),
              recipients,
              project.name(),
              flow.id(),
              definition.nodes().get(node).name(),
              user));
    }
  }

  @Override
  public List<Secret> secrets(Project project) {
    return secrets.list(project.id());
  }

  @Override
  public void setSecret(Project project, String name, String value, String user) {
    if (!SECRET_NAME.matcher(name).matches()) {
      throw RefusedException.invalid(
          "A secret's name is up to 128 letters, digits, '_' or '.', since that is what ${...} can hold.");
    }
    if (value.isBlank() || value.length() > MAX_SECRET_LENGTH) {
      throw RefusedException.invalid(
          "A secret needs a value, of up to %d characters.".formatted(MAX_SECRET_LENGTH));
    }
    if (secrets(project).stream().filter(other -> !other.name().equals(name)).count()
        >= MAX_SECRETS) {
      throw RefusedException.conflict(
          String.format(Locale.ROOT, "A project can have up to %,d secrets.", MAX_SECRETS));
    }
    secrets.put(project.id(), new Secret(name, user, clock.millis()), value);
    projectState.invalidate(project.id());
  }

  @Override
  public void deleteSecret(Project project, String name) {
    if (!secrets.delete(project.id(), name)) {
      throw RefusedException.notFound(
          "Project %s has no secret named '%s'.".formatted(project.name(), name));
    }
    projectState.invalidate(project.id());
  }

  @Override
  public Masks masks(long projectId) {
    return projectState.connections(projectId).values().stream()
        .map(ConnectionParts::masks)
        .reduce(Masks.NONE.and(projectState.secrets(projectId).values()), Masks::and);
  }

  private static RefusedException projectDeleted(Project project) {
    return RefusedException.notFound("Project %s has been deleted.".formatted(project.name()));
  }
}
