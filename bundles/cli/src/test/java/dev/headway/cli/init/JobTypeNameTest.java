package dev.headway.cli.init;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobTypeNameTest {
  @ParameterizedTest
  @CsvSource({
    "dbt, dbt, DbtJobType",
    "jobtype-s3_copy, s3-copy, S3CopyJobType",
    "01 Café & $more (2), cafe-more-2, CafeMore2JobType",
    ".class, class, ClassJobType"
  })
  void aFolderGivesValidNames(String folder, String type, String className) {
    JobTypeName name = JobTypeName.ofFolder(Path.of(folder));

    assertThat(name.value()).isEqualTo(type);
    assertThat(name.className()).isEqualTo(className);
  }

  @Test
  void aNameThatCannotBeUsedIsRefused() {
    assertThatThrownBy(() -> JobTypeName.ofFolder(Path.of("报表"))).hasMessageContaining("--name");
    assertThatThrownBy(() -> JobTypeName.of("a b")).hasMessageContaining("cannot name a job type");
  }
}
