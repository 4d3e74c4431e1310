package dev.headway.tasktracker.types;

import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An upgraded worker reads what the worker before it left in its folder. */
class BundleIndexFormatTest {
  @Test
  void theIndexOfKeptBundlesKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned("bundles.txt", Map.of("copy", Copy.class));
  }
}
