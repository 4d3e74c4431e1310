package dev.headway.store;

import dev.headway.testing.store.MemoryProjectStore;
import dev.headway.testing.store.MemoryRunStore;

/** Keeps the stores that the JobTracker's tests use in line with the real ones. */
class MemoryStoreTest extends RunStoreContract {
  MemoryStoreTest() {
    super(
        settings -> {
          throw new AssertionError("There is no database.");
        });
  }

  @Override
  void open() {
    MemoryRunStore memory = new MemoryRunStore();
    projects = new MemoryProjectStore();
    runs = memory;
    logs = memory;
  }

  @Override
  void reopen() {}

  @Override
  void close() {}
}
