/** Serves the server's metrics to Prometheus. */
package dev.headway.metrics;
