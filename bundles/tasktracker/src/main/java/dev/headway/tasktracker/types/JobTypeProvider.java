package dev.headway.tasktracker.types;

import dev.headway.core.jobtype.JobType;
import dev.headway.core.jobtype.JobTypeDescription;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.osgi.framework.Bundle;

/**
 * An installed bundle, and the job types that it provides.
 *
 * @param hash the hash of its jar, or an empty string for a built-in bundle
 */
record JobTypeProvider(Bundle bundle, String hash, Map<String, ProvidedType> offers) {
  /** One job type, and the service that implements it. */
  record ProvidedType(JobType service, JobTypeDescription description) {}

  /** Asks each service for its types, which runs the bundle's own code. */
  static JobTypeProvider of(Bundle bundle, String hash, Collection<JobType> services) {
    Map<String, ProvidedType> offers = new TreeMap<>();
    for (JobType service : services) {
      service.types().forEach(type -> offers.put(type.name(), new ProvidedType(service, type)));
    }
    return new JobTypeProvider(bundle, hash, offers);
  }

  String name() {
    return bundle.getSymbolicName();
  }

  String version() {
    return bundle.getVersion().toString();
  }

  List<String> types() {
    return List.copyOf(offers.keySet());
  }
}
