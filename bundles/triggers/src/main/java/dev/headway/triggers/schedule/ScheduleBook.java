package dev.headway.triggers.schedule;

import dev.headway.core.RefusedException;
import dev.headway.core.Settings;
import dev.headway.core.project.Finding;
import dev.headway.core.project.ProjectDefinition;
import dev.headway.core.run.Occasion;
import dev.headway.internal.project.Project;
import dev.headway.internal.project.ProjectCatalog;
import dev.headway.internal.run.RunSummary;
import dev.headway.internal.settings.RunSettings;
import dev.headway.internal.store.TriggerStore;
import dev.headway.internal.time.Timeline;
import dev.headway.internal.tracker.JobSubmissionProtocol;
import dev.headway.internal.trigger.Schedule;
import dev.headway.internal.trigger.Schedules;
import dev.headway.internal.trigger.Tick;
import dev.headway.internal.trigger.Timetable;
import dev.headway.internal.trigger.Timing;
import dev.headway.triggers.condition.Conditions;
import dev.headway.triggers.interval.Completion;
import java.time.Clock;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Holds all schedules in the order of their next ticks, and fires them. What a schedule has fired
 * is determined by its stored ticks alone, so after any write with an unknown outcome the schedules
 * are simply reloaded.
 */
@Component(service = {Schedules.class, ScheduleBook.class})
public final class ScheduleBook implements Schedules {
  static final String PAUSED = "the schedule was paused";

  private static final Duration EVENT_LIFE = Duration.ofDays(62);

  private final TriggerStore store;
  private final ProjectCatalog catalog;
  private final Completion completion;
  private final TickLedger ledger;
  private final Timetable.Reader timetables;
  private final ScheduleCheck check;
  private final Owners owners;
  private final Clock clock;

  private final boolean tellsOfMisses;
  private final ScheduleIndex index = new ScheduleIndex();
  private final ScheduleLoader loader;
  private boolean isInDoubt = true;
  private volatile Runnable onChange = () -> {};
  private volatile Runnable onNews = () -> {};

  @Activate
  public ScheduleBook(
      @Reference(target = Settings.WEB) Settings settings,
      @Reference TriggerStore store,
      @Reference ProjectCatalog catalog,
      @Reference JobSubmissionProtocol tracker,
      @Reference Timetable.Reader timetables,
      @Reference Conditions conditions,
      @Reference Completion completion,
      @Reference Alerts alerts,
      @Reference Owners owners) {
    this.owners = owners;
    this.store = store;
    this.catalog = catalog;
    this.completion = completion;
    this.timetables = timetables;
    this.clock = settings.clock();
    this.check = new ScheduleCheck(catalog, tracker, conditions, timetables, clock);
    this.ledger = new TickLedger(store, tracker, completion, alerts, clock);
    this.loader = new ScheduleLoader(store, check, index);
    this.tellsOfMisses = RunSettings.ALERT_ON_MISSED_TICKS.from(settings);
    conditions.use(this::mainOf);
    reload(Timeline.of(clock));
    store.unfollowedProjects().forEach(project -> follow(project, Optional.empty()));
  }

  /**
   * Sets the listeners that wake the trigger threads.
   *
   * @param change called when the time of the next tick may have changed
   * @param news called when there may be work for waiting ticks or deadlines
   */
  public void listen(Runnable change, Runnable news) {
    onChange = change;
    onNews = news;
  }

  private void reload(Timeline time) {
    isInDoubt |= loader.isDue(time);
    if (isInDoubt) {
      loader.load(time);
      isInDoubt = false;
    }
  }

  /** Fires the ticks that are due, and returns the time of the next one. */
  public synchronized long fireDue() {
    Timeline time = Timeline.of(clock);
    reload(time);
    if (isHeld()) {
      return Long.MAX_VALUE;
    }
    long now = time.now();
    Owners.Check users = owners.quickCheck();
    index.due(now).forEach(entry -> pauseIfOwnerless(entry.id(), users));
    TickBatch batch = new TickBatch(ledger, this::scheduleOf, onNews);
    isInDoubt = true;
    while (index.nextTime() <= now) {
      index.advanceFirst(entry -> batch.add(entry, entry.takeDue(now, tellsOfMisses)));
    }
    batch.commit();
    isInDoubt = false;
    return Math.min(index.nextTime(), loader.nextTime());
  }

  /** Returns whether the hold after a restore is in force, during which no tick is fired. */
  public boolean isHeld() {
    return loader.isHeld();
  }

  /** Reloads the schedules after a change that was made directly in the store. */
  synchronized void readAgain() {

    isInDoubt = true;
    onChange.run();
    reload(Timeline.of(clock));
    onNews.run();
  }

  Optional<Tick> ifBackfilled(Schedule schedule, Tick tick) {
    return ledger.ifBackfilled(schedule, tick);
  }

