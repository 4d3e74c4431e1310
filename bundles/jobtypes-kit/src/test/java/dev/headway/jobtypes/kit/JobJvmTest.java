package dev.headway.jobtypes.kit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.headway.core.jobtype.Command;
import dev.headway.core.jobtype.TaskContext;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JobJvmTest {
  @TempDir Path folder;

  private JobJvm jvm() throws IOException {
    Path scratch = Files.createTempDirectory(folder, "scratch");
    return JobJvm.warmIfAllowed(
        (TaskContext)
            Proxy.newProxyInstance(
                JobJvmTest.class.getClassLoader(),
                new Class<?>[] {TaskContext.class},
                (proxy, method, arguments) ->
                    switch (method.getName()) {
                      case "warmDirectory" -> Optional.of(folder.resolve("warm"));
                      case "properties" -> Map.of();
                      default -> scratch;
                    }));
  }

  private String key(String jar, String option, String variable, String dependency)
      throws IOException {
    JobJvm jvm = jvm();
    jvm.dependOn(Map.of("site", dependency));
    Path own = jvm.write("runners.jar", jar);
    jvm.write("start.sh", "cd " + jvm.createDirectory("cwd"));
    return jvm.command(
            Command.of(List.of("java", option, "-cp", own.toString()), Map.of("V", variable + own)),
            folder.resolve(UUID.randomUUID().toString()),
            folder.resolve(UUID.randomUUID().toString()))
        .arguments()
        .get(3);
  }

  @Test
  void jobsThatDifferOnlyInTheirNamesRequestsAndDirectoriesShareAJvm() throws IOException {
    assertThat(key("1", "-Dazkaban.jobid=a", "v", "d"))
        .isEqualTo(key("1", "-Dazkaban.jobid=b", "v", "d"));
  }

  @Test
  void anUpgradedTypeAndOtherOptionsVariablesOrSettingsGetAnotherJvm() throws IOException {
    assertThat(
            List.of(
                key("1", "-Xmx1g", "v", "d"),
                key("2", "-Xmx1g", "v", "d"),
                key("1", "-Xmx2g", "v", "d"),
                key("1", "-Xmx1g", "w", "d"),
                key("1", "-Xmx1g", "v", "e")))
        .doesNotHaveDuplicates();
  }
}
