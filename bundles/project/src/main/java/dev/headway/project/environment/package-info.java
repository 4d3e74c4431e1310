/** The file headway.yaml, with a project's defaults and environments. */
package dev.headway.project.environment;