  /**
   * Stores the new state of ticks that were waiting, except those whose schedule has been deleted
   * meanwhile.
   */
  synchronized void record(List<Tick> ticks) {
    ledger.record(
        ticks.stream().filter(tick -> index.find(tick.scheduleId()).isPresent()).toList(),
        this::scheduleOf);
  }

  /** Starts the run of a tick that was waiting, unless its schedule has been deleted or paused. */
  synchronized void release(Tick tick) {
    pauseIfOwnerless(tick.scheduleId(), owners.quickCheck());
    index
        .find(tick.scheduleId())
        .filter(entry -> entry.schedule.pause() == null)
        .ifPresent(
            entry -> ledger.fire(List.of(Entry.firing(entry.schedule, tick)), this::scheduleOf));
  }

  /** Queries the user directories without holding this object's lock. */
  @Override
  public void pauseOwnerless() {
    Owners.Check users = owners.freshCheck();
    active().stream()
        .filter(schedule -> users.lack(schedule).isPresent())
        .forEach(schedule -> pauseIfOwnerless(schedule.id(), owners.quickCheck()));
  }

  private synchronized List<Schedule> active() {
    return index.all().filter(Entry::hasWorkAhead).map(entry -> entry.schedule).toList();
  }

  /**
   * Pauses the schedule if its user has lost the right. This runs before its due ticks are taken,
   * so that they count as missed during a pause.
   */
  private synchronized void pauseIfOwnerless(long id, Owners.Check users) {
    reload(Timeline.of(clock));
    Optional<Entry> active = index.find(id).filter(entry -> entry.schedule.pause() == null);
    Optional<String> lack = active.flatMap(entry -> users.lack(entry.schedule));
    if (lack.isPresent()) {
      Entry entry = active.orElseThrow();
      isInDoubt = true;
      loader.enter(
          owners.pause(entry.schedule.storedAs(id, entry.last()), lack.get()), entry.waits, 0, "");
      isInDoubt = false;
      onNews.run();
    }
  }

  @Override
  public synchronized void handOver(long id, String user) {
    change(
        id,
        old -> old.withUser(user).withPause(old.isOwnerless() ? check.obstacle(old) : old.pause()));
  }

  private Schedule scheduleOf(long id) {
    return entry(id).schedule;
  }

  @Override
  public synchronized List<View> list() {
    return index.all().map(Entry::view).toList();
  }

  @Override
  public synchronized List<View> ofFlow(long projectId, String flow) {
    return index.ofFlow(projectId, flow).map(Entry::view).toList();
  }

  Optional<Entry> named(long projectId, String flow, String name) {
    return index
        .ofFlow(projectId, flow)
        .filter(entry -> entry.schedule.name().equals(name))
        .findFirst();
  }

  @Override
  public synchronized Optional<View> find(long id) {
    return index.find(id).map(Entry::view);
  }

  @Override
  public synchronized View put(Schedule schedule) {
    check.whole(schedule);
    if (named(schedule.projectId(), schedule.flow(), Schedule.DECLARED).isPresent()
        && schedule.name().equals(Schedule.DEFAULT)) {
      throw RefusedException.conflict(
          "Flow %s declares its own trigger, so it has no default schedule. Another schedule needs a name."
              .formatted(schedule.flow()));
    }
    return replace(schedule);
  }

  /**
   * Creates or replaces a schedule. Ticks that were due under the old timing are fired first, and
   * the new timing counts from now. A paused schedule keeps its missed ticks unless the new timing
   * changes them.
   */
  View replace(Schedule asked) {
    fireDue();
    // Whoever sets the schedule again, or uploads its flow, becomes its user, which lifts a pause
    // for a missing owner.
    Schedule schedule =
        asked.isOwnerless() && owners.quickCheck().lack(asked).isEmpty()
            ? asked.withPause(null)
            : asked;
    long now = clock.millis();
    Entry old = named(schedule.projectId(), schedule.flow(), schedule.name()).orElse(null);
    if (old == null || Schedule.NOT_BEGUN.equals(old.schedule.pause())) {
      return save(
          (schedule.pause() == null ? schedule : schedule.withPause(Schedule.NOT_BEGUN))
              .storedAs(0, now),
          0,
          "");
    }
    if ((old.schedule.pause() != null || isHeld()) && old.next() <= now) {
      Optional<Timing> continued = schedule.timing().continuing(old.schedule.timing(), now);
      if (continued.isPresent()) {
        return save(schedule.withTiming(continued.get()).storedAs(0, old.last()), now, PAUSED);
      }
      isInDoubt = true;
      record(
          old.takeDue(now, false).stream()
              .map(
                  tick ->
                      tick.abandoned(
                          "The schedule was paused, and then given another timing.", now))
              .toList());
    }
    return save(schedule.storedAs(0, Math.max(old.last(), now)), 0, "");
  }

