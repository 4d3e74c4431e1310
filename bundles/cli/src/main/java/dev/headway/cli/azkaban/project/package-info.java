/** Copies a project from a running Azkaban, with its grants, overrides and locks. */
package dev.headway.cli.azkaban.project;
