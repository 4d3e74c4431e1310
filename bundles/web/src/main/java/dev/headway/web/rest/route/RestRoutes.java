package dev.headway.web.rest.route;

/** A service that adds operations to {@code /api/v1}, and so to its OpenAPI description. */
public interface RestRoutes {
  void addTo(Routes routes);
}
