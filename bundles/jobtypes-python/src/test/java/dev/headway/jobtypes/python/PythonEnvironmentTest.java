package dev.headway.jobtypes.python;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.headway.testing.Prerequisites;
import dev.headway.testing.Wheels;
import dev.headway.testkit.AttemptResult;
import dev.headway.testkit.FakeTaskContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Builds environments with the real uv and pip, from packages that the tests make. */
class PythonEnvironmentTest {
  private static final String OFFLINE = "--no-index --find-links wheels\n";
  private static final String PRINT = "import greeting; print(greeting.TEXT)";

  @TempDir Path folder;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private int jobs;

  @BeforeAll
  static void requirePrograms() throws Exception {
    Prerequisites.require("python3");
    Prerequisites.require("uv");
  }

  @AfterEach
  void stopJobs() {
    threads.shutdownNow();
  }

  /** Returns a job in a run of its own, whose project has a wheel with the given text. */
  private FakeTaskContext job(String text) throws IOException {
    FakeTaskContext task =
        new FakeTaskContext(new PythonJobType(), folder.resolve("run " + jobs++))
            .withCacheDirectory(folder.resolve("the cache?é"))
            .withProperty("script", PRINT);
    addWheel(task, "1.0", text);
    return task;
  }

  private static void addWheel(FakeTaskContext task, String version, String text)
      throws IOException {
    Files.write(
        Files.createDirectories(task.workingDirectory().resolve("wheels"))
            .resolve(Wheels.fileName("greeting", version)),
        Wheels.of("greeting", version, "TEXT = '" + text + "'"));
  }

  private static boolean hasBuilt(AttemptResult result, String printed) {
    assertThat(result.lines()).endsWith(printed);
    return result.lines().stream().anyMatch(line -> line.contains("Building the environment"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"uv", "pip"})
  void racingJobsBuildOnceAndIgnoreWhatOtherProjectsCanWrite(String installer) throws Exception {
    Path home = Files.createDirectories(folder.resolve("account"));
    Files.writeString(
        Files.createDirectories(home.resolve(".config/pip")).resolve("pip.conf"), "?");
    Files.writeString(Files.createDirectories(home.resolve(".config/uv")).resolve("uv.toml"), "?");
    Files.writeString(folder.resolve("uv.toml"), "?");
    List<Future<AttemptResult>> racing = new ArrayList<>();
    for (int count = 0; count < 3; count++) {
      FakeTaskContext task =
          job("one")
              .withVariable("HOME", home.toString())
              .withVariable("XDG_CONFIG_HOME", home + "/.config")
              .withProperty("installer", installer)
              .withProperty("requirements", OFFLINE)
              .withProperty("requirements.file", "my deps/all.txt")
              .withFile("my deps/base.txt", "\uFEFFgreeting==1.0  # pinned\r\n");
      // PowerShell saves the output of "pip freeze" in this way.
      Files.writeString(
          task.workingDirectory().resolve("my deps/all.txt"), "\uFEFF-r base.txt\r\n", UTF_16LE);
      racing.add(threads.submit(() -> task.run()));
    }

    List<Boolean> built = new ArrayList<>();
    for (Future<AttemptResult> result : racing) {
      built.add(hasBuilt(result.get(), "one"));
    }
    assertThat(built).containsExactlyInAnyOrder(true, false, false);
    assertThat(home.resolve(".cache")).doesNotExist();
  }

  @Test
  void aChangeInAWheelOrAnIncludedFileGivesAnotherEnvironment() throws Exception {
    assertThat(hasBuilt(constrained("one", "==1.0").run(), "one")).isTrue();
    assertThat(hasBuilt(constrained("two", "==1.0").run(), "two")).isTrue();
    assertThat(hasBuilt(constrained("one", "==2.0").run(), "newer")).isTrue();
    assertThat(hasBuilt(constrained("one", "==1.0").run(), "one")).isFalse();
  }

  private FakeTaskContext constrained(String text, String constraint) throws IOException {
    FakeTaskContext task =
        job(text)
            .withProperty("requirements", OFFLINE + "-c pins.txt")
            .withFile("pins.txt", "greeting" + constraint)
            .withProperty(
                "script", "# /// script\r\n# dependencies = ['greeting']\r\n# ///\r\n" + PRINT);
    addWheel(task, "2.0", "newer");
    return task;
  }

  @Test
  void uvIsGivenTheIndexThatTheSiteHasSetForPip() throws Exception {
    FakeTaskContext task = job("private").withProperty("requirements", "greeting");
    task.withFile("pip.conf", "[global]\nno-index = true\nfind-links = wheels\n")
        .withVariable("PIP_CONFIG_FILE", task.workingDirectory() + "/pip.conf")
        .withVariable("UV_OFFLINE", "1");

    assertThat(task.run().lines()).anyMatch(line -> line.endsWith("with uv.")).endsWith("private");
  }

  @Test
  void aFailedBuildGivesTheInstallersErrorAndIsNotKept() throws Exception {
    FakeTaskContext task = job("one").withProperty("requirements", OFFLINE + "greeting\nabsent");

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(task.run().statedReason().orElseThrow())
          .contains("uv could not install the requirements: ", "absent was not found");
    }
    assertThat(task.withProperty("requirements.file", "no.txt").run().statedReason())
        .contains("The requirements file no.txt cannot be read: No such file or directory.");
  }

