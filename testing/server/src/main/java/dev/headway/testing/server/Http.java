package dev.headway.testing.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.stream.Collectors;

/** Plain requests to a server. It keeps no cookies and follows no redirects. */
public record Http(String url) {
  private static final HttpClient CLIENT =
      HttpClient.newBuilder()
          .proxy(HttpClient.Builder.NO_PROXY)
          .version(HttpClient.Version.HTTP_1_1)
          .build();
  private static final String BOUNDARY = "boundary-of-the-test";

  public static JsonObject json(HttpResponse<String> response) {
    assertThat(response.headers().firstValue("Content-Type"))
        .as(response.body())
        .contains("application/json");
    return JsonParser.parseString(response.body()).getAsJsonObject();
  }

  public HttpResponse<String> get(String target, String... headers) throws Exception {
    return send(request(target, headers));
  }

  public HttpResponse<String> post(String target, Map<String, ?> form, String... headers)
      throws Exception {
    String body =
        form.entrySet().stream()
            .map(
                field ->
                    URLEncoder.encode(field.getKey(), UTF_8)
                        + "="
                        + URLEncoder.encode(field.getValue().toString(), UTF_8))
            .collect(Collectors.joining("&"));
    return send(
        request(target, headers)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofString(body)));
  }

  /** Chunked, and with a blank line before the first boundary, as some clients send it. */
  public HttpResponse<String> multipart(
      Map<String, String> fields, String fileName, String type, byte[] file) throws Exception {
    String part = "\r\n--" + BOUNDARY + "\r\nContent-Disposition: form-data; name=";
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    fields.forEach(
        (name, value) ->
            body.writeBytes((part + '"' + name + "\"\r\n\r\n" + value).getBytes(UTF_8)));
    body.writeBytes(
        (part + "\"file\"; filename=\"" + fileName + "\"\r\nContent-Type: " + type + "\r\n\r\n")
            .getBytes(UTF_8));
    body.writeBytes(file);
    body.writeBytes(("\r\n--" + BOUNDARY + "--\r\n").getBytes(UTF_8));
    return send(
        request("/manager")
            .header("Content-Type", "multipart/form-data; boundary=" + BOUNDARY)
            .POST(
                HttpRequest.BodyPublishers.ofInputStream(
                    () -> new ByteArrayInputStream(body.toByteArray()))));
  }

  private HttpRequest.Builder request(String target, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url + target)).timeout(Await.TIMEOUT);
    return headers.length == 0 ? request : request.headers(headers);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
