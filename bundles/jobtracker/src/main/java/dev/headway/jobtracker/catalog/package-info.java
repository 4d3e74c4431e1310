/**
 * Manages projects and their uploads, and caches the definitions and graphs of project versions.
 */
package dev.headway.jobtracker.catalog;
