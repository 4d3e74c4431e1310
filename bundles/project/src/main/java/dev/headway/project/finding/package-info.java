/**
 * Collects the errors and warnings about a project, and suggests corrections for misspelt names.
 */
package dev.headway.project.finding;
