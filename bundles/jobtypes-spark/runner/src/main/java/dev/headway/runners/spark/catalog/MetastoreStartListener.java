package dev.headway.runners.spark.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.metastore.MetaStorePreEventListener;
import org.apache.hadoop.hive.metastore.events.PreEventContext;

/**
 * Marks a new metastore as complete. The metastore calls this before it serves a request, so its
 * schema exists by then, and none of the user's tables do.
 */
public final class MetastoreStartListener extends MetaStorePreEventListener {
  public MetastoreStartListener(Configuration configuration) {
    super(configuration);
  }

  @Override
  public void onEvent(PreEventContext event) {
    try {
      MetastoreDriver.markCreated();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
