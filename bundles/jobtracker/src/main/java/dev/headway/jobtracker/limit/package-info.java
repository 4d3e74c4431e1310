/** Enforces the time limits on runs and on jobs that wait for a job type. */
package dev.headway.jobtracker.limit;
