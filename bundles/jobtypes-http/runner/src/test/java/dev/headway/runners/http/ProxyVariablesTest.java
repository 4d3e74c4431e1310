package dev.headway.runners.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class ProxyVariablesTest {
  @Test
  void theUsualVariablesBecomeJavasProperties() {
    assertThat(
            ProxyVariables.toSystemProperties(
                Map.of(
                    "HTTPS_PROXY",
                    "http://proxy.example.org:3128/",
                    "http_proxy",
                    "plain.example.org",
                    "no_proxy",
                    ".inside.example.org, db")))
        .isEqualTo(
            Map.of(
                "https.proxyHost",
                "proxy.example.org",
                "https.proxyPort",
                "3128",
                "http.proxyHost",
                "plain.example.org",
                "http.proxyPort",
                "80",
                "http.nonProxyHosts",
                "localhost|127.*|[::1]|inside.example.org|*.inside.example.org|db|*.db"));
    assertThat(ProxyVariables.toSystemProperties(Map.of("no_proxy", "db"))).isEmpty();
  }
}
