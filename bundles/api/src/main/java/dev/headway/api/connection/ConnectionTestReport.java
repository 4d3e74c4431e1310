package dev.headway.api.connection;

import dev.headway.api.json.Description;

/** The result of testing a connection. */
public record ConnectionTestReport(
    boolean works, @Description("What answered, or why the test failed.") String message) {}
