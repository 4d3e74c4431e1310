package dev.headway.tasktracker.types;

import dev.headway.core.jobtype.JobTypeDescription;
import dev.headway.internal.worker.JobTypeSource;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Builds the list of job types and their sources that a worker reports in heartbeats.
 *
 * @param activeProviders the bundle that new attempts use, by type
 */
record AdvertisementBuilder(
    Collection<JobTypeProvider> builtIn,
    JobTypeRegistry.Deployment deployment,
    Map<String, JobTypeProvider> activeProviders) {
  JobTypeRegistry.Advertisement advertisement() {
    Map<String, JobTypeDescription> types = new TreeMap<>();
    activeProviders
        .keySet()
        .forEach(name -> describe(name).ifPresent(type -> types.put(name, type)));
    List<JobTypeSource> sources = new ArrayList<>(builtInSources());
    deployment.archive().forEach((copy, jar) -> sources.addAll(sources(copy, jar)));
    deployment
        .site()
        .folders()
        .forEach(
            (name, folder) -> {
              Optional<JobTypeDescription> base = describe(folder.base());
              if (base.isEmpty()) {
                types.remove(name);
                sources.add(refusal(name + "/", folder.whyUnusable()));
              } else if (!folder.base().equals(name)) {
                types.put(
                    name,
                    new JobTypeDescription(
                        name,
                        base.get().summary(),
                        base.get().properties(),
                        base.get().isInstant(),
                        base.get().isStrict()));
                sources.add(
                    new JobTypeSource(
                        name + "/",
                        "",
                        List.of(name),
                        JobTypeSource.State.ACTIVE,
                        "An alias of " + folder.base() + "."));
              }
            });
    deployment.site().unreadable().forEach((file, reason) -> sources.add(refusal(file, reason)));
    deployment.refusals().forEach((file, reason) -> sources.add(refusal(file, reason)));
    return new JobTypeRegistry.Advertisement(List.copyOf(types.values()), List.copyOf(sources));
  }

  private Optional<JobTypeDescription> describe(String type) {
    return Optional.ofNullable(activeProviders.get(type))
        .map(provider -> provider.offers().get(type))
        .map(JobTypeProvider.ProvidedType::description);
  }

  private List<JobTypeSource> builtInSources() {
    List<JobTypeSource> sources = new ArrayList<>();
    builtIn.stream()
        .collect(Collectors.groupingBy(JobTypeProvider::name, TreeMap::new, Collectors.toList()))
        .forEach(
            (name, services) -> {
              List<String> types =
                  services.stream().flatMap(service -> service.types().stream()).sorted().toList();
              sources.addAll(
                  sourcesByState(
                      name,
                      services.get(0).version(),
                      types,
                      "",
                      JobTypeSource.State.STANDBY,
                      JobTypeSource.BUILT_IN));
            });
    return sources;
  }

  private List<JobTypeSource> sources(ArchivedBundle copy, Path jar) {
    String kept =
        copy.uninstalled()
            ? "Uninstalled. It is deleted when its attempts have ended."
            : "Kept as " + jar;
    String note = copy.file() != null ? "jobtypes/" + copy.file() : kept;
    return sourcesByState(
        copy.name(),
        copy.version(),
        copy.types(),
        copy.hash(),
        copy.draining() ? JobTypeSource.State.DRAINING : JobTypeSource.State.STANDBY,
        note);
  }

  /**
   * Returns one source for each state among a bundle's types, because a bundle can be active for
   * only some of them.
   */
  private List<JobTypeSource> sourcesByState(
      String name,
      String version,
      List<String> types,
      String copy,
      JobTypeSource.State otherwise,
      String note) {
    List<JobTypeSource> sources = new ArrayList<>();
    types.stream()
        .collect(
            Collectors.groupingBy(
                type ->
                    activeProviders.containsKey(type)
                            && activeProviders.get(type).hash().equals(copy)
                        ? JobTypeSource.State.ACTIVE
                        : otherwise,
                TreeMap::new,
                Collectors.toList()))
        .forEach((state, some) -> sources.add(new JobTypeSource(name, version, some, state, note)));
    return sources;
  }

  private static JobTypeSource refusal(String file, String reason) {
    return new JobTypeSource(file, "", List.of(), JobTypeSource.State.REFUSED, reason);
  }
}
