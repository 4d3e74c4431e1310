package dev.headway.runners.metastore;

import dev.headway.runners.warm.WarmEngine;
import java.io.IOException;

/** A warm engine whose jobs may use the home's tables. */
public interface WarehouseEngine extends WarmEngine {
  @Override
  default boolean isCurrent() throws IOException {
    return Warehouse.isIntact();
  }

  @Override
  default void close() {
    Warehouse.close();
  }
}
