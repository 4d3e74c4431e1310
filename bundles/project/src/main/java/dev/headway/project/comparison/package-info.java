/** Finds where a project will behave differently than it does in Azkaban. */
package dev.headway.project.comparison;
