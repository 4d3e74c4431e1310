package dev.headway.internal.cluster;

import java.net.URI;
import org.osgi.annotation.versioning.ProviderType;

/** The port on which this process listens. */
@ProviderType
public interface HttpEndpoint {
  URI url();

  /** The URL at which other machines reach this process. */
  URI advertisedUrl();
}