  private View save(Schedule schedule, long absentUntil, String absence) {
    isInDoubt = true;
    View view =
        loader
            .enter(store.put(schedule), check.needsPrevious(schedule), absentUntil, absence)
            .view();
    isInDoubt = false;
    onChange.run();
    onNews.run();
    return view;
  }

  @Override
  public synchronized View change(long id, UnaryOperator<Schedule> change) {
    fireDue();
    Entry entry = entry(id);
    boolean hasBegun = !Schedule.NOT_BEGUN.equals(entry.schedule.pause());
    Schedule changed =
        change.apply(entry.schedule).storedAs(id, hasBegun ? entry.last() : clock.millis());
    if (!hasBegun && changed.pause() != null) {
      changed = changed.withPause(Schedule.NOT_BEGUN);
    }
    if (changed.pause() == null && entry.schedule.pause() != null) {
      Owners.refuse(changed.user(), owners.quickCheck().lack(changed));
    }
    if (changed.pause() == null || !changed.options().equals(entry.schedule.options())) {
      check.flowAndOptions(changed);
    }
    save(changed, entry.schedule.pause() == null ? 0 : clock.millis(), PAUSED);
    fireDue();
    return entry(id).view();
  }

  @Override
  public synchronized void delete(long id) {
    Entry entry = entry(id);
    store.delete(id);
    index.remove(entry);
  }

  Entry entry(long id) {
    return index
        .find(id)
        .orElseThrow(() -> RefusedException.notFound("There is no schedule %d.".formatted(id)));
  }

  @Override
  public List<Tick> ticks(long id, long before, int limit) {
    return store.ticks(id, before, limit);
  }

  @Override
  public List<Tick> waitingTicks() {
    return store.waitingTicks();
  }

  @Override
  public Optional<Tick> overdueTick(long id) {
    return stored(id)
        .flatMap(schedule -> Deadlines.overdueTick(store, completion, schedule, clock.instant()));
  }

  @Override
  public List<Tick> lateAmong(long id, List<Tick> ticks) {
    return stored(id).map(schedule -> ledger.lateAmong(schedule, ticks)).orElse(List.of());
  }

  @Override
  public List<Tick> lateTicks(long id, long since) {
    return stored(id).map(schedule -> ledger.lateSince(schedule, since)).orElse(List.of());
  }

  private synchronized Optional<Schedule> stored(long id) {
    return index.find(id).map(entry -> entry.schedule);
  }

  @Override
  public boolean hasRecovered(RunSummary run) {
    return ledger.hasRecovered(
        run,
        run.occasion().source() == Occasion.Source.MANUAL
            ? mainOf(run.projectId(), run.flow())
            : stored(run.occasion().originId()));
  }

  @Override
  public List<Finding> review(
      String project, ProjectDefinition definition, Predicate<Project> isShown) {
    return new UploadReview(
            catalog, check.conditions().types(), clock, project, definition, isShown)
        .of(list().stream().map(View::schedule).toList());
  }

  @Override
  public synchronized List<String> follow(long projectId, Optional<ZoneId> imported) {
    Optional<Project> project = catalog.find(projectId).filter(any -> !any.isDeleted());
    if (project.isEmpty()) {
      ofProject(projectId).forEach(schedule -> delete(schedule.id()));
      return List.of();
    }
    List<String> warnings =
        new UploadFollower(this, timetables, clock)
            .follow(project.get(), catalog.definition(project.get()), imported);
    store.setFollowed(projectId, project.get().version());
    return warnings;
  }

  List<Schedule> ofProject(long projectId) {
    return index
        .all()
        .map(entry -> entry.schedule)
        .filter(schedule -> schedule.projectId() == projectId)
        .toList();
  }

  /**
   * Updates whether the schedule's ticks wait, because an upload may have changed whether its flow
   * needs its previous interval.
   */
  void reconsiderWaiting(long id) {
    Entry entry = entry(id);
    if (entry.waits
        != (check.needsPrevious(entry.schedule) || !entry.schedule.conditions().isEmpty())) {
      save(entry.schedule.storedAs(id, entry.last()), 0, "");
    }
  }

  /** Returns the flow's main schedule, which defines the flow's intervals. */
  public synchronized Optional<Schedule> mainOf(long projectId, String flow) {
    return index
        .ofFlow(projectId, flow)
        .map(entry -> entry.schedule)
        .filter(schedule -> schedule.timing().repeats())
        .min(
            Comparator.comparing(
                schedule ->
                    !List.of(Schedule.DEFAULT, Schedule.DECLARED).contains(schedule.name())));
  }

  @Override
  public Occasion occasionOf(long projectId, String flow, Optional<String> given) {
    return new ManualOccasions(timetables, clock)
        .of(mainOf(projectId, flow).map(Schedule::timing), given);
  }

  @Override
  public void post(long projectId, String event, String payload) {
    store.addEvent(
        projectId, event, payload, clock.millis(), Timeline.of(clock).before(EVENT_LIFE));
    onNews.run();
  }
}
