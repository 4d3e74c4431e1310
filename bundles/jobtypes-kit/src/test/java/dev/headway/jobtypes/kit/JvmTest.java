package dev.headway.jobtypes.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class JvmTest {
  @Test
  void anOptionThatAScriptWouldSplitIsRefusedButAJobsNameIsNot() throws Exception {
    assertThat(Jvm.forEnvironmentVariable(List.of("-Dazkaban.jobid=load all", "-Da=b")))
        .containsExactly("-Dazkaban.jobid=load_all", "-Da=b");
    assertThatThrownBy(() -> Jvm.forEnvironmentVariable(List.of("-Dtown=New York")))
        .hasMessageStartingWith("The JVM option -Dtown has a space in it");
  }
}
