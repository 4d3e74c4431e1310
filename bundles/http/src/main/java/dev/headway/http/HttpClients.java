package dev.headway.http;

import dev.headway.internal.io.TrustedCertificates;
import java.io.IOException;
import java.net.http.HttpClient;
import java.time.Duration;

/** Makes the client with which one Headway process calls another. */
public final class HttpClients {
  private HttpClients() {}

  public static HttpClient create() throws IOException {
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(2));
    TrustedCertificates.trusted().ifPresent(builder::sslContext);
    return builder.build();
  }
}
