package dev.headway.project.check;

import dev.headway.project.keys.LayeredProperties;
import java.util.Set;

/**
 * The keys that the jobs of one folder inherit in one use of a flow.
 *
 * @param unresolved inherited keys that do not resolve unless the job itself sets something. A key
 *     is removed once it has been reported, so that it is not checked again for every other job
 * @param unchecked inherited keys that {@link SubstitutionCheck} has not yet checked for any job
 * @param definedKeys the keys that get a value from outside the project, including the flow's
 *     declared parameters
 * @param declaresParameters whether the flow takes only the parameters that it declares
 * @param receivesOutputs whether an enclosing flow has a parent whose outputs reach these jobs
 */
record InheritedScope(
    LayeredProperties inherited,
    Set<String> unresolved,
    Set<String> unchecked,
    Set<String> definedKeys,
    boolean declaresParameters,
    boolean receivesOutputs) {}
