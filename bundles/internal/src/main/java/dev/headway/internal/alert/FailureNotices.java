package dev.headway.internal.alert;

import dev.headway.core.Settings;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.notice.Notifier;
import dev.headway.core.notice.RunReport;
import dev.headway.core.project.Location;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.project.Property;
import dev.headway.internal.notice.Notice;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.project.PropertyResolver;
import dev.headway.internal.project.Secret;
import dev.headway.internal.run.RunOptions;
import dev.headway.internal.run.Sla;
import dev.headway.internal.secret.Masks;
import dev.headway.internal.secret.SecretKeys;
import dev.headway.internal.store.SecretStore;
import java.time.ZonedDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Addresses a report that has no run behind it to the channels that are told of a flow's failures.
 */
public record FailureNotices(
    Settings settings, ProjectCatalog catalog, SecretStore secrets, PropertyResolver resolver) {

  /** Returns one notice for each of the server's own channels. */
  public List<Notice.RunUpdate> ofSite(long projectId, RunReport report) {
    return notices(projectId, new TreeMap<>(settings.values()).entrySet().stream(), report);
  }

  /**
   * Returns the mail, and one notice for each of the flow's own channels.
   *
   * @param sla the SLA whose addresses get the mail; if it has none, the flow's failure addresses
   *     do
   * @param unresolved is told why a channel is left out, as is one that needs a run's own
   *     properties
   */
  public List<Notice.RunUpdate> ofFlow(
      Project project,
      RunOptions options,
      Map<String, String> ofOccasion,
      Sla sla,
      RunReport report,
      Consumer<String> unresolved) {
    ProjectDefinition definition = catalog.definition(project);
    Map<String, String> flow =
        new TreeMap<>(
            definition.runnableFlow(report.flow()).map(definition::settingsOf).orElse(Map.of()));
    String recipients = String.join(",", sla.recipients(options.mail(), flow));
    flow.putAll(options.parameters());
    flow.putAll(ofOccasion);
    flow.put("azkaban.flow.projectname", project.name());
    flow.put("azkaban.flow.flowid", report.flow());
    return notices(
        project.id(),
        Stream.concat(
            Stream.of(Map.entry(Notifier.PREFIX + Notifier.MAIL, recipients)),
            resolve(flow, options, project, unresolved)),
        report);
  }

  private static List<Notice.RunUpdate> notices(
      long projectId, Stream<Map.Entry<String, String>> values, RunReport report) {
    return values
        .filter(channel -> Notifier.isChannel(channel.getKey()) && !channel.getValue().isBlank())
        .map(
            channel ->
                new Notice.RunUpdate(
                    projectId,
                    channel.getKey().substring(Notifier.PREFIX.length()),
                    channel.getValue().strip(),
                    report))
        .toList();
  }

  private Stream<Map.Entry<String, String>> resolve(
      Map<String, String> flow, RunOptions options, Project project, Consumer<String> unresolved) {
    Map<String, String> hidden = new HashMap<>(options.parameters());
    hidden.keySet().retainAll(SecretKeys.verbatimIn(options.parameters()));
    secrets.values(project.id()).forEach((name, value) -> hidden.put(Secret.PREFIX + name, value));
    Map<String, Property> properties = Property.from(Location.of("the flow's settings"), flow);
    properties.putAll(Property.from(Location.of("a secret of the project"), hidden));
    return flow.keySet().stream()
        .filter(Notifier::isChannel)
        .flatMap(
            key -> {
              try {
                return resolver
                    .resolve(key, properties, hidden.keySet(), ZonedDateTime.now(settings.clock()))
                    .map(value -> Map.entry(key, value))
                    .stream();
              } catch (InvalidJobException e) {
                unresolved.accept(
                    Masks.of(flow).and(hidden.values()).apply(String.valueOf(e.getMessage())));
                return Stream.empty();
              }
            });
  }
}
