package dev.headway.internal.container;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImageNameTest {
  @ParameterizedTest
  @CsvSource({
    "python, docker.io/library/python:latest",
    "shop/etl:1.4, docker.io/shop/etl:1.4",
    "localhost/etl, localhost/etl:latest",
    "localhost:5000/etl:V1, localhost:5000/etl:V1",
    "ghcr.io/shop/a__b-c, ghcr.io/shop/a__b-c:latest",
    "docker-archive:file, docker.io/library/docker-archive:file"
  })
  void aNameIsCompletedAsDockerDoes(String given, String whole) {
    assertThat(ImageName.parse(given).orElseThrow()).hasToString(whole);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "--privileged",
        "Python",
        "python 3",
        "oci-archive:/etc/file",
        "docker://python",
        "ghcr.io/shop/../other",
        "python@sha256:1"
      })
  void anythingElseIsRefused(String given) {
    assertThat(ImageName.parse(given)).isEmpty();
  }

  @Test
  void aRegistryCoversOnlyWholeComponents() {
    ImageName image = ImageName.parse("ghcr.io/shop/etl").orElseThrow();

    assertThat(List.of("ghcr.io", "ghcr.io/shop/", "ghcr.io/shop/etl")).allMatch(image::isIn);
    assertThat(List.of("ghcr", "ghcr.io/sho", "shop", "")).noneMatch(image::isIn);
  }
}
