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
record ClusterRoutes(ClusterService fleet) {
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
        "Removes a worker at once, abandoning all its work, and stops it if it can be reached.");
    addStanding(
        routes, "resume", ClusterRules.Standing.ACTIVE, "Lets a worker have new runs again.");

    routes
        .add("GET /queues", "listQueues", "The queues, by name.")
        .taking(PageQuery.class)
        .lists(
            QueueJson.class, (call, page) -> page.byName(queues(call.caller()), QueueJson::name));
    routes
        .add(
            "PUT /queues/{name}",
            "setQueue",
            "Adds or changes a queue. What is left out stays as it is." + ADMINS)
        .taking(QueueSetting.class)
        .does((call, setting) -> fleet.putQueue(call.caller(), call.text("name"), setting::over));
    routes
        .add("DELETE /queues/{name}", "deleteQueue", "Deletes a queue. Its runs go on." + ADMINS)
        .does((call, none) -> fleet.deleteQueue(call.caller(), call.text("name")));

    routes
        .add("GET /pools", "listPools", "The pools, by name.")
        .taking(PageQuery.class)
        .lists(PoolJson.class, (call, page) -> page.byName(pools(), PoolJson::name));
    routes
        .add("PUT /pools/{name}", "setPool", "Adds or resizes a pool." + ADMINS)
        .taking(PoolSetting.class)
        .does((call, setting) -> fleet.putPool(call.caller(), call.text("name"), setting.size()));
    routes
        .add(
            "DELETE /pools/{name}",
            "deletePool",
            "Deletes a pool. Jobs that name it wait." + ADMINS)
        .does((call, none) -> fleet.deletePool(call.caller(), call.text("name")));

    routes
        .add(
            "GET /bundles",
            "listBundles",
            "The job-type bundles that are installed on all workers. /workers shows their state on each worker.")
        .taking(PageQuery.class)
        .lists(
            BundleJson.class,
            (call, page) -> {
              ClusterRules rules = fleet.rules();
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
            (call, none) -> {
              String name = fleet.install(call.caller(), call.exchange()::file);
              return BundleJson.of(name, fleet.rules());
            });
    routes
        .add(
            "POST /bundles/{name}/roll-back",
            "rollBackBundle",
            "Rolls a bundle back, on all workers, to the jar that it replaced." + ADMINS)
        .does((call, none) -> fleet.rollBack(call.caller(), call.text("name")));
    routes
        .add(
            "DELETE /bundles/{name}",
            "uninstallBundle",
            "Uninstalls a bundle from all workers." + ADMINS)
        .does((call, none) -> fleet.uninstall(call.caller(), call.text("name")));
  }

  private void addStanding(
      Routes routes, String verb, ClusterRules.Standing standing, String summary) {
    routes
        .add("POST /workers/{name}/" + verb, verb + "Worker", summary + ADMINS)
        .does((call, none) -> fleet.setStanding(call.caller(), call.text("name"), standing));
  }

  private Stream<QueueJson> queues(Caller caller) {
    ClusterProtocol.Load load = fleet.load();
    return fleet.rules().queues().entrySet().stream()
        .map(
            entry -> {
              ClusterRules.Queue queue = entry.getValue();
              ClusterProtocol.Usage usage =
                  load.queues().getOrDefault(entry.getKey(), ClusterProtocol.Usage.NONE);
              ClusterService.Admitted admitted = fleet.admittedTo(caller, queue);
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
    ClusterProtocol.Load load = fleet.load();
    return fleet.rules().pools().entrySet().stream()
        .map(
            pool -> {
              ClusterProtocol.Usage usage =
                  load.pools().getOrDefault(pool.getKey(), ClusterProtocol.Usage.NONE);
              return new PoolJson(pool.getKey(), pool.getValue(), usage.waiting(), usage.running());
            });
  }
}
