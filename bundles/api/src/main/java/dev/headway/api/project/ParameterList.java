package dev.headway.api.project;

import dev.headway.api.json.Description;
import java.util.List;

/** The parameters that a flow takes. */
public record ParameterList(
    @Description(
            "If true, a run is refused any other. If false, the flow takes any parameters, and these are up to 200 of the keys that its jobs use.")
        boolean isDeclared,
    List<ParameterJson> parameters) {}
