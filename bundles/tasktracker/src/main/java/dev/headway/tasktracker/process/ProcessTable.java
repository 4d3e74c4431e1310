package dev.headway.tasktracker.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.headway.tasktracker.launch.ProcessMarkers;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A snapshot of the live processes on this machine, read from {@code /proc}. */
record ProcessTable(Map<Long, Entry> byPid) {
  private static final Path PROC = Path.of("/proc");

  // The positions of fields in /proc/PID/stat, counted from the field after the program's name.
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int SESSION = 3;
  private static final int THREADS = 17;
  private static final int START_TIME = 19;
  private static final int IGNORED_SIGNALS = 30;

  private static final Pattern MARKER = Pattern.compile("(?m)^Max file locks +([1-8]\\d{18}) ");
  private static final Pattern RESIDENT_KILOBYTES = Pattern.compile("(?m)^VmRSS:\\s+(\\d+) kB$");
  private static final Pattern INNER_PID = Pattern.compile("(?m)^NSpid:.*\\t(\\d+)$");
  private static final Pattern INNER_SESSION = Pattern.compile("(?m)^NSsid:.*\\t(\\d+)$");

  /**
   * One process.
   *
   * @param startTime together with the pid, identifies the process even if the pid is reused
   * @param ignoresHangUp whether it ignores SIGHUP, as after {@code nohup}
   * @param isWaiting whether it is waiting for an event such as input, rather than for a processor
   *     or a disk
   */
  record Entry(
      long pid,
      String name,
      long parent,
      long session,
      long startTime,
      boolean ignoresHangUp,
      boolean isWaiting) {
    /**
     * Returns whether the process has an environment variable. It is also false if the process has
     * exited, or its environment cannot be read.
     */
    boolean hasVariable(String name) {
      return readFile(pid, "environ")
          .filter(variables -> ('\0' + variables).contains('\0' + name + '='))
          .isPresent();
    }

    /**
     * Returns the process's limit on file locks if it is a marker from {@link
     * ProcessMarkers#number}, and otherwise 0. Any account can read this limit.
     */
    long markerNumber() {
      return number("limits", MARKER);
    }

    /** Returns whether the process also serves attempts other than the one that started it. */
    boolean isShared() {
      return name.equals("headway-init") || markerNumber() == ProcessMarkers.SHARED;
    }

    /**
     * Returns whether the process is a former supervisor that only remains as the parent of an
     * attempt's daemons, and exits after them.
     */
    boolean isSubreaper() {
      return name.equals("headway-daemons");
    }

    boolean isCopier() {
      String words = commandLine();
      return words.contains("/copier.sh\0") || words.contains("\0-\0gate\0");
    }

    /** Returns the program and its arguments, with a NUL after each. */
    String commandLine() {
      return new String(readFile(pid, "cmdline").orElse("").getBytes(ISO_8859_1), UTF_8);
    }

    long residentBytes() {
      return 1024 * number("status", RESIDENT_KILOBYTES);
    }

    /** Returns the pid as the process itself sees it, which differs in a pid namespace. */
    long innerPid() {
      return number("status", INNER_PID);
    }

    long innerSession() {
      return number("status", INNER_SESSION);
    }

    private long number(String file, Pattern pattern) {
      return readFile(pid, file)
          .map(pattern::matcher)
          .filter(Matcher::find)
          .map(found -> Long.parseLong(found.group(1)))
          .orElse(0L);
    }
  }

  static boolean isAvailable() {
    return Files.exists(PROC.resolve("self/stat"));
  }

  static ProcessTable read() throws IOException {
    Map<Long, Entry> byPid = new HashMap<>();
    if (!isAvailable()) {
      return new ProcessTable(byPid);
    }
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(PROC, "[0-9]*")) {
      for (Path folder : folders) {
        long pid = Long.parseLong(String.valueOf(folder.getFileName()));
        readFile(pid, "stat")
            .flatMap(stat -> parse(pid, stat))
            .ifPresent(entry -> byPid.put(pid, entry));
      }
    }
    return new ProcessTable(byPid);
  }

  private static Optional<Entry> parse(long pid, String stat) {
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).strip().split(" ", -1);
    if (fields.length <= IGNORED_SIGNALS
        || ("ZX".contains(fields[STATE]) && Integer.parseInt(fields[THREADS]) <= 1)) {
      return Optional.empty();
    }
    return Optional.of(
        new Entry(
            pid,
            stat.substring(stat.indexOf('(') + 1, stat.lastIndexOf(')')),
            Long.parseLong(fields[PARENT]),
            Long.parseLong(fields[SESSION]),
            Long.parseLong(fields[START_TIME]),
            (Long.parseUnsignedLong(fields[IGNORED_SIGNALS]) & 1) != 0,
            fields[STATE].equals("S")));
  }

  private static Optional<String> readFile(long pid, String name) {
    try {
      return Optional.of(
          new String(Files.readAllBytes(PROC.resolve(pid + "/" + name)), ISO_8859_1));
    } catch (IOException e) {
      return Optional.empty();
    }
  }

  /**
   * Returns the matching processes and their descendants, except for descendants that are shared
   * with other attempts.
   */
  Set<Entry> withDescendants(Predicate<Entry> match) {
    Map<Long, List<Entry>> children =
        byPid.values().stream().collect(Collectors.groupingBy(Entry::parent));
    Deque<Entry> unvisited =
        byPid.values().stream().filter(match).collect(Collectors.toCollection(ArrayDeque::new));
    Set<Entry> found = new HashSet<>();
    while (!unvisited.isEmpty()) {
      Entry entry = unvisited.pop();
      if (found.add(entry)) {
        children.getOrDefault(entry.pid(), List.of()).stream()
            .filter(child -> !child.isShared())
            .forEach(unvisited::add);
      }
    }
    return found;
  }
}
