package dev.headway.runners.metastore;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class TableLocksTest {
  @TempDir Path folder;
  private JobProcess first;
  private JobProcess second;

  public static final class Job {
    public static void main(String[] arguments) throws Exception {
      TableLocks locks = new TableLocks(JobProcess.lockFile(arguments[0], "tables.lock"));
      JobProcess.serve(
          words -> {
            switch (words[0]) {
              case "read" -> locks.read("shop", words[1]);
              case "write" -> locks.write("shop", words[1]);
              case "scan" -> locks.lockFiles(words[1], false);
              case "save" -> locks.lockFiles(words[1], true);
              case "external", "managed" ->
                  locks.useFolder("shop", words[1], words[2], words[0].equals("managed"));
              case "insert" ->
                  locks.reserve(ScriptTables.of(List.of("INSERT INTO shop." + words[1])));
              case "drop" -> locks.drop(words[1]);
              case "reserve" ->
                  locks.reserve(
                      ScriptTables.of(
                          Stream.of(words)
                              .skip(1)
                              .map(table -> "DROP TABLE shop." + table)
                              .toList()));
              default -> locks.release();
            }
            return "";
          });
    }
  }

  @BeforeEach
  void start() throws IOException {
    first = new JobProcess(Job.class, folder);
    second = new JobProcess(Job.class, folder);
    first.send("reserve");
    second.send("reserve");
  }

  @AfterEach
  void stop() {
    first.close();
    second.close();
  }

  @Test
  void jobsReadTheSameTableAndWriteDifferentOnesTogether() throws IOException {
    assertThat(first.send("read orders")).isEqualTo("read orders");
    assertThat(second.send("read orders")).isEqualTo("read orders");
    assertThat(first.send("write daily")).isEqualTo("write daily");
    assertThat(second.send("write weekly")).isEqualTo("write weekly");
    assertThat(second.send("read weekly")).isEqualTo("read weekly");
  }

  @ParameterizedTest
  @CsvSource({
    "write orders, read ORDERS, changes the table shop.orders",
    "write orders, write orders, uses the table shop.orders",
    "read orders, write orders, uses the table shop.orders",
    "read orders, drop shop, uses the database shop",
    "drop shop, read orders, changes the database shop",
    "save /data/a, scan file:/data/b/../a/, changes the files in /data/a",
    "save /data/a/day=1, scan file:///data/a, changes the files in /data/a",
    "save /data/a, scan /data/a/*.csv, changes the files in /data/a/*.csv",
    "save /data, scan /data/a/day=1, changes the files in /data/a/day=1",
    "scan /data/a, save /data/a/day=1, uses the files in /data/a/day=1",
    "scan s3a://b/a/day=1, save s3a://b/a, uses the files in s3a://b/a",
    "external orders /data/a, save /data/a, uses the files in /data/a"
  })
  void aJobWaitsUntilTheOtherEnds(String held, String wanted, String reason) throws IOException {
    first.send(held);
    assertThat(second.send(wanted)).isEqualTo("Waiting for another job that " + reason + ".");
    first.send("end");
    assertThat(second.nextResult()).isEqualTo(wanted);
  }

  @ParameterizedTest
  @CsvSource({
    "save /data/a/day=1, save /data/a/day=2",
    "save /data/a, scan /data/ab",
    "save s3a://one/a, save s3a://other/a",
    "scan /data/events-*.csv, save /data/out",
    "scan /data, scan /data/a"
  })
  void jobsThatCannotSpoilEachOthersFilesDoNotWait(String held, String wanted) throws IOException {
    assertThat(first.send(held)).isEqualTo(held);
    assertThat(second.send(wanted)).isEqualTo(wanted);
  }

  @Test
  void veryManyReadsLockTheirFolderAndNothingElse() throws IOException {
    for (int hour = 0; hour < 1500; hour++) {
      first.send("scan /data/in/" + hour / 24 + "/" + hour % 24);
    }
    first.send("scan /data/other/a");
    first.send("save /data/out/a");
    for (String beside : List.of("save /data/out/b", "save /data/other/b")) {
      assertThat(second.send(beside)).isEqualTo(beside);
    }
    assertThat(second.send("save /data/in/999")).startsWith("Waiting");
  }

  @Test
  void aJobWritesInsideAFolderThatItReads() throws IOException {
    for (String command : List.of("scan /data", "save /data/a", "save /data", "scan /data/b")) {
      assertThat(first.send(command)).isEqualTo(command);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "reserve copy, external, external copy",
    "reserve copy, managed, Waiting",
    "insert copy, external, Waiting"
  })
  void aSecondTableOnTheSameFolderWaitsOnlyIfItsFilesMayChange(
      String script, String kind, String reply) throws IOException {
    first.send("external orders /data/a");
    second.send(script);
    assertThat(second.send(kind + " copy /data/a")).startsWith(reply);
  }

  @Test
  void aJobThatIsKilledOutrightReleasesItsTables() throws IOException {
    first.send("write orders");
    assertThat(second.send("write orders")).startsWith("Waiting");
    first.kill();
    assertThat(second.nextResult()).isEqualTo("write orders");
  }

  @Test
  void aScriptThatWaitsForItsTablesHoldsNoneOfThem() throws IOException {
    first.send("read returns");
    assertThat(second.send("reserve orders returns")).endsWith("uses the table shop.returns.");
    for (String command : List.of("write orders", "write returns")) {
      first.write(command);
      assertThat(first.nextResult()).isEqualTo(command);
    }
    first.write("end");
    assertThat(second.nextResult()).isEqualTo("reserve orders returns");
  }

  @Test
  void applicationsTakeTurnsWithEachOtherAndNotWithScripts() throws IOException {
    try (JobProcess application = new JobProcess(Job.class, folder);
        JobProcess next = new JobProcess(Job.class, folder)) {
      application.send("read orders");
      assertThat(first.send("reserve daily")).isEqualTo("reserve daily");
      assertThat(next.send("read orders")).startsWith("Waiting for another Spark application");
      assertThat(application.send("write orders")).isEqualTo("write orders");
      application.kill();
      assertThat(next.nextResult()).isEqualTo("read orders");
    }
  }

  @ParameterizedTest
  @CsvSource({"orders, orders", "orders, returns"})
  void ofTwoJobsThatWaitForEachOtherOneFails(String one, String other) throws IOException {
    first.send("read " + one);
    second.send("read " + other);
    assertThat(first.send("write " + other)).startsWith("Waiting");
    assertThat(second.send("write " + one)).startsWith("Waiting");
    assertThat(List.of(first.nextResult(), second.nextResult()))
        .filteredOn(result -> !result.startsWith("write "))
        .singleElement()
        .asString()
        .contains("would wait for each other over the table shop.");
  }
}
