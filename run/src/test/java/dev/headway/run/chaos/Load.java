package dev.headway.run.chaos;

import com.google.gson.JsonParser;
import dev.headway.testing.server.Await;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A client that keeps submitting runs to any server, and remembers which were acknowledged. It
 * never sends one twice.
 */
final class Load implements AutoCloseable {
  private final HttpClient client =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private final ScheduledExecutorService clock = Executors.newSingleThreadScheduledExecutor();
  private final AtomicInteger requests = new AtomicInteger();
  private final AtomicInteger unanswered = new AtomicInteger();

  /** The number of each run's request, by the run's id. */
  final Map<Long, List<Integer>> acknowledged = new ConcurrentHashMap<>();

  Load(List<String> urls, String path, String token) {
    var unused =
        clock.scheduleAtFixedRate(() -> submit(urls, path, token), 0, 700, TimeUnit.MILLISECONDS);
  }

  private void submit(List<String> urls, String path, String token) {
    int number = requests.incrementAndGet();
    unanswered.incrementAndGet();
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(urls.get(number % urls.size()) + "/api/v1" + path))
            .timeout(Duration.ofSeconds(60))
            .header("Authorization", "Bearer " + token)
            .POST(
                HttpRequest.BodyPublishers.ofString(
                    "{\"concurrency\": \"IGNORE\", \"parameters\": {\"request\": \""
                        + number
                        + "\"}}"))
            .build();
    var unused =
        client
            .sendAsync(request, HttpResponse.BodyHandlers.ofString())
            .whenComplete(
                (reply, fault) -> {
                  if (reply != null && reply.statusCode() == 201) {
                    acknowledged
                        .computeIfAbsent(
                            JsonParser.parseString(reply.body())
                                .getAsJsonObject()
                                .get("id")
                                .getAsLong(),
                            id -> new CopyOnWriteArrayList<>())
                        .add(number);
                  }
                  unanswered.decrementAndGet();
                });
  }

  int requests() {
    return requests.get();
  }

  @Override
  public void close() {
    clock.shutdown();
    Await.await().until(() -> clock.isTerminated() && unanswered.get() == 0);
  }
}
