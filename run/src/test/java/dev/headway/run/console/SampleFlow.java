package dev.headway.run.console;

import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/**
 * A flow of the sample site.
 *
 * @param cron five fields, of which only the minute, the hour and the day of the week are set; or
 *     the empty string
 * @param stages the jobs, as in {@code "extract:60 > clean:30,enrich:90 > load:20"}. Each has its
 *     usual duration in seconds, and depends on all jobs of the stage before
 */
record SampleFlow(
    String project, String name, String description, String cron, String zone, String stages) {
  private static final String BERLIN = "Europe/Berlin";
  private static final String NEW_YORK = "America/New_York";

  record Job(String name, int seconds) {}

  /** A daily tick near the present is moved, so that what tests see does not depend on the hour. */
  SampleFlow {
    String[] fields = cron.split(" ", -1);
    if (cron.matches("\\d+ \\d+ .*")) {
      int hour = Integer.parseInt(fields[1]);
      int hoursAhead = Math.floorMod(hour - LocalTime.now(ZoneId.of(zone)).getHour(), 24);
      fields[1] = String.valueOf(hoursAhead <= 1 || hoursAhead >= 21 ? (hour + 6) % 24 : hour);
      cron = String.join(" ", fields);
    }
  }

  static final List<SampleFlow> ALL =
      List.of(
          new SampleFlow(
              "shop",
              "orders_hourly",
              "Copies new orders into the warehouse.",
              "10 * * * *",
              "UTC",
              "extract:140 > validate:45 > load:110"),
          new SampleFlow(
              "shop",
              "daily_sales",
              "Sales by product and region, for the morning report.",
              "0 4 * * *",
              BERLIN,
              "extract_orders:420,extract_customers:260,extract_products:90 > clean:380 > by_product:510,by_region:330 > report:120"),
          new SampleFlow(
              "shop",
              "inventory_sync",
              "Stock levels from the warehouses.",
              "*/15 * * * *",
              "UTC",
              "fetch:25 > merge:40"),
          new SampleFlow(
              "shop",
              "returns",
              "Matches returns with their orders.",
              "30 5 * * *",
              BERLIN,
              "extract:200 > match:640 > load:150"),
          new SampleFlow(
              "shop",
              "price_history",
              "Keeps each day's prices.",
              "15 1 * * *",
              BERLIN,
              "snapshot:310 > compact:220"),
          new SampleFlow(
              "shop",
              "catalog_export",
              "The product feed for partners.",
              "0 6 * * *",
              BERLIN,
              "select:130 > to_csv:80,to_json:95 > upload:240"),
          new SampleFlow(
              "finance",
              "ledger",
              "Posts the day's transactions.",
              "0 1 * * *",
              BERLIN,
              "extract:540 > convert_currency:180 > post:920 > reconcile:400"),
          new SampleFlow(
              "finance",
              "exchange_rates",
              "The central bank's reference rates.",
              "30 16 * * *",
              BERLIN,
              "download:12 > load:8"),
          new SampleFlow(
              "finance",
              "invoices",
              "Renders and sends invoices.",
              "0 7 * * *",
              BERLIN,
              "collect:300 > render:1500 > send:420"),
          new SampleFlow(
              "finance",
              "weekly_forecast",
              "Cash flow for the next quarter.",
              "0 8 * * 1",
              BERLIN,
              "history:700 > forecast:2600 > publish:60"),
          new SampleFlow(
              "finance",
              "tax_report",
              "Run by hand at the end of a quarter.",
              "",
              BERLIN,
              "collect:800 > check:300 > export:90"),
          new SampleFlow(
              "marketing",
              "campaign_costs",
              "Costs from the advertising networks.",
              "0 3 * * *",
              NEW_YORK,
              "search_ads:280,social_ads:350,display_ads:190 > combine:120"),
          new SampleFlow(
              "marketing",
              "attribution",
              "Credits each order to its campaigns.",
              "0 5 * * *",
              NEW_YORK,
              "touchpoints:900 > paths:1900 > credit:700"),
          new SampleFlow(
              "marketing",
              "newsletter_segments",
              "Audiences for the newsletter.",
              "30 6 * * *",
              NEW_YORK,
              "segment:480 > export:75"),
          new SampleFlow(
              "marketing",
              "web_events",
              "Loads the click stream.",
              "25 * * * *",
              "UTC",
              "fetch:210 > parse:330 > load:160"),
          new SampleFlow(
              "marketing",
              "survey_import",
              "Answers to the customer survey.",
              "0 12 * * *",
              NEW_YORK,
              "download:40 > load:25"),
          new SampleFlow(
              "warehouse",
              "build_marts",
              "The tables that analysts query.",
              "0 1 * * *",
              "UTC",
              "stage:600 > join_sessions:720,dim_customers:540,dim_products:300 > facts:1100 > test:260"),
          new SampleFlow(
              "warehouse",
              "quality_checks",
              "Row counts and freshness.",
              "45 * * * *",
              "UTC",
              "freshness:20,row_counts:65,duplicates:110 > summary:5"),
          new SampleFlow(
              "warehouse",
              "compact_tables",
              "Merges small files.",
              "0 22 * * *",
              "UTC",
              "plan:50 > compact:3400 > expire:280"),
          new SampleFlow(
              "warehouse",
              "snapshots",
              "Copies of the main tables.",
              "30 23 * * *",
              "UTC",
              "orders:850,customers:460 > verify:140"),
          new SampleFlow(
              "warehouse",
              "erase_requests",
              "Erases the people who asked for it.",
              "0 14 * * *",
              "UTC",
              "collect:30 > erase:1200 > confirm:45"),
          new SampleFlow(
              "warehouse",
              "crm_sync",
              "Contacts from the sales team's system.",
              "35 * * * *",
              "UTC",
              "pull:170 > upsert:85"),
          new SampleFlow(
              "ml",
              "features",
              "The features that all models share.",
              "30 2 * * *",
              "UTC",
              "customers:1100,products:620,sessions:1700 > assemble:520"),
          new SampleFlow(
              "ml",
              "churn_scores",
              "How likely each customer is to leave.",
              "0 9 * * *",
              "UTC",
              "prepare:380 > score:1300 > publish:90"),
          new SampleFlow(
              "ml",
              "train_recommender",
              "Trains and tests the recommendation model.",
              "0 20 * * 6",
              "UTC",
              "sample:900 > train:7800 > evaluate:1100 > register:30"),
          new SampleFlow(
              "ml",
              "recommendations",
              "Products to suggest to each customer.",
              "0 10 * * *",
              "UTC",
              "candidates:1500 > rank:2100 > publish:260"),
          new SampleFlow(
              "platform",
              "usage_report",
              "What each team's queries cost.",
              "0 18 * * *",
              "UTC",
              "collect:240 > report:55"),
          new SampleFlow(
              "platform",
              "log_archive",
              "Moves old logs to cold storage.",
              "0 0 * * *",
              "UTC",
              "compress:1400 > move:600"),
          new SampleFlow(
              "platform",
              "access_review",
              "Lists who can read what.",
              "0 9 * * 5",
              "UTC",
              "grants:70 > mail:5"),
          new SampleFlow(
              "platform",
              "restore_drill",
              "Restores a backup, to show that it works.",
              "",
              "UTC",
              "restore:2400 > compare:500"));

  List<List<Job>> jobs() {
    return Stream.of(stages.split(" > "))
        .map(
            stage ->
                Stream.of(stage.split(","))
                    .map(job -> job.split(":"))
                    .map(parts -> new Job(parts[0], Integer.parseInt(parts[1])))
                    .toList())
        .toList();
  }

  String path() {
    return "/projects/" + project + "/flows/" + name;
  }

  String yaml() {
    StringBuilder text =
        new StringBuilder(
            "description: \"%s\"\nconfig: {fails: none, hangs: none}\nnodes:\n"
                .formatted(description));
    List<String> parents = List.of();
    for (List<Job> stage : jobs()) {
      for (Job job : stage) {
        text.append(
            "  - {name: %s, type: command, dependsOn: %s, config: {command: 'sh job.sh %s ${fails} ${hangs}'}}\n"
                .formatted(job.name(), parents, job.name()));
      }
      parents = stage.stream().map(Job::name).toList();
    }
    return text.toString();
  }

  /** Returns the ticks in a period. A flow with no schedule is run every tenth day. */
  List<Instant> ticks(Instant from, Instant until) {
    String[] fields = (cron.isEmpty() ? "0 11 * * *" : cron).split(" ", -1);
    return Stream.iterate(
            from.truncatedTo(ChronoUnit.HOURS), until::isAfter, time -> time.plusSeconds(300))
        .filter(
            instant -> {
              ZonedDateTime time = instant.atZone(ZoneId.of(zone));
              return matches(fields[0], time.getMinute())
                  && matches(fields[1], time.getHour())
                  && matches(fields[4], time.getDayOfWeek().getValue())
                  && (!cron.isEmpty() || time.getDayOfYear() % 10 == 0);
            })
        .toList();
  }

  private static boolean matches(String field, int value) {
    return field.startsWith("*/")
        ? value % Integer.parseInt(field.substring(2)) == 0
        : field.equals("*") || Integer.parseInt(field) == value;
  }
}
