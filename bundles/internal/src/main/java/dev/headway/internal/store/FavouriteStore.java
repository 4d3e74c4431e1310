package dev.headway.internal.store;

import dev.headway.internal.history.FlowKey;
import java.util.Set;
import org.osgi.annotation.versioning.ProviderType;

/** The flows that each user has marked as favourites. */
@ProviderType
public interface FavouriteStore {
  Set<FlowKey> of(String user);

  void set(String user, FlowKey flow, boolean isFavourite);
}
