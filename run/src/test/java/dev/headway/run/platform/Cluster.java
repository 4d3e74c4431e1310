package dev.headway.run.platform;

import dev.headway.core.jobtype.Command;
import dev.headway.testing.Prerequisites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Kubernetes on one node, in a sandbox. Its images are made with Podman in another. */
final class Cluster implements AutoCloseable {
  final Sandbox sandbox;
  final ContainerHost builder;
  final Map<String, String> variables;

  Cluster(Path folder) throws Exception {
    for (String program :
        List.of(
            "kubelet",
            "kube-apiserver",
            "kube-proxy",
            "kubectl",
            "etcd",
            "coredns",
            "containerd",
            "iptables",
            "openssl")) {
      Prerequisites.require(program);
    }
    Prerequisites.require(
        "the plug-ins of CNI in /usr/lib/cni", Files.exists(Path.of("/usr/lib/cni/bridge")));
    builder = new ContainerHost(folder.resolve("builder"), "podman");
    sandbox = new Sandbox(folder.resolve("cluster"), Sandbox.Kind.MACHINE_OF_OTHER_USERS);
    variables = Map.of("KUBECONFIG", sandbox.folder().resolve("kubeconfig").toString());
  }

  Cluster start() throws Exception {
    run("sh \"$@\"", Sandbox.SCRIPTS.resolve("cluster.sh"), Sandbox.NODE_ADDRESS, sandbox.cgroup);
    builder.run(
        "podman import --change 'ENTRYPOINT [\"/bin/sleep\", \"2147483647\"]' \"$1\" localhost/pause:1",
        builder.sandbox.rootFileSystem());
    load("localhost/pause:1");
    return this;
  }

  /** Returns a script that copies the image $1 from Podman to the node. */
  String loadScript() {
    return "%s podman save --quiet \"$1\" | %s ctr -n k8s.io images import - >/dev/null"
        .formatted(
            quoted(builder.sandbox.enter(builder.sandbox.folder())),
            quoted(sandbox.enter(sandbox.folder())));
  }

  static String quoted(List<String> words) {
    return Command.of(words, Map.of()).display();
  }

  void load(String image) throws Exception {
    Sandbox.succeed(
        sandbox.folder(), builder.variables, List.of("sh", "-ec", loadScript(), "sh", image));
  }

  String run(String script, Object... arguments) throws Exception {
    return sandbox.run(variables, script, arguments);
  }

  /** Adds a volume in a new folder for the claim of that name, and returns the folder. */
  Path addVolume(String claim) throws Exception {
    Path volume = Files.createDirectories(sandbox.folder().resolve(claim)).toRealPath();
    run(
        "echo \"$1\" | kubectl apply -f -",
        """
        {"apiVersion": "v1", "kind": "PersistentVolume", "metadata": {"name": "%s"},
         "spec": {"capacity": {"storage": "20Gi"}, "accessModes": ["ReadWriteOnce"], "claimRef": {"namespace": "default", "name": "%1$s"}, "local": {"path": "%s"},
          "nodeAffinity": {"required": {"nodeSelectorTerms": [{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "Exists"}]}]}}}}
        """
            .formatted(claim, volume));
    return volume;
  }

  /** Returns the Pods and the Secrets of attempts. */
  List<String> remains() throws Exception {
    return run("kubectl get pods,secrets -l app.kubernetes.io/managed-by=headway -o name")
        .lines()
        .toList();
  }

  @Override
  public void close() throws IOException {
    try (builder) {
      sandbox.close();
    }
  }
}
