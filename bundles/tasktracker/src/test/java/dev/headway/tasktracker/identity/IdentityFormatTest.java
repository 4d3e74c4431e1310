package dev.headway.tasktracker.identity;

import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** An upgraded worker reads what the worker before it left in its folder. */
class IdentityFormatTest {
  @Test
  void theIdentityFileKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned("identity.txt", Map.of("place", Place.class));
  }
}
