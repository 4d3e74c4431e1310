package dev.headway.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.Loops;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class HealthTest {
  @Test
  void aProcessIsNotAliveWhileAVitalThreadHangs() throws InterruptedException {
    CountDownLatch hangs = new CountDownLatch(1);
    Loops.Turn turn =
        () -> {
          hangs.countDown();
          new CountDownLatch(1).await();
          return true;
        };
    Thread thread = new Thread(() -> Loops.repeatVital(Duration.ZERO, turn, fault -> {}), "vital");
    thread.start();
    hangs.await();
    assertThat(Health.liveness().status()).isEqualTo(503);

    thread.interrupt();
    thread.join();
    assertThat(Health.liveness().status()).isEqualTo(200);
  }
}