  @Test
  void aBuildThatIsKilledHalfWayStartsAgainAndAChangedFolderIsRebuilt() throws Exception {
    Path building = folder.resolve("building");
    FakeTaskContext killed = fromFolder("one").withVariable("HANG", building.toString());
    Future<AttemptResult> attempt = threads.submit(() -> killed.run());
    await().atMost(Duration.ofSeconds(90)).until(() -> Files.exists(building));
    attempt.cancel(true);

    assertThat(hasBuilt(fromFolder("one").run(), "one")).isTrue();
    assertThat(hasBuilt(fromFolder("two").run(), "two")).isTrue();
  }

  /** Returns a job that installs a folder, whose build copies a wheel that is inside it. */
  private FakeTaskContext fromFolder(String text) throws IOException {
    return job(text)
        .withProperty("requirements", "--no-index\n./wheels")
        .withFile(
            "wheels/pyproject.toml",
            "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']\n")
        .withFile(
            "wheels/backend.py",
            """
            import os, shutil, time
            def build_wheel(folder, *others, **named):
                if "HANG" in os.environ:
                    open(os.environ["HANG"], "w").close()
                    time.sleep(600)
                return os.path.basename(shutil.copy("greeting-1.0-py3-none-any.whl", folder))
            """);
  }

  @Test
  void theOldestEnvironmentsAreDeletedUnlessAJobUsesThem() throws Exception {
    Path started = folder.resolve("started");
    FakeTaskContext running =
        job("one")
            .withProperty("requirements", OFFLINE + "greeting")
            .withVariable("STARTED", started.toString())
            .withProperty(
                "script",
                "import os, sys, time; os.symlink(sys.prefix, os.environ['STARTED']); time.sleep(600)");
    Future<AttemptResult> attempt = threads.submit(() -> running.run());
    await().atMost(Duration.ofSeconds(90)).until(() -> Files.exists(started));
    Path cache = running.cacheDirectory();
    for (int count = 0; count < 25; count++) {
      Files.createFile(
          Files.createDirectories(cache.resolve(count + "/venv/bin")).resolve("python"));
      Files.createFile(cache.resolve(count + "/complete"));
      // Folders that are made within one tick of the kernel's clock would have the same time.
      Files.setLastModifiedTime(
          cache.resolve("" + count), FileTime.fromMillis(1000L * (count + 1)));
    }
    Files.setLastModifiedTime(started.toRealPath().getParent(), FileTime.fromMillis(0));

    assertThat(hasBuilt(job("two").withProperty("requirements", OFFLINE + "greeting").run(), "two"))
        .isTrue();

    assertThat(cache.toFile().list()).hasSize(21).contains("24").doesNotContain("0");
    assertThat(started.resolve("bin/python")).exists();
    attempt.cancel(true);
  }
}
