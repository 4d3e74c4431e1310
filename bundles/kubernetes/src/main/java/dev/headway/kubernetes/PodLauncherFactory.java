package dev.headway.kubernetes;

import dev.headway.core.RefusedException;
import dev.headway.core.jobtype.InvalidJobException;
import dev.headway.core.worker.RunKey;
import dev.headway.core.worker.TaskId;
import dev.headway.internal.settings.KubernetesSettings;
import dev.headway.internal.worker.AttemptId;
import dev.headway.tasktracker.launch.ContainerRequest;
import dev.headway.tasktracker.launch.RemoteLauncher;
import io.fabric8.kubernetes.api.model.Pod;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.URI;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.osgi.service.component.annotations.Component;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Connects to the cluster, and checks the site's settings and templates against it. */
@Component
public final class PodLauncherFactory implements RemoteLauncher.Factory {
  private static final Logger LOG = LoggerFactory.getLogger(PodLauncherFactory.class);

  @Override
  public RemoteLauncher create(RemoteLauncher.Worker worker) throws IOException {
    PodSite site = PodSite.of(worker);
    var unused = KubernetesSettings.START_TIMEOUT.from(worker.settings());
    KubernetesApi api = new KubernetesApi(KubernetesSettings.NAMESPACE.from(worker.settings()));
    PodTemplates templates =
        new PodTemplates(KubernetesSettings.TEMPLATES.from(worker.settings()), api.serialization());
    try {
      check(api, site, templates);
    } catch (InvalidJobException e) {
      api.close();
      throw RefusedException.invalid(String.valueOf(e.getMessage()));
    } catch (InterruptedException e) {
      api.close();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
    return new PodLauncher(
        worker,
        new PodCluster(
            worker.settings(),
            site,
            api,
            new PodWatch(api, site.workerLabel()),
            templates,
            new CompletableFuture<>()));
  }

  /**
   * Refuses a template that cannot be read. What the API server says is only logged, because the
   * worker must start and adopt its Pods whatever state the cluster is in. The check also loads the
   * classes that the first job would wait for.
   */
  private static void check(KubernetesApi api, PodSite site, PodTemplates templates)
      throws InvalidJobException, IOException, InterruptedException {
    AttemptId sample = new AttemptId(new TaskId(new RunKey(0, 0), 0, 0), 0);
    PodDefinition definition =
        new PodDefinition(site, sample, new ContainerRequest(null, 0, 0, null));
    boolean answers = true;
    for (String name :
        Stream.concat(Stream.of(PodTemplates.DEFAULT), templates.names().stream())
            .distinct()
            .toList()) {
      Pod pod =
          definition.complete(
              templates.read(name),
              new PodFiles(List.of(), List.of("/")),
              URI.create("http://localhost/"));
      try {
        if (answers) {
          api.check(pod);
        }
      } catch (KubernetesApi.Failure e) {
        answers = e.isRefusal() || e.isQuota();
        if (!e.isQuota()) {
          LOG.warn(
              "A Pod of the template '{}' cannot be created in the namespace {} at present: {}",
              name,
              api.namespace(),
              PodState.sentence(e.getMessage()));
        }
      }
    }
  }
}
