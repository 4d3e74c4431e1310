package dev.headway.project.graph;

/** Flow 1.0 or Flow 2.0, with the words that messages use for their dependencies. */
public enum FlowFormat {
  FLOW_1("dependencies", "job in the project"),
  FLOW_2("dependsOn", "node in the same 'nodes' list");

  private final String dependencyKey;
  private final String sibling;

  FlowFormat(String dependencyKey, String sibling) {
    this.dependencyKey = dependencyKey;
    this.sibling = sibling;
  }

  String dependencyKey() {
    return dependencyKey;
  }

  /** Describes what a name must refer to, as a phrase that follows "no". */
  String sibling() {
    return sibling;
  }
}
