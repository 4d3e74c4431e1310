package dev.headway.web.transport;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.worker.Action;
import dev.headway.core.worker.HeartbeatReply;
import dev.headway.testing.JsonFormat;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Servers and workers are upgraded one at a time, so both must keep using these names. */
class WireFormatTest {

  @Test
  void aHeartbeatKeepsItsFormat() throws IOException {
    JsonFormat.assertPinned("heartbeat.txt", Map.of("request", Wire.Beat.class));
  }

  @Test
  void everyActionKeepsItsNameAndFormat() throws IOException {
    assertThat(Set.<Class<?>>copyOf(Wire.ACTIONS.values()))
        .isEqualTo(Set.of(Action.class.getPermittedSubclasses()));
    JsonFormat.assertPinned("actions.txt", Wire.ACTIONS);
  }

  @Test
  void aReplyKeepsItsFormat() {
    assertThat(Wire.write(new HeartbeatReply(1, 2, List.of(new Action.Retire()))))
        .isEqualTo("{\"epoch\":1,\"sequence\":2,\"orders\":[{\"kind\":\"Retire\",\"action\":{}}]}");
  }
}
