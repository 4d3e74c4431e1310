package dev.headway.jobtracker.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;

/**
 * A simulated one-way network. Until its faults are disabled, it loses, delays, reorders and
 * duplicates messages.
 */
final class UnreliableNetwork<T> {
  private static final int MAX_DELAY_MILLIS = 30_000;

  private record Packet<T>(T message, long arrival) {}

  private final Random random;
  private final List<Packet<T>> packets = new ArrayList<>();
  private int faultPercent;

  UnreliableNetwork(Random random, int faultPercent) {
    this.random = random;
    this.faultPercent = faultPercent;
  }

  void disableFaults() {
    faultPercent = 0;
  }

  void send(T message, long now) {
    if (!fault()) {
      packets.add(new Packet<>(message, fault() ? late(now) : now));
    }
    if (fault()) {
      packets.add(new Packet<>(message, random.nextBoolean() ? late(now) : now));
    }
  }

  List<T> receive(long now) {
    List<T> arrived = new ArrayList<>();
    packets.removeIf(packet -> packet.arrival() <= now && arrived.add(packet.message()));
    if (faultPercent > 0) {
      Collections.shuffle(arrived, random);
    }
    return arrived;
  }

  void drop(Predicate<T> shouldDrop) {
    packets.removeIf(packet -> shouldDrop.test(packet.message()));
  }

  boolean isEmpty() {
    return packets.isEmpty();
  }

  private boolean fault() {
    return random.nextInt(100) < faultPercent;
  }

  private long late(long now) {
    return now + random.nextInt(random.nextBoolean() ? 3000 : MAX_DELAY_MILLIS);
  }
}
