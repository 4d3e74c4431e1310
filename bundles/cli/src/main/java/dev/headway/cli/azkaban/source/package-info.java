/** Reads a running Azkaban through its HTTP API. */
package dev.headway.cli.azkaban.source;
