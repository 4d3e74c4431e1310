package dev.headway.jobtypes.kit;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ResourceManagersTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hostname=rm                                                   | true  | rm:8032
          hostname=rm address=${yarn.resourcemanager.hostname}:8050     | true  | rm:8050
          ha.enabled=true ha.rm-ids=a,b hostname.a=one address.b=two:23 | true  | one:8032 two:23
          ha.enabled=true ha.rm-ids=a,b hostname.a=one                  | true  | ''
          address=${env.RM}:8032                                        | true  | ''
          other=1                                                       | true  | 0.0.0.0:8032
          other=1                                                       | false | ''
          """)
  void addressesAreReadAsHadoopReadsThemOrNotAtAll(
      String given, boolean isComplete, String expected) {
    Map<String, String> settings =
        Stream.of(given.split(" "))
            .map(setting -> setting.split("=", 2))
            .collect(Collectors.toMap(pair -> "yarn.resourcemanager." + pair[0], pair -> pair[1]));

    assertThat(
            String.join(
                " ",
                new ResourceManagers(key -> Optional.ofNullable(settings.get(key)))
                    .addresses(isComplete)))
        .isEqualTo(expected);
  }
}
