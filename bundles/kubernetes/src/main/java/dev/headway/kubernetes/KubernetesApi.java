package dev.headway.kubernetes;

import static java.util.Objects.requireNonNullElse;

import dev.headway.core.RefusedException;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.FieldValidateable;
import io.fabric8.kubernetes.client.http.AsyncBody;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * The calls that the launcher makes to the API server, all in one namespace. None is repeated here,
 * because its caller says why it waits.
 */
final class KubernetesApi implements AutoCloseable {
  private static final int REQUEST_TIMEOUT_MILLIS = 20_000;

  /**
   * The client doubles this up to five times, so a broken watch is tried again at least every few
   * seconds.
   */
  private static final int RECONNECT_MILLIS = 150;

  private final KubernetesClient client;
  private final String namespace;

  /** A call that failed. */
  static final class Failure extends Exception {
    private static final long serialVersionUID = 1;

    /** The HTTP status, or less than 100 if there was no reply. */
    final int status;

    private Failure(KubernetesClientException cause) {
      super(describe(cause), cause);
      this.status = cause.getCode();
    }

    boolean isQuota() {
      return String.valueOf(getMessage()).contains("exceeded quota");
    }

    /** Whether the request itself is wrong or not allowed, so that repeating it would not help. */
    boolean isRefusal() {
      return Set.of(400, 403, 404, 413, 422).contains(status)
          && !isQuota()
          && !String.valueOf(getMessage()).contains("status unknown for quota");
    }

    String waitReason() {
      return (isQuota()
              ? "Waiting for room in the namespace's quota: "
              : "Waiting for the API server of Kubernetes: ")
          + PodState.sentence(getMessage());
    }
  }

  KubernetesApi(Optional<String> givenNamespace) {
    Thread thread = Thread.currentThread();
    ClassLoader before = thread.getContextClassLoader();
    // The client finds its parts with the service loader.
    thread.setContextClassLoader(KubernetesApi.class.getClassLoader());
    try {
      Config config = Config.autoConfigure(null);
      if (config.getCurrentContext() == null && System.getenv("KUBERNETES_SERVICE_HOST") == null) {
        throw RefusedException.invalid(
            "The worker knows no cluster. Run it in a Pod, or name a kubeconfig with a current context in KUBECONFIG.");
      }
      config.setRequestRetryBackoffLimit(0);
      config.setRequestTimeout(REQUEST_TIMEOUT_MILLIS);
      config.setWatchReconnectInterval(RECONNECT_MILLIS);
      // Java's client fails a request when a connection of HTTP/2 has as many streams as it may,
      // and each running Pod's log takes one.
      config.setHttp2Disable(true);
      client =
          new KubernetesClientBuilder()
              .withConfig(config)
              .withHttpClientFactory(new JdkHttpClientFactory())
              .build();
      namespace = givenNamespace.orElse(requireNonNullElse(config.getNamespace(), "default"));
    } catch (YamlEngineException e) {
      // The parser's message quotes the file, which holds credentials.
      throw RefusedException.invalid(
          "The kubeconfig cannot be used, because it is not valid YAML.");
    } catch (KubernetesClientException e) {
      throw RefusedException.invalid("The kubeconfig cannot be used. " + describe(e));
    } finally {
      thread.setContextClassLoader(before);
    }
  }

  static String describe(Throwable fault) {
    if (fault instanceof KubernetesClientException refused
        && refused.getStatus() != null
        && refused.getStatus().getMessage() != null) {
      return refused.getStatus().getMessage();
    }
    Throwable cause = fault.getCause();
    if (fault instanceof ConnectException) {
      return "it cannot be reached";
    }
    return cause != null
        ? describe(cause)
        : requireNonNullElse(fault.getMessage(), fault.getClass().getSimpleName());
  }

  String namespace() {
    return namespace;
  }

  KubernetesSerialization serialization() {
    return client.getKubernetesSerialization();
  }

  /** A misspelt field of a template is refused, and not ignored. */
  Pod create(Pod pod) throws Failure, InterruptedException {
    return call(
        () ->
            client
                .pods()
                .inNamespace(namespace)
                .resource(pod)
                .fieldValidation(FieldValidateable.Validation.STRICT)
                .create());
  }

  /** Has the API server check a Pod without creating it. */
  void check(Pod pod) throws Failure, InterruptedException {
    call(
        () ->
            client
                .pods()
                .inNamespace(namespace)
                .resource(pod)
                .dryRun()
                .fieldValidation(FieldValidateable.Validation.STRICT)
                .create());
  }

  void create(Secret secret) throws Failure, InterruptedException {
    call(() -> client.secrets().inNamespace(namespace).resource(secret).create());
  }

  Optional<Pod> find(String name) throws Failure, InterruptedException {
    return call(
        () -> Optional.ofNullable(client.pods().inNamespace(namespace).withName(name).get()));
  }

  List<Pod> list(String label, String value) throws Failure, InterruptedException {
    return call(
        () -> client.pods().inNamespace(namespace).withLabel(label, value).list().getItems());
  }

  /**
   * Deletes an attempt's Secret and then its Pod, so that a Pod remains for as long as anything is
   * left to delete. Returns false if there was no such Pod.
   */
  boolean delete(String name) throws Failure, InterruptedException {
    call(() -> client.secrets().inNamespace(namespace).withName(name).delete());
    return !call(() -> client.pods().inNamespace(namespace).withName(name).delete()).isEmpty();
  }

  SharedIndexInformer<Pod> informer(String label, String value) {
    return client.pods().inNamespace(namespace).withLabel(label, value).runnableInformer(0);
  }

  /**
   * Requests the log of a Pod's job, with a time stamp before each line. It takes no thread while
   * it waits.
   */
  CompletableFuture<HttpResponse<AsyncBody>> log(
      String name,
      boolean follows,
      Optional<Instant> since,
      AsyncBody.Consumer<List<ByteBuffer>> consumer) {
    String url =
        "%sapi/v1/namespaces/%s/pods/%s/log?container=%s&timestamps=true&follow=%b%s"
            .formatted(
                client.getMasterUrl(),
                namespace,
                name,
                PodDefinition.JOB,
                follows,
                since.map(time -> "&sinceTime=" + time.truncatedTo(ChronoUnit.SECONDS)).orElse(""));
    return client
        .getHttpClient()
        .consumeBytes(
            client.getHttpClient().newHttpRequestBuilder().uri(url).forStreaming().build(),
            consumer);
  }

  private static <T> T call(Supplier<T> request) throws Failure, InterruptedException {
    try {
      return request.get();
    } catch (KubernetesClientException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw new Failure(e);
    }
  }

  @Override
  public void close() {
    client.close();
  }
}
