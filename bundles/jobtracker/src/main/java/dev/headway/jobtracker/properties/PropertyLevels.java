package dev.headway.jobtracker.properties;

import dev.headway.core.project.Location;
import dev.headway.core.project.Property;
import dev.headway.jobtracker.graph.Node;
import dev.headway.jobtracker.run.Run;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The levels of a job's properties at one moment. It only refers to maps that do not change, so it
 * is cheap to collect on the JobTracker's thread, and any thread can merge it.
 */
final class PropertyLevels implements PropertyPrecedence.Visitor {
  private final List<Consumer<PropertyMerge>> levels = new ArrayList<>();
  private final Run run;
  private final Map<String, Property> ofRun;
  private final Map<String, String> ofJob;

  /** The last two parameters are the generated properties. */
  PropertyLevels(Run run, Map<String, Property> ofRun, Map<String, String> ofJob) {
    this.run = run;
    this.ofRun = ofRun;
    this.ofJob = ofJob;
  }

  @Override
  public void properties(Map<String, Property> level) {
    levels.add(merge -> merge.properties(level));
  }

  @Override
  public void values(Map<String, String> level, Location origin) {
    levels.add(merge -> merge.values(level, origin));
  }

  @Override
  public void inputs(Node node) {
    Map<String, Property> outputs = run.inputs(node);
    levels.add(merge -> merge.outputs(outputs));
  }

  @Override
  public void generatedForRun() {
    properties(ofRun);
  }

  @Override
  public void generatedForJob() {
    values(ofJob, Location.GENERATED);
  }

  Map<String, Property> merge() {
    PropertyMerge merge = new PropertyMerge();
    levels.forEach(level -> level.accept(merge));
    merge.addReferencedData();
    return merge.merged;
  }
}
