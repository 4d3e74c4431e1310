package dev.headway.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import dev.headway.testing.Chromium;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.commons.io.file.PathUtils;

/** Times the console in Chromium with large flows and a large log. */
public final class Console {
  private static final int ROUNDS = 3;
  private static final double TIMEOUT_MILLISECONDS = 120_000;

  /** The browser reports each task that holds the page for more than 50 ms. */
  private static final String WATCH =
      """
      window.longestTask = 0;
      new PerformanceObserver((tasks) => {
        window.longestTask = Math.max(window.longestTask, ...tasks.getEntries().map((task) => task.duration));
      }).observe({ type: "longtask" });""";

  private final Server server;
  private final Page page;

  private Console(Server server, Page page) {
    this.server = server;
    this.page = page;
    page.setDefaultTimeout(TIMEOUT_MILLISECONDS);
    page.addInitScript(WATCH);
    page.navigate(server.url() + "/index");
    Chromium.logIn(page, "admin", Server.PASSWORD);
    page.getByText("Nothing waits.").waitFor();
  }

  public static void main(String[] arguments) throws Exception {
    Path folder = Files.createTempDirectory("headway-bench");
    Files.writeString(
        Files.createDirectories(folder.resolve("home/conf")).resolve("headway.properties"),
        "headway.log.limit=2g");
    try (Server server = new Server(Path.of(arguments[0]), folder);
        Chromium chromium = new Chromium()) {
      Console console = new Console(server, chromium.newPage("UTC"));
      System.out.println("| View | Ready: median | Longest pause of the page |\n|---|---|---|");
      console.flow(1, 1_000);
      console.flow(2, 10_000);
      console.log(3);
    }
    PathUtils.deleteDirectory(folder);
  }

  /** Layers of 20 jobs, each of which depends on two in the layer before. */
  private static Map<String, byte[]> layers(int jobs) {
    StringBuilder flow = new StringBuilder("nodes:\n");
    for (int job = 0; job < jobs; job++) {
      int before = job / 20 * 20 - 20;
      String parents = job < 20 ? "" : "j%d, j%d".formatted(job - 20, before + (job + 1) % 20);
      flow.append("  - {name: j%d, type: noop, dependsOn: [%s]}\n".formatted(job, parents));
    }
    return Map.of(
        "job.flow",
        flow.toString().getBytes(UTF_8),
        "p.project",
        "azkaban-flow-version: 2.0".getBytes(UTF_8));
  }

  private void flow(int run, int jobs) throws IOException, InterruptedException {
    String project = "layers" + jobs;
    server.upload(project, layers(jobs));
    server.run(project);
    String size = String.format(Locale.ROOT, "%,d jobs: ", jobs);
    String flow = "/manager?flow=job&project=" + project;
    Locator node = page.locator(".node").first();
    measure(size + "the graph", () -> open(flow, node));
    measure(
        size + "finding a job in it",
        () -> open(flow, node),
        () -> {
          page.getByLabel("Find a job").fill("j" + (jobs - 7));
          page.locator(".node .name").getByText("j" + (jobs - 7)).waitFor();
        });
    measure(size + "the grid", () -> open(flow + "&tab=grid", page.locator(".chart rect").first()));
    measure(size + "a run's graph", () -> open("/executor?execid=" + run, node));
    measure(
        size + "its Gantt chart",
        () -> open("/executor?tab=gantt&execid=" + run, page.locator(".chart rect").first()));
  }

  private void log(int run) throws IOException, InterruptedException {
    String script =
        "seq -f 'Row %.0f was read from the source table, checked against the schema and written to the warehouse' 7500000; echo 'KeyError: day'; seq 500";
    server.upload("talker", Map.of("job.job", ("type=shell\nscript=" + script).getBytes(UTF_8)));
    server.run("talker");
    long size =
        server
            .rest("GET", "/runs/" + run + "/jobs/job/log?length=1", Map.of())
            .get("size")
            .getAsLong();
    String name = String.format(Locale.ROOT, "A log of %.2f GB: ", size / 1e9);
    Locator log = page.getByRole(AriaRole.LOG);
    Runnable opening = () -> open("/executor?job=job&execid=" + run, log);
    measure(name + "its end", opening);
    measure(
        name + "a jump to its middle",
        opening,
        () -> {
          page.getByLabel("Place in the log").fill("500");
          log.getByText("Row 37").first().waitFor();
        });
    measure(
        name + "100 frames of scrolling",
        opening,
        () ->
            log.evaluate(
                """
        async (log) => {
          for (let frame = 0; frame < 100; frame++) {
            log.scrollTop -= 400;
            await new Promise(requestAnimationFrame);
          }
        }"""));
    measure(
        name + "its only error, at the end",
        opening,
        () -> {
          page.getByText("First error").click();
          log.locator("[aria-current]").waitFor();
        });
  }

  private void open(String address, Locator sign) {
    page.navigate(server.url() + address);
    sign.waitFor();
  }

  private void measure(String name, Runnable action) {
    measure(name, () -> {}, action);
  }

  private void measure(String name, Runnable preparation, Runnable action) {
    List<Double> seconds = new ArrayList<>();
    double longest = 0;
    for (int round = 0; round < ROUNDS; round++) {
      preparation.run();
      awaitPaint();
      page.evaluate("window.longestTask = 0");
      long start = System.nanoTime();
      action.run();
      awaitPaint();
      seconds.add((System.nanoTime() - start) / 1e9);
      longest =
          Math.max(
              longest,
              ((Number) requireNonNull(page.evaluate("window.longestTask"))).doubleValue());
    }
    System.out.printf(
        Locale.ROOT,
        "| %s | %.2f s | %s |%n",
        name,
        Samples.of(seconds).percentile(0.5),
        longest == 0 ? "Under 50 ms" : Math.round(longest) + " ms");
  }

  private void awaitPaint() {
    page.evaluate("new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))");
  }
}
