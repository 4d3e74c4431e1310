package dev.headway.runners.spark;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MasterCheckTest {
  @Test
  void oneMasterOfSeveralIsEnough() throws Exception {
    try (Socket down = new Socket();
        ServerSocket up = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      down.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String master = "spark://localhost:" + down.getLocalPort();

      assertThatThrownBy(() -> MasterCheck.check(master)).hasMessageContaining("cannot be reached");
      assertThatCode(() -> MasterCheck.check(master + ",localhost:" + up.getLocalPort()))
          .doesNotThrowAnyException();
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"spark://", "spark://localhost", "spark://localhost:99999", "spark://a b:1"})
  void aMalformedAddressSaysHowToWriteOne(String master) {
    assertThatThrownBy(() -> MasterCheck.check(master)).hasMessageEndingWith("spark://host:7077.");
  }
}
