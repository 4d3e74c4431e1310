/** Merges a job's properties from all levels, and validates the parameters of a run. */
package dev.headway.jobtracker.properties;
