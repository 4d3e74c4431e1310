package dev.headway.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.worker.Action;
import dev.headway.internal.worker.HeartbeatReply;
import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Pins the format, because servers and workers are upgraded one at a time and must keep using the
 * same names.
 */
class WireFormatTest {

  @Test
  void aHeartbeatKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned(
        "heartbeat.txt", Map.of("request", WireProtocol.HeartbeatRequest.class));
  }

  @Test
  void everyActionKeepsItsNameAndFormat() throws IOException {
    assertThat(Action.class.getPermittedSubclasses())
        .filteredOn(type -> type != Action.Unknown.class)
        .containsExactlyInAnyOrderElementsOf(WireProtocol.ACTIONS.values());
    JsonFormat.assertPinned("actions.txt", WireProtocol.ACTIONS);
  }

  @Test
  void aReplyKeepsItsFormat() {
    assertThat(WireProtocol.write(new HeartbeatReply(1, 2, List.of(new Action.Decommissioned()))))
        .isEqualTo("{\"epoch\":1,\"sequence\":2,\"orders\":[{\"kind\":\"Retire\",\"action\":{}}]}");
  }
}
