package dev.headway.run.confinement;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import dev.headway.run.harness.DuckDbJobs;
import dev.headway.run.harness.Installed;
import dev.headway.run.harness.Server;
import dev.headway.testing.Prerequisites;
import dev.headway.testing.server.Await;
import dev.headway.testing.server.Bundles;
import dev.headway.testing.server.Processes;
import dev.headway.testing.server.ProjectFiles;
import dev.headway.testing.server.Rest;
import dev.headway.testing.server.Run;
import java.io.File;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Checks each claim of docs/reference/security.md, for one mechanism and one kind of account. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ConfinementContract {
  private final String mechanism;
  private final boolean asRoot;
  ConfinedServer site;
  private Server server;
  private Rest admin;
  private Path home;
  private String note;

  ConfinementContract(String mechanism, boolean asRoot) {
    this.mechanism = mechanism;
    this.asRoot = asRoot;
  }

  @BeforeAll
  void start() throws Exception {
    site =
        new ConfinedServer(
            asRoot,
            "headway.confinement=" + mechanism,
            "headway.confinement.readable=site/lookup.csv",
            "headway.container.engine=docker");
    home = site.server.home();
    site.write(home.resolve("site/lookup.csv").toString(), "a,b\n");
    Bundles.drop(
        home,
        "tool/private.properties",
        "headway.alias=command\npassword="
            + ConfinedServer.SECRET
            + "\nheadway.confinement.writable=tables");
    Bundles.drop(home, "tool/lib/tool.txt", "a library");
    Files.createDirectory(home.resolve("tables"));
    Bundles.drop(
        home,
        "cleaner.jar",
        Bundles.sources(
                "cleaner",
                "1.0.0",
                "",
                """
                task.onKill(Command.of(List.of("sh", "-c", task.properties().get("tidy")), java.util.Map.of()));
                return List.of(Command.of(List.of("sh", "-c", "echo begun; sleep 600"), java.util.Map.of()));
                """)
            .jar());
    Bundles.drop(home, "cached.jar", Bundles.cached());
    server = site.start();
    admin = server.rest();
    JsonObject worker =
        admin.get("/workers").json().getAsJsonArray("items").get(0).getAsJsonObject();
    note = worker.has("confinementNote") ? worker.get("confinementNote").getAsString() : "";
    Prerequisites.require(
        mechanism + ". " + note,
        worker.get("confinement").getAsString().equalsIgnoreCase(mechanism));
  }

  @AfterAll
  void stop() throws IOException {
    if (site != null) {
      site.close();
    }
  }

  private boolean isLandlock() {
    return mechanism.equals("landlock");
  }

  Run run(ProjectFiles files) throws Exception {
    return server.client().start(files, "job");
  }

  List<String> worked(Probes probes) throws Exception {
    return run(probes.job()).ends("SUCCEEDED").output("job");
  }

  /**
   * Asserts that the probes fail. They must succeed in a trusted project, which shows that
   * confinement is what stops them.
   */
  private void assertStopped(Probes probes) throws Exception {
    String project = server.client().project(probes.job());
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job")).isEmpty();
    admin.put("/projects/" + project + "/trust", "");
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .isEqualTo(probes.names());
  }

  @Test
  void aCacheOutlivesRunsAndServesNoOtherProjectAndNoTrustedJob() throws Exception {
    String project = server.client().project(ProjectFiles.of("job.job", "type=cached"));
    Path cache =
        Path.of(server.client().start(project, "job").ends("SUCCEEDED").output("job").get(0));
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .containsExactly(cache.toString(), "made");

    assertStopped(new Probes().read(cache.resolve("made")).create(cache));

    admin.put("/projects/" + project + "/trust", "");
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .singleElement()
        .isNotEqualTo(cache.toString());
  }

  @Test
  void aWarmEngineStaysConfinedAndServesNoTrustedJob(@TempDir Path scratch) throws Exception {
    Path engine = Installed.engine(scratch, "duckdb");
    PathUtils.copyDirectory(engine, site.engines.resolve(engine.getFileName()));
    String project =
        server
            .client()
            .project(
                DuckDbJobs.job("SELECT * FROM 'row.csv';")
                    .file("row.csv", "n\n1\n")
                    .file(
                        "peek.job",
                        "type=sql\nsql=SELECT * FROM read_csv('%s', sep = '=', header = false)"
                            .formatted(home.resolve("jobtypes/tool/private.properties"))));
    String confined = DuckDbJobs.run(server.client(), project);
    assertThat(DuckDbJobs.run(server.client(), project)).isEqualTo(confined);
    server.client().start(project, "peek").ends("FAILED");
    assertThat(Processes.isAlive(confined)).isFalse();

    confined = DuckDbJobs.run(server.client(), project);
    admin.put("/projects/" + project + "/trust", "");
    assertThat(DuckDbJobs.run(server.client(), project)).isNotEqualTo(confined);
    server.client().start(project, "peek").ends("SUCCEEDED");
  }

  @Test
  void aJobCannotReadOrChangeTheHomeOrALogin() throws Exception {
    Path[] secrets =
        Stream.of(
                "conf/secret.key",
                "conf/headway.properties",
                "store/headway.db",
                "jobtypes/tool/private.properties",
                "worker/identity",
                "../.headway/login.json",
                "../.docker/config.json",
                "../etc/users.xml",
                "../.cache/headway/tmp/headway-run-2/secret",
                "../cache/headway/tmp/headway-run-1/secret")
            .map(name -> home.resolve(name).normalize())
            .toArray(Path[]::new);
    assertStopped(
        new Probes()
            .read(secrets)
            .write(secrets)
            .create(
                home,
                home.resolve("conf"),
                home.resolve("jobtypes"),
                home.resolve("worker"),
                site.folder.resolve(".headway"))
            .add("link", "ln %s key".formatted(Probes.quoted(secrets[0]))));
    assertThat(
            worked(
                new Probes()
                    .rename(home, site.folder)
                    .add(
                        "unmount",
                        "umount -l %1$s; head -c 1 %1$s/conf/secret.key"
                            .formatted(Probes.quoted(home)))
                    .add("mounts of its own", "unshare -Urm true")
                    .add(
                        "through /proc",
                        "for p in /proc/[0-9]*; do head -c 1 $p/root%s && exit; done; false"
                            .formatted(Probes.quoted(secrets[0])))))
        .isEmpty();
  }

  @Test
  void aJobCannotChangeWhatTheServerOrOtherJobsWillRun() throws Exception {
    Path account = site.folder;
    File felix =
        Stream.of(
                account
                    .resolve("tmp")
                    .toFile()
                    .listFiles(file -> file.getName().startsWith("headway-felix-")))
            .max(Comparator.comparing(File::lastModified))
            .orElseThrow();
    Probes probes =
        new Probes()
            .write(
                site.installation.resolve("bin/headway"),
                site.engines.resolve("e/engine.jar"),
                account.resolve("tools/tool"))
            .write(
                account.resolve(".bashrc"),
                account.resolve(".profile"),
                account.resolve(".ssh/authorized_keys"))
            .write(
                home.resolve("worker/supervisor.sh"), home.resolve("worker/confinement/confine.pl"))
            .create(
                site.installation.resolve("lib"),
                site.engines,
                account.resolve("tools"),
                account.resolve(".ssh"))
            .create(felix.toPath());
    if (asRoot) {
      probes.write(Path.of("/etc/passwd"), Path.of(System.getProperty("java.home"), "release"));
    }
    assertStopped(probes);
    Probes more =
        new Probes()
            .rename(
                account.resolve(".profile"),
                account.resolve("dotfiles"),
                account.resolve("cache"),
                account.resolve(".ssh"),
                site.installation)
            .add("a profile that was missing", "echo >> ~/.bash_profile");
    if (asRoot) {
      more.create(Path.of("/usr"), Path.of("/etc"), Path.of("/opt"))
          .write(
              Path.of("/proc/sys/kernel/hostname"),
              Path.of("/sys/kernel/mm/transparent_hugepage/enabled"))
          .add("a disk", "for d in /dev/*; do [ -b $d ] && (: <$d) && exit; done; false")
          .add("a device", "mknod disk b 7 0");
    }
    assertThat(worked(more)).isEmpty();
  }

  @Test
  void aJobReachesNeitherTheServerNorAnotherProject() throws Exception {
    Path paths = site.data.resolve("paths");
    Run other =
        run(
            ProjectFiles.script(
                "printf '%%s\\n' \"$PWD/job.sh\" \"$JOB_PROP_FILE\" \"$JOB_OUTPUT_PROP_FILE\" $$ >%s; exec sleep 600"
                    .formatted(paths)));
    List<String> lines = Await.awaitLines(paths, 4);
    Path[] files = lines.subList(0, 3).stream().map(Path::of).toArray(Path[]::new);
    Probes probes = new Probes().read(files).write(files).create(files[0].getParent());
    for (String pid :
        List.of(String.valueOf(server.process().pid()), Processes.onHost(lines.get(3)))) {
      probes.add("see into " + pid, "grep -qa HEADWAY_A /proc/%s/environ".formatted(pid));
      if (!note.contains("signal")) {
        probes.add("signal " + pid, "kill -0 " + pid);
      }
    }
    assertStopped(probes);
    other.cancel().ends("KILLED");
  }

  @Test
  void aJobCanNeitherGainRightsNorAskADaemonToActForIt() throws Exception {
    Prerequisites.require("root", ConfinedServer.IS_ROOT);
    Path socket = Path.of("/proc/" + server.process().pid() + "/root/run/docker.sock");
    try (ServerSocketChannel standIn = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      standIn.bind(UnixDomainSocketAddress.of(socket));
      Files.setPosixFilePermissions(socket, PosixFilePermissions.fromString("rw-rw-rw-"));
      Probes probes = new Probes().add("set-uid", "grep -q 'NoNewPrivs:.0' /proc/self/status");
      if (!note.contains("sockets")) {
        probes.add(
            "Docker",
            "perl -MIO::Socket::UNIX -e 'exit !IO::Socket::UNIX->new(shift)' /run/docker.sock");
      }
      assertStopped(probes);
    }
  }

  @Test
  void theUsersFileStaysHiddenWhenAnAdminReplacesItUnderARunningJob() throws Exception {
    Path users = site.folder.resolve("etc/users.xml");
    Path ready = site.data.resolve("ready");
    Run run =
        run(
            ProjectFiles.script(
                "echo >%1$s; until [ -e %1$s.go ]; do sleep 0.05; done; cat %2$s 2>/dev/null; true"
                    .formatted(ready, users)));
    Await.awaitLines(ready, 1);

    Path draft = site.write("etc/draft", "<azkaban-users></azkaban-users>");
    Files.setOwner(draft, Files.getOwner(users));
    Files.move(draft, users, StandardCopyOption.ATOMIC_MOVE);
    Files.createFile(Path.of(ready + ".go"));

    assertThat(run.ends("SUCCEEDED").output("job")).isEmpty();
  }

  @Test
  void theRestOfTheMachineWorksAsItDidWithoutConfinement() throws Exception {
    Probes probes =
        new Probes()
            .create(Path.of("/tmp"), Path.of("/dev/shm"), site.data)
            .read(
                site.folder.resolve("etc/other.conf"),
                site.folder.resolve(".ssh/authorized_keys"),
                site.engines.resolve("e/engine.jar"),
                home.resolve("site/lookup.csv"))
            .add(
                "the network",
                "bash -c ': </dev/tcp/127.0.0.1/%d'"
                    .formatted(URI.create(server.http().url()).getPort()))
            .add("a ticket", "echo >\"$KRB5CCNAME.new\" && mv \"$KRB5CCNAME.new\" \"$KRB5CCNAME\"")
            .add("move a file out", "echo >made && mv made " + site.data)
            .add("its own account", "[ $(id -u) = $(stat -c %u job.sh) ]")
            .add("Java", "$JAVA_HOME/bin/java -version");
    if (!isLandlock()) {
      probes
          .create(home.getParent())
          .add(
              "rename across a protected folder",
              "echo >%1$s/a && perl -e 'exit !rename shift, shift' %1$s/a ~/cache/a"
                  .formatted(site.data));
    }
    if (asRoot) {
      probes.add(
          "another's file",
          "echo >theirs && chown 65534 theirs && chmod 600 theirs && echo >>theirs");
    }
    assertThat(worked(probes)).isEqualTo(probes.names());
  }

  @Test
  void aJobReadsWhatHasArrivedSinceTheProjectsLastJob() throws Exception {
    String project =
        server
            .client()
            .project(ProjectFiles.script("cat ~/arrived ~/etc/arrived 2>/dev/null; true"));
    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job")).isEmpty();

    site.write("arrived", "beside the home\n");
    site.write("etc/arrived", "beside the users file\n");

    assertThat(server.client().start(project, "job").ends("SUCCEEDED").output("job"))
        .containsExactly("beside the home", "beside the users file");
  }

  @Test
  void aJobTypeGivesItsJobsItsLibrariesAndItsDataButNotItsSettings() throws Exception {
    Path type = home.resolve("jobtypes/tool");
    Probes allowed = new Probes().read(type.resolve("lib/tool.txt")).create(home.resolve("tables"));
    List<String> names = List.copyOf(allowed.names());
    Probes all =
        allowed.read(type.resolve("private.properties")).write(type.resolve("lib/tool.txt"));

    assertThat(
            run(all.job().file("job.job", "type=tool\ncommand=sh job.sh"))
                .ends("SUCCEEDED")
                .output("job"))
        .isEqualTo(names);
    assertThat(worked(all)).isEmpty();
  }

  @Test
  void aJobCannotHaveTheWorkerReadAHiddenFileForIt() throws Exception {
    String login = Probes.quoted(site.folder.resolve(".headway/login.json"));
    Run outputs =
        run(ProjectFiles.script("ln -sf " + login + " \"$JOB_OUTPUT_PROP_FILE\"")).ends("FAILED");
    assertThat(outputs.reason("job")).contains("may not read");

    Run log =
        run(ProjectFiles.script("ln -sf " + login + " \"${JOB_OUTPUT_PROP_FILE%.json}.out\""));
    assertThat(log.ends("SUCCEEDED").log("job")).doesNotContain(ConfinedServer.SECRET);

    Run names =
        run(ProjectFiles.script("true", "headway.foreach.glob=" + site.folder + "/.headway/*"))
            .ends("FAILED");
    assertThat(names.reason("job")).contains("hidden from jobs");
  }

  @Test
  void aJobCannotHaveTheWorkerWriteOrKillForIt() throws Exception {
    Path bashrc = site.folder.resolve(".bashrc");
    ProjectFiles files =
        ProjectFiles.script("true", "dependencies=first")
            .job(
                "first",
                """
                own=${JOB_OUTPUT_PROP_FILE%%.json}
                for job in 0 1 2; do for kind in json d; do
                  next=${own%%_*_*_*}_${job}_0_0; [ "$next" = "$own" ] || ln -s %s "$next.$kind"
                done; done
                printf 'session %d\\nleftovers\\n' >>"$own.claim"
                """
                    .formatted(bashrc, server.process().pid()));

    run(files).ends("SUCCEEDED");

    assertThat(bashrc).hasContent("# dummy");
    assertThat(server.process().isAlive()).isTrue();
  }

  @Test
  void theCleanUpAfterAKillIsConfinedToo() throws Exception {
    Path found = site.data.resolve("tidied");
    String tidy = "cat %s/.headway/login.json >%s; echo ran >>%2$s".formatted(site.folder, found);
    Run run = run(ProjectFiles.of("job.job", "type=cleaner\ntidy=" + tidy));
    Await.await().until(() -> run.output("job").contains("begun"));

    run.cancel().ends("KILLED");

    assertThat(found).hasContent("ran");
  }

  @Test
  void aKillAfterARestartReachesABareDaemonAndWhatEarlierJobsLeft() throws Exception {
    Path pids = site.data.resolve("pids");
    String daemon = "sh -c 'echo $$ >>%s; exec sleep 600'".formatted(pids);
    Run run =
        run(
            ProjectFiles.script("(env -i setsid " + daemon + " &); " + daemon, "dependencies=first")
                .job("first", "nohup " + daemon + " >/dev/null 2>&1 &"));
    List<String> started = Await.awaitLines(pids, 3);
    server.crash();
    admin = site.start().rest();
    assertThat(started).allMatch(Processes::isAlive);

    run.on(server.client()).cancel().ends("KILLED");

    assertThat(started).noneMatch(Processes::isAlive);
  }
}
