package dev.headway.auth.login;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestOriginTest {
  @ParameterizedTest
  @CsvSource({
    "Accept, */*, UNKNOWN",
    "Sec-Fetch-Site, same-origin, OWN_PAGE",
    "Sec-Fetch-Site, same-site, ELSEWHERE",
    "Sec-Fetch-Site, none, ELSEWHERE",
    "Origin, http://Inner:8081, OWN_PAGE",
    "Origin, https://flows.example.org, OWN_PAGE",
    "Origin, http://inner:8082, ELSEWHERE",
    "Origin, null, ELSEWHERE",
    "Referer, http://inner:8081/manager?project=p, OWN_PAGE",
    "Referer, http://inner:8081.example.org/, ELSEWHERE",
    "Referer, http://example.org/http://inner:8081/, ELSEWHERE"
  })
  void isReadFromWhatABrowserSends(String header, String value, RequestOrigin expected) {
    Map<String, String> headers = Map.of("Host", "inner:8081", header, value);
    assertThat(
            RequestOrigin.of(
                name -> Optional.ofNullable(headers.get(name)),
                Optional.of("https://flows.example.org/")))
        .isEqualTo(expected);
  }
}
