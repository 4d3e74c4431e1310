package dev.headway.web.rest;

import dev.headway.api.cluster.BundleJson;
import dev.headway.api.cluster.PoolJson;
import dev.headway.api.cluster.PoolSetting;
import dev.headway.api.cluster.QueueJson;
import dev.headway.api.cluster.QueueSetting;
import dev.headway.application.ClusterService;
import dev.headway.auth.access.Caller;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.internal.cluster.ClusterProtocol;
import dev.headway.web.rest.route.PageQuery;
import dev.headway.web.rest.route.Routes;
import java.util.Optional;
import java.util.stream.Stream;

/** The routes that manage workers, queues, pools and job-type bundles. */
record ClusterRoutes(ClusterService cluster) {
  private static final String ADMINS = " For admins of the server.";

  void addTo(Routes routes) {
    addStanding(
        routes,
        "drain",
        ClusterRules.Standing.DRAINING,
        "Gives a worker no new runs. Its current runs continue.");
    addStanding(
        routes,
        "decommission",
        ClusterRules.Standing.DECOMMISSIONED,
        "Takes a worker out of service at once, abandoning all its work, and stops it if it can be reached.");
    addStanding(
        routes, "resume", ClusterRules.Standing.ACTIVE, "Lets a worker have new runs again.");

    routes
        .add(
            "DELETE /workers/{name}",
            "removeWorker",
            "Takes a decommissioned worker off the list. If it connects again, it is told to stop."
                + ADMINS)
        .does(
            (invocation, none) ->
                cluster.removeWorker(invocation.caller(), invocation.text("name")));
    routes
        .add("GET /queues", "listQueues", "The queues, by name.")
        .taking(PageQuery.class)
        .lists(
            QueueJson.class,
            (invocation, page) -> page.byName(queues(invocation.caller()), QueueJson::name));
    routes
        .add(
            "PUT /queues/{name}",
            "setQueue",
            "Adds or changes a queue. What is left out stays as it is." + ADMINS)
        .taking(QueueSetting.class)
        .does(
            (invocation, setting) ->
                cluster.putQueue(invocation.caller(), invocation.text("name"), setting::applyTo));
    routes
        .add("DELETE /queues/{name}", "deleteQueue", "Deletes a queue. Its runs go on." + ADMINS)
        .does(
            (invocation, none) ->
                cluster.deleteQueue(invocation.caller(), invocation.text("name")));

    routes
        .add("GET /pools", "listPools", "The pools, by name.")
        .taking(PageQuery.class)
        .lists(PoolJson.class, (invocation, page) -> page.byName(pools(), PoolJson::name));
    routes
        .add("PUT /pools/{name}", "setPool", "Adds or resizes a pool." + ADMINS)
        .taking(PoolSetting.class)
        .does(
            (invocation, setting) ->
                cluster.putPool(invocation.caller(), invocation.text("name"), setting.size()));
    routes
        .add(
            "DELETE /pools/{name}",
            "deletePool",
            "Deletes a pool. Jobs that name it wait." + ADMINS)
        .does(
            (invocation, none) -> cluster.deletePool(invocation.caller(), invocation.text("name")));

    routes
        .add(
            "GET /bundles",
            "listBundles",
            "The job-type bundles that are installed on all workers. /workers shows their state on each worker.")
        .taking(PageQuery.class)
        .lists(
            BundleJson.class,
            (invocation, page) -> {
              ClusterRules rules = cluster.rules();
              return page.byName(
                  rules.bundles().keySet().stream().map(name -> BundleJson.of(name, rules)),
                  BundleJson::name);
            });
    routes
        .add(
            "POST /bundles",
            "installBundle",
            "Installs a job-type bundle on all workers, replacing any bundle of the same name."
                + ADMINS)
        .createsFromZip(
            BundleJson.class,
            (invocation, none) -> {
              String name = cluster.install(invocation.caller(), invocation.exchange()::file);
              return BundleJson.of(name, cluster.rules());
            });
    routes
        .add(
            "POST /bundles/{name}/roll-back",
            "rollBackBundle",
            "Rolls a bundle back, on all workers, to the jar that it replaced." + ADMINS)
        .does((invocation, none) -> cluster.rollBack(invocation.caller(), invocation.text("name")));
    routes
        .add(
            "DELETE /bundles/{name}",
            "uninstallBundle",
            "Uninstalls a bundle from all workers." + ADMINS)
        .does(
            (invocation, none) -> cluster.uninstall(invocation.caller(), invocation.text("name")));
  }

  private void addStanding(
      Routes routes, String verb, ClusterRules.Standing standing, String summary) {
    routes
        .add("POST /workers/{name}/" + verb, verb + "Worker", summary + ADMINS)
        .does(
            (invocation, none) ->
                cluster.setStanding(invocation.caller(), invocation.text("name"), standing));
  }

  private Stream<QueueJson> queues(Caller caller) {
    ClusterProtocol.Load load = cluster.load();
    return cluster.rules().queues().entrySet().stream()
        .map(
            entry -> {
              ClusterRules.Queue queue = entry.getValue();
              ClusterProtocol.Usage usage =
                  load.queues().getOrDefault(entry.getKey(), ClusterProtocol.Usage.NONE);
              ClusterService.QueueMembers admitted = cluster.visibleMembers(caller, queue);
              return new QueueJson(
                  entry.getKey(),
                  queue.weight(),
                  Optional.of(queue.cap()).filter(cap -> cap < Integer.MAX_VALUE),
                  queue.isRunning(),
                  !queue.users().isEmpty() || !queue.projects().isEmpty(),
                  admitted.users(),
                  admitted.projects(),
                  usage.waiting(),
                  usage.running());
            });
  }

  private Stream<PoolJson> pools() {
    ClusterProtocol.Load load = cluster.load();
    return cluster.rules().pools().entrySet().stream()
        .map(
            pool -> {
              ClusterProtocol.Usage usage =
                  load.pools().getOrDefault(pool.getKey(), ClusterProtocol.Usage.NONE);
              return new PoolJson(pool.getKey(), pool.getValue(), usage.waiting(), usage.running());
            });
  }
}
