/** Parses and evaluates the conditions that decide whether a node runs. */
package dev.headway.project.condition;
