package dev.headway.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.internal.thread.Loops;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LivenessTest {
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
    assertThat(Liveness.reply().status()).isEqualTo(503);

    thread.interrupt();
    thread.join();
    assertThat(Liveness.reply().status()).isEqualTo(200);
  }
}
