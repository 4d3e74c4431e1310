package dev.headway.store;

import dev.headway.testing.store.MemoryProjectStore;
import dev.headway.testing.store.MemoryRunStore;

/** Checks that the in-memory stores used by the JobTracker's tests behave like the real ones. */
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
