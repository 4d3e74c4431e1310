package dev.headway.tasktracker.types;

import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins the format, because an upgraded worker reads the files that the previous release left in its
 * folder.
 */
class BundleIndexFormatTest {
  @Test
  void theIndexOfKeptBundlesKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned("bundles.txt", Map.of("copy", ArchivedBundle.class));
  }
}
