/** Parses YAML into values that keep their line numbers. */
package dev.headway.project.yaml;
