package dev.headway.api.connection;

import java.util.List;

/** The result of setting a connection. */
public record ConnectionChanged(ConnectionJson connection, List<String> createdProjects) {}
