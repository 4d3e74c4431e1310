package com.example.jobtype;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.headway.testkit.AttemptResult;
import dev.headway.testkit.FakeTaskContext;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HelloJobTypeTest {
  @TempDir Path folder;

  @Test
  void greetsTheNamedPerson() throws Exception {
    FakeTaskContext task = new FakeTaskContext(new HelloJobType(), folder);

    AttemptResult result = task.withProperty("name", "Ada").run();

    assertEquals(0, result.exitCode());
    assertEquals(List.of("Hello, Ada!"), result.lines());
  }
}
