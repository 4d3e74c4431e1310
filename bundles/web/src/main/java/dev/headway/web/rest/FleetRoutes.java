package dev.headway.web.rest;

import dev.headway.core.cluster.ClusterProtocol;
import dev.headway.core.cluster.ClusterRules;
import dev.headway.web.action.Fleet;
import dev.headway.web.login.Caller;
import dev.headway.web.rest.json.About;
import dev.headway.web.rest.route.Page;
import dev.headway.web.rest.route.Routes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** How the workers are used. */
record FleetRoutes(Fleet fleet) {
  private static final String ADMINS = " For admins of the server.";

  record QueueSetting(
      @About("Its share of the slots, against the other queues'. At first: 1.")
          Optional<Integer> weight,
      @About("How many of its jobs may run at once. At first there is no limit.")
          Optional<Integer> cap,
      @About("True to take the cap away.") Optional<Boolean> isUncapped,
      @About("False if it takes no new runs.") Optional<Boolean> isRunning,
      @About("With projects: whose runs it takes. Anybody's, if both are empty.")
          Optional<List<String>> users,
      Optional<List<String>> projects) {
    ClusterRules.Queue over(ClusterRules.Queue old) {
      return new ClusterRules.Queue(
          weight.orElse(old.weight()),
          cap.orElse(isUncapped.orElse(false) ? Integer.MAX_VALUE : old.cap()),
          isRunning.orElse(old.isRunning()),
          users.<Set<String>>map(TreeSet::new).orElse(old.users()),
          projects.<Set<String>>map(TreeSet::new).orElse(old.projects()));
    }
  }

  record QueueJson(
      String name,
      int weight,
      Optional<Integer> cap,
      boolean isRunning,
      @About("False if it takes anybody's runs.") boolean isRestricted,
      @About("Only an admin of the server is shown other users.") List<String> users,
      @About("Those that the caller may read.") List<String> projects,
      int waitingJobs,
      int runningJobs) {}

  record PoolSetting(@About("How many of its jobs may run at once.") int size) {}

  record PoolJson(String name, int size, int waitingJobs, int runningJobs) {}

  record BundleJson(
      @About("Its symbolic name.") String name,
      String sha1,
      @About("That of the jar which it replaced.") Optional<String> earlierSha1) {
    static BundleJson of(String name, ClusterRules rules) {
      return new BundleJson(
          name,
          rules.bundles().getOrDefault(name, ""),
          Optional.ofNullable(rules.earlierBundles().get(name)));
    }
  }

  void addTo(Routes routes) {
    addStanding(
        routes,
        "drain",
        ClusterRules.Standing.DRAINING,
        "Gives a worker no new runs. Those that it has go on.");
    addStanding(
        routes,
        "decommission",
        ClusterRules.Standing.DECOMMISSIONED,
        "Gives a worker up at once, with all that it has, and stops it if it can be reached.");
    addStanding(
        routes, "resume", ClusterRules.Standing.ACTIVE, "Lets a worker have new runs again.");

    routes
        .add("GET /queues", "listQueues", "The queues, by name.")
        .taking(Page.Query.class)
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
        .taking(Page.Query.class)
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
            "The job-type bundles that are installed on all workers. /workers says how each has taken them.")
        .taking(Page.Query.class)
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
            "Installs a job-type bundle on all workers, in place of one of its name." + ADMINS)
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
            "Gives all workers the jar that a bundle replaced." + ADMINS)
        .does((call, none) -> fleet.rollBack(call.caller(), call.text("name")));
    routes
        .add(
            "DELETE /bundles/{name}", "uninstallBundle", "Takes a bundle off all workers." + ADMINS)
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
              Fleet.Admitted admitted = fleet.admittedTo(caller, queue);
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
