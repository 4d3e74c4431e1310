package dev.headway.tasktracker.identity;

import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins the format, because an upgraded worker reads the files that the previous release left in its
 * folder.
 */
class IdentityFormatTest {
  @Test
  void theIdentityFileKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned("identity.txt", Map.of("place", FolderLocation.class));
  }
}
