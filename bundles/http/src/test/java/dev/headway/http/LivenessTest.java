package dev.headway.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.thread.ResilientLoop;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LivenessTest {
  @Test
  void aProcessIsNotAliveWhileAMonitoredThreadHangs() throws InterruptedException {
    CountDownLatch hangs = new CountDownLatch(1);
    ResilientLoop.Iteration iteration =
        () -> {
          hangs.countDown();
          new CountDownLatch(1).await();
          return true;
        };
    Thread thread =
        new Thread(
            () -> ResilientLoop.repeatMonitored(Duration.ZERO, iteration, fault -> {}), "vital");
    thread.start();
    hangs.await();
    assertThat(Liveness.reply().status()).isEqualTo(503);

    thread.interrupt();
    thread.join();
    assertThat(Liveness.reply().status()).isEqualTo(200);
  }
}
