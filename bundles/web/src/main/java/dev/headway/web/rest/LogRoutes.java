package dev.headway.web.rest;

import dev.headway.api.json.Description;
import dev.headway.api.run.LogJson;
import dev.headway.application.LineSearch;
import dev.headway.application.LogService;
import dev.headway.http.Reply;
import dev.headway.internal.log.LogPage;
import dev.headway.web.rest.route.Invocation;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The routes that page through, search and download the logs of runs, jobs and tasks. */
record LogRoutes(LogService logs) {
  static final String OFFSET = "In bytes. Default: 0.";
  static final String ATTEMPT = "The attempt of a job or a task. Default: the latest.";
  private static final int DEFAULT_LENGTH = 1 << 20;

  record LogRange(
      @Description(ATTEMPT) Optional<Integer> attempt,
      @Description(OFFSET) Optional<Long> offset,
      @Description("In bytes; no more than 4 MB are given. Default: 1 MB.")
          Optional<Integer> length) {}

  record LogSearch(
      @Description(ATTEMPT) Optional<Integer> attempt,
      @Description(
              "The text to find. The letters A to Z match in either case. Default: lines that report an error.")
          Optional<String> text,
      @Description("The value of 'next' in the previous reply. Default: 0.")
          Optional<Long> offset) {}

  record LogMatches(
      List<LogMatch> matches,
      @Description("The offset at which to continue, unless the search has reached the end.")
          Optional<Long> next,
      long size) {}

  record LogMatch(
      @Description("The byte offset at which the line starts.") long offset, String excerpt) {}

  record LogAttempt(@Description(ATTEMPT) Optional<Integer> attempt) {}

  void addTo(Routes routes) {
    add(routes, "/runs/{run}/log", "Run", "the run's own log, which says what became of each job");
    add(
        routes,
        "/runs/{run}/jobs/{job}/log",
        "Job",
        "the log of a job, which is named by its nested id");
    add(routes, "/runs/{run}/jobs/{job}/tasks/{task}/log", "Task", "the log of a task");
  }

  private void add(Routes routes, String path, String owner, String words) {
    routes
        .add("GET " + path, "get" + owner + "Log", "Part of " + words + ". Needs READ.")
        .taking(LogRange.class)
        .answers(LogJson.class, this::page);
    routes
        .add(
            "GET " + path + "/matches",
            "search" + owner + "Log",
            "Searches " + words + ": up to 32 MB, or 200 lines found, at a time. Needs READ.")
        .taking(LogSearch.class)
        .answers(LogMatches.class, this::search);
    routes
        .add(
            "GET " + path + "/text",
            "download" + owner + "Log",
            "All of " + words + ". Needs READ.")
        .taking(LogAttempt.class)
        .sendsFile(
            Reply.PLAIN,
            (invocation, given) ->
                Reply.file(
                    Reply.PLAIN,
                    Stream.of("run", "job", "task")
                        .flatMap(part -> invocation.path().optional(part).stream())
                        .collect(Collectors.joining("-", "run-", ".log"))
                        .replaceAll("[^\\w.-]", "_"),
                    logs.openStream(invocation.caller(), name(invocation, given.attempt()))));
  }

  private LogJson page(Invocation invocation, LogRange range) {
    invocation.exchange().requireMemory(range.length().orElse(DEFAULT_LENGTH));
    LogPage page =
        logs.page(
            invocation.caller(),
            name(invocation, range.attempt()),
            range.offset().orElse(0L),
            range.length().orElse(DEFAULT_LENGTH));
    return new LogJson(page.offset(), page.offset() + page.length(), page.size(), page.text());
  }

  private LogMatches search(Invocation invocation, LogSearch search) {
    invocation.exchange().requireMemory(LogService.SEARCH_PAGE_BYTES);
    LogService.SearchResult found =
        logs.search(
            invocation.caller(),
            name(invocation, search.attempt()),
            search.text().map(LineSearch::of).orElse(LineSearch.ERRORS),
            search.offset().orElse(0L));
    return new LogMatches(
        found.matches().stream()
            .map(match -> new LogMatch(match.offset(), match.excerpt()))
            .toList(),
        found.next(),
        found.size());
  }

  private static LogService.LogId name(Invocation invocation, Optional<Integer> attempt) {
    return new LogService.LogId(
        invocation.run(),
        invocation.path().optional("job"),
        invocation.path().has("task")
            ? OptionalInt.of(invocation.path().count("task"))
            : OptionalInt.empty(),
        attempt.stream().mapToInt(Integer::intValue).findFirst());
  }
}
